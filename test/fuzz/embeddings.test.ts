import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseEmbeddings } from '../../src/text/index.js';
import { VectorFile } from '../../src/text/vector-file.js';
import { damage, damaged, fuzz, inPieces, outcomeOf, pick } from '../support/fuzz.js';

const word = fc.oneof(
  fc.constantFrom('the', '.', '1999', '-', '__proto__', 'größe', '中文', '😀', '</s>'),
  fc.stringMatching(/^[!-~]{1,8}$/),
);
const cell = fc.oneof(
  fc.integer({ min: -999_999, max: 999_999 }).map((digits) => digits / 1e5),
  fc.float({ noNaN: true, noDefaultInfinity: true }),
);

const files = fc.integer({ min: 2, max: 6 }).chain((columns) =>
  fc.record({
    entries: fc.uniqueArray(fc.tuple(word, fc.array(cell, { minLength: columns, maxLength: columns })), {
      minLength: 1,
      maxLength: 8,
      selector: ([word]) => word,
    }),
    format: fc.constantFrom('glove', 'vec', 'binary'),
    ending: fc.constantFrom('\n', ' \n', '\r\n'),
    // Enough for the file to outlast the opening that its format is told from.
    padding: fc.constantFrom(0, 0, 0, 400),
  }),
);

function entriesOf({ entries, padding }) {
  const zeros = entries[0][1].map(() => 0.25);
  return [...entries, ...Array.from({ length: padding }, (_, at) => [`padding-${at}`, zeros])];
}

function bytesOf(file) {
  const { format, ending } = file;
  const entries = entriesOf(file);
  const sizes = format === 'glove' ? '' : `${entries.length} ${entries[0][1].length}\n`;
  const parts = entries.flatMap(([word, cells]) =>
    format === 'binary'
      ? [`${word} `, Float32Array.from(cells).buffer, ending === '\n' ? ending : '']
      : `${word} ${cells.join(' ')}${ending}`,
  );
  return Buffer.concat([sizes, ...parts].map((part) => Buffer.from(part)));
}

function read(pieces) {
  const file = new VectorFile(Infinity);
  for (const piece of pieces) file.push(piece);
  const { data } = file.finish();
  return { words: [...file.rowOf.keys()], cells: Array.from(data, (cell) => cell + 0) };
}

const cuts = fc.array(pick, { maxLength: 5 });

test('what is written in any format is read back, wherever its chunks end', () => {
  const property = fc.property(files, cuts, (file, cuts) => {
    const entries = entriesOf(file);
    // A few floats can be nothing but printable characters, and are then refused as text.
    const isRaw = new Uint8Array(Float32Array.from(entries[0][1]).buffer).some((byte) => byte < 9 || byte > 0xf4);
    fc.pre(file.format !== 'binary' || isRaw);
    expect(read(inPieces(bytesOf(file), cuts))).toEqual({
      words: entries.map(([word]) => word),
      cells: entries.flatMap(([, cells]) => cells.map((cell) => Math.fround(cell) + 0)),
    });
  });
  fuzz(300, property);
});

test('a damaged file is refused or gives sound vectors, and alike in any chunks', () => {
  const tokens = [' ', '\n', '\t', '\r', '-', '.', 'e99', 'nan', 'Infinity', '0x1f', '9999999999', '\0', '\ufeff'];
  const property = fc.property(files, damage(tokens), cuts, (file, edits, cuts) => {
    const bytes = damaged(bytesOf(file), edits);
    expect(outcomeOf(() => read(inPieces(bytes, cuts)))).toEqual(outcomeOf(() => read([bytes])));
    const vectors = outcomeOf(() => parseEmbeddings(bytes));
    if (vectors instanceof Error) return;
    const found = vectors.neighbors(vectors.words.slice(0, 2), { k: 2 }).flat();
    expect(found.filter(({ similarity }) => !(Math.abs(similarity) <= 1 + 1e-9))).toEqual([]);
  });
  fuzz(500, property);
});
