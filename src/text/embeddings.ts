import type { Backend } from '../backend/backend.js';
import { checkResultSize, type RunOptions, runOptions, startRun } from '../backend/run.js';
import { search } from '../backend/search.js';
import { fail, show, within } from '../core/errors.js';
import { type Given, integer, readOptions } from '../core/options.js';
import { type Matrix, pickRows } from '../data/matrix.js';
import { unitRows } from '../neighbors/cosine.js';
import { checkStrings } from './operation.js';
import { VectorFile } from './vector-file.js';

export interface Neighbor {
  readonly word: string;
  /** The cosine of the angle between the two vectors. */
  readonly similarity: number;
}

const neighborOptions = {
  k: integer({ about: 'The neighbors of each word.', default: 10, min: 1, python: ['topn'] }),
};

export const loadOptions = {
  limit: integer({ about: 'Read only this many word vectors. Published files list the commonest first.', min: 1 }),
};

/** A table of word vectors. It holds them at unit length, in float64, ready to be searched. */
export class Embeddings {
  /** In the file's order. */
  readonly words: readonly string[];
  readonly dimensions: number;

  /** Use `parseEmbeddings` or `readEmbeddings`. */
  constructor(
    private readonly rowOf: ReadonlyMap<string, number>,
    private readonly unit: Matrix<Float64Array>,
  ) {
    this.words = [...rowOf.keys()];
    this.dimensions = unit.columns - 1;
  }

  /** A word is looked up as it is, and then in lower case. */
  private find(word: string): number | undefined {
    return this.rowOf.get(word) ?? this.rowOf.get(word.toLowerCase());
  }

  has(word: string): boolean {
    return this.find(word) !== undefined;
  }

  /** The part of the table that holds these words, as they are spelled here. */
  only(words: Iterable<string>): Embeddings {
    const kept = [...new Set(words)].filter((word) => this.has(word));
    const rows = Int32Array.from(kept, (word) => this.find(word) as number);
    return new Embeddings(new Map(kept.map((word, row) => [word, row])), pickRows(this.unit, rows));
  }

  /** For operations: each word's `k` nearest in `among`, other than itself. */
  nearest(backend: Backend, words: readonly string[], k: number, among: Embeddings = this): Neighbor[][] {
    const known = words.filter((word) => this.has(word));
    const found = Math.min(among === this ? k + 1 : k, among.words.length);
    if (known.length === 0 || found === 0) return words.map(() => []);
    const rows = Int32Array.from(known, (word) => this.find(word) as number);
    const { indices, distances } = search(backend, { rows: among.unit, queries: pickRows(this.unit, rows), k: found });
    let query = -1;
    return words.map((word) => {
      const list: Neighbor[] = [];
      if (!this.has(word)) return list;
      query++;
      for (let at = query * found; at < (query + 1) * found && list.length < k; at++) {
        if (among === this && indices[at] === rows[query]) continue;
        list.push({ word: among.words[indices[at]], similarity: 1 - distances[at] / 2 });
      }
      return list;
    });
  }

  /**
   * The exact nearest words of each word, by cosine, nearest first. A word with no vector has none. Each call reads
   * the whole table, so ask for many words at once.
   *
   * @example
   * const [[nearest]] = vectors.neighbors(['prize'], { k: 5 }); // { word, similarity }
   */
  neighbors(words: readonly string[], options?: Given<typeof neighborOptions>, run?: RunOptions): Neighbor[][] {
    return within('neighbors', () => {
      const { k } = readOptions(neighborOptions, options, runOptions);
      const started = startRun(run);
      checkStrings(words, 'words');
      const pairs = words.length * Math.min(k, this.words.length);
      checkResultSize(started, words.length, 12 * pairs, 64 * pairs);
      return this.nearest(started.backend, words, k);
    });
  }
}

function bytesOf(contents: unknown): Uint8Array {
  if (typeof contents === 'string') return new TextEncoder().encode(contents);
  if (contents instanceof ArrayBuffer) return new Uint8Array(contents);
  if (ArrayBuffer.isView(contents)) return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  return fail('INVALID_DATA', `the file's contents must be text or bytes, but got ${show(contents)}.`);
}

function openFile(options: unknown): VectorFile {
  return new VectorFile(readOptions(loadOptions, options).limit ?? Infinity);
}

function embeddingsOf(file: VectorFile): Embeddings {
  return new Embeddings(file.rowOf, unitRows(file.finish()));
}

/**
 * Word vectors from the contents of a GloVe, word2vec (text or binary) or fastText (.vec) file.
 *
 * @example
 * const vectors = parseEmbeddings(readFileSync('glove.6B.100d.txt'));
 */
export function parseEmbeddings(
  contents: string | Uint8Array | ArrayBuffer,
  options?: Given<typeof loadOptions>,
): Embeddings {
  return within('parseEmbeddings', () => {
    const file = openFile(options);
    file.push(bytesOf(contents), true);
    return embeddingsOf(file);
  });
}

/**
 * As `parseEmbeddings`, from a stream, for a file too large to hold. It stops reading at the `limit`.
 *
 * @example
 * const vectors = await readEmbeddings(createReadStream('cc.zh.300.vec'), { limit: 200_000 });
 */
export async function readEmbeddings(
  stream: AsyncIterable<Uint8Array | string>,
  options?: Given<typeof loadOptions>,
): Promise<Embeddings> {
  const named = <Result>(body: () => Result) => within('readEmbeddings', body);
  const file = named(() => {
    if (Symbol.asyncIterator in Object(stream)) return openFile(options);
    return fail(
      'INVALID_DATA',
      `it needs a stream, such as createReadStream(path) or response.body, but got ${show(stream)}.`,
    );
  });
  for await (const chunk of stream) {
    named(() => file.push(bytesOf(chunk)));
    if (file.isFull) break;
  }
  return named(() => embeddingsOf(file));
}
