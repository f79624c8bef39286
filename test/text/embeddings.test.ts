import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { parseEmbeddings, readEmbeddings } from '../../src/text/index.js';
import { backendNames } from '../support/backends.js';
import { drawsFrom } from '../support/shapes.js';

const { normal } = drawsFrom(1);
const WORDS = ['the', '猫', '__proto__', '1990', 'café', ...Array.from({ length: 295 }, (_, at) => `w${at}`)];
const vectors = WORDS.map(() => Array.from({ length: 12 }, () => Math.fround(Number(normal().toFixed(5)))));

const lines = (spell = (cell) => cell.toFixed(5), gap = ' ') =>
  WORDS.map((word, row) => [word, ...vectors[row].map(spell)].join(gap));

function binary(after: string) {
  const entries = WORDS.flatMap((word, row) => [
    Buffer.from(`${word} `),
    Buffer.from(Float32Array.from(vectors[row]).buffer),
    Buffer.from(after),
  ]);
  return Buffer.concat([Buffer.from('300 12\n'), ...entries]);
}

const FILES = {
  GloVe: `${lines().join('\n')}\n`,
  'GloVe saved on Windows, with blank lines': `\ufeff${lines().join('\r\n\r\n')}`,
  'tabs and exponents': lines((cell) => cell.toExponential(), '\t').join('\n'),
  'long decimals': lines(String).join('\n'),
  'word2vec text and fastText': `300 12\n${lines().join(' \n')} \n`,
  'word2vec binary': binary('\n'),
  'word2vec binary without line ends': binary(''),
};

function byBruteForce(row: number, k: number) {
  const dot = (a, b) => a.reduce((sum, cell, at) => sum + cell * b[at], 0);
  const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  const others = WORDS.map((word, other) => ({ word, similarity: cosine(vectors[row], vectors[other]) })).toSpliced(
    row,
    1,
  );
  const nearest = others.sort((a, b) => b.similarity - a.similarity).slice(0, k);
  return nearest.map(({ word, similarity }) => ({ word, similarity: expect.closeTo(similarity, 12) }));
}

describe.each(Object.entries(FILES))('%s', (_, contents) => {
  const expected = [0, 1, 2, 3, 4].map((row) => byBruteForce(row, 6));

  test.each(backendNames)('gives the neighbors that brute force finds, on %s', (backend) => {
    const embeddings = parseEmbeddings(contents);
    expect([embeddings.words, embeddings.dimensions]).toEqual([WORDS, 12]);
    expect(embeddings.neighbors(WORDS.slice(0, 5), { k: 6 }, { backend })).toEqual(expected);
  });

  test.each([7, 5000])('reads the same from a stream cut every %i bytes, and stops at a limit', async (size) => {
    const bytes = Buffer.from(contents);
    const stream = () =>
      Readable.from(
        Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) => bytes.subarray(at * size, (at + 1) * size)),
      );
    expect((await readEmbeddings(stream())).neighbors(WORDS.slice(0, 5), { k: 6 })).toEqual(expected);
    expect((await readEmbeddings(stream(), { limit: 3 })).words).toEqual(WORDS.slice(0, 3));
  });
});

test('takes words with spaces, the first of two entries, other letter case, and a k past the table', () => {
  const embeddings = parseEmbeddings('a 1 0\n. . . 0 2\nb 3 4\na -1 0\n');
  expect(embeddings.neighbors(['A', 'missing'], { k: 9 })).toEqual([
    [
      { word: 'b', similarity: expect.closeTo(0.6) },
      { word: '. . .', similarity: 0 },
    ],
    [],
  ]);
});

test.each([
  ['a 1 2 3\nb 1 2\n', 'parseEmbeddings: line 2 ("b") has 2 numbers, but the first word has 3.'],
  ['2 2\na 1 2 3\nb 1 2\n', 'line 2 ("a") has 3 numbers, but the first line promises 2.'],
  ['a 1 2\nb 1 x2\n', 'line 2 has "x2" among its numbers.'],
  ['a 1 2\nb 1 1e99\n', 'line 2 ("b") holds Infinity.'],
  ['3 2\na 1 2\nb 1 2\n', 'promises 3 words, but the file has 2. It may have been cut short.'],
  [binary('\n').subarray(0, -9), 'promises 300 words, but the file has 299'],
  ['', 'no word vectors'],
  ['vectors/glove.txt', "Give a file's contents, not its name."],
  ['a,1,2\nb,3,4\n', 'with spaces between'],
  [gzipSync('a 1 2'), 'compressed with gzip'],
  [new Uint8Array(Int32Array.of(793712314, 12).buffer), 'Use its .vec file'],
  [new Uint8Array(2 ** 23).fill(65), 'line 1 never ends'],
  [7, 'must be text or bytes'],
])('refuses a bad file: %#', (contents, message) => {
  expect(() => parseEmbeddings(contents as never)).toThrow(message);
});

test('a binary file whose first float is printable is still binary', () => {
  const bytes = Buffer.concat([Buffer.from('1 2\nthe '), Buffer.from(Float32Array.of(3.0196, 0).buffer)]);
  expect(parseEmbeddings(bytes).words).toEqual(['the']);
});
