/**
 * Picks rows of an Arrow column, which apache-arrow has no function for. It follows the layouts of the Arrow columnar
 * format, and makes every object through the caller's own, so that the library is never imported.
 */
import { type ArrayType, allocate } from '../core/allocate.js';
import { fail } from '../core/errors.js';

type Buffer = Int32Array | BigInt64Array | Uint8Array;

/** The parts of apache-arrow's `Data` that are used here: one chunk of a column. */
export interface ArrowData {
  readonly type: { readonly isSigned?: boolean; readonly unit?: number; readonly scale?: number };
  readonly nullCount: number;
  readonly typeId: number;
  readonly length: number;
  readonly offset: number;
  readonly stride: number;
  readonly values: Buffer;
  readonly valueOffsets: Buffer;
  readonly children: readonly ArrowData[];
  /** Where a view column keeps its longer strings. */
  readonly variadicBuffers: readonly Uint8Array[];
  dictionary?: ArrowVector;
  getValid(index: number): boolean;
  clone(type: unknown, offset: 0, length: number, nulls: number, buffers: unknown[], children: ArrowData[]): ArrowData;
}

export interface ArrowVector extends Iterable<unknown> {
  readonly data: readonly ArrowData[];
  toArray(): ArrayLike<unknown>;
  unmemoize(): ArrowVector;
  get(index: number): unknown;
  set(index: number, value: unknown): void;
}

/** apache-arrow's numbers for the types that are not simply an array of fixed-width values. */
export const TYPE = {
  dictionary: -1,
  null: 1,
  bool: 6,
  decimal: 7,
  date: 8,
  timestamp: 10,
  struct: 13,
  union: 14,
  fixedSizeList: 16,
  binaryView: 23,
  utf8View: 24,
};

/** An object of the same class as `model`. */
export function another<Model extends object>(model: Model, ...parts: unknown[]): Model {
  return Reflect.construct(model.constructor, parts);
}

function bufferLike(model: Buffer, length: number): Buffer {
  return allocate(model.constructor as ArrayType<Buffer>, length, 'a column of the result');
}

function store(buffer: Buffer, at: number, value: number): void {
  buffer[at] = buffer.BYTES_PER_ELEMENT === 8 ? BigInt(value) : value;
}

/** The entries to pick: each one's chunk, and its index there. Chunk −1 is a null. */
interface Picks {
  readonly chunk: Int32Array;
  readonly index: Int32Array;
}

function allocatePicks(length: number): Picks {
  const make = () => allocate(Int32Array, length, 'a column of the result');
  return { chunk: make().fill(-1), index: make() };
}

function bitmap({ chunk, index }: Picks, test: (chunk: number, index: number) => boolean): Uint8Array {
  const bits = new Uint8Array(8 * Math.ceil(chunk.length / 64));
  for (let at = 0; at < chunk.length; at++) {
    if (chunk[at] >= 0 && test(chunk[at], index[at])) bits[at >> 3] |= 1 << (at & 7);
  }
  return bits;
}

function takeValues(chunks: readonly ArrowData[], { chunk, index }: Picks, stride: number): Buffer {
  const taken = bufferLike(chunks[0].values, chunk.length * stride);
  for (let at = 0; at < chunk.length; at++) {
    if (chunk[at] < 0) continue;
    const { values } = chunks[chunk[at]];
    for (let part = 0; part < stride; part++) taken[at * stride + part] = values[index[at] * stride + part];
  }
  return taken;
}

/** For strings and lists: the new offsets, and the bytes or the items that they span. */
function takeSpans(chunks: readonly ArrowData[], { chunk, index }: Picks): [Buffer, Picks] {
  const offsetOf = (at: number, next: number) =>
    chunk[at] < 0 ? 0 : Number(chunks[chunk[at]].valueOffsets[index[at] + next]);
  const offsets = bufferLike(chunks[0].valueOffsets, chunk.length + 1);
  let total = 0;
  for (let at = 0; at < chunk.length; at++) {
    total += offsetOf(at, 1) - offsetOf(at, 0);
    store(offsets, at + 1, total);
  }
  if (total >= 2 ** 31) fail('TOO_LARGE', 'a column of the result would pass 2 GB. Dictionary-encode it, or drop it.');
  const spanned = allocatePicks(total);
  for (let at = 0, to = 0; at < chunk.length; at++) {
    for (let from = offsetOf(at, 0), end = offsetOf(at, 1); from < end; from++, to++) {
      spanned.chunk[to] = chunk[at];
      spanned.index[to] = from;
    }
  }
  return [offsets, spanned];
}

/** A view of over 12 bytes names the buffer that holds them. The buffers of all the chunks are shared, and renumbered. */
function takeViews(chunks: readonly ArrowData[], picks: Picks): [Buffer, Uint8Array[]] {
  const variadicBuffers: Uint8Array[] = [];
  const firsts = chunks.map((own) => variadicBuffers.push(...own.variadicBuffers) - own.variadicBuffers.length);
  const views = takeValues(chunks, picks, 16);
  const words = new Int32Array(views.buffer);
  for (const [at, chunk] of picks.chunk.entries()) if (words[4 * at] > 12) words[4 * at + 2] += firsts[chunk];
  return [views, variadicBuffers];
}

function repeatPicks({ chunk, index }: Picks, size: number): Picks {
  const items = allocatePicks(chunk.length * size);
  for (let at = 0; at < items.chunk.length; at++) {
    items.chunk[at] = chunk[Math.floor(at / size)];
    items.index[at] = index[Math.floor(at / size)] * size + (at % size);
  }
  return items;
}

/** Chunks may each bring a dictionary. This merges them, and renumbers `keys` to match. */
function mergeDictionaries(chunks: readonly ArrowData[], { chunk }: Picks, keys: Buffer): ArrowVector {
  const dictionaries = [...new Set(chunks.map(({ dictionary }) => dictionary as ArrowVector))];
  if (dictionaries.length === 1) return dictionaries[0];
  const merged = new Map<unknown, number>();
  const firsts: number[] = [];
  let entry = 0;
  const renumber = (value: unknown) => {
    if (!merged.has(value)) merged.set(value, firsts.push(entry) - 1);
    entry++;
    return merged.get(value) as number;
  };
  const renumbered = new Map(dictionaries.map((dictionary) => [dictionary, Array.from(dictionary, renumber)]));
  for (let at = 0; at < chunk.length; at++) {
    const key = renumbered.get(chunks[chunk[at]]?.dictionary as ArrowVector)?.[Number(keys[at])] ?? 0;
    store(keys, at, key);
    if (Number(keys[at]) !== key) fail('TOO_LARGE', 'a dictionary column has more values than its keys can number.');
  }
  const entries = dictionaries.flatMap(({ data }) => data);
  return another(dictionaries[0].unmemoize(), [take(entries, Int32Array.from(firsts))]);
}

function takePicks(chunks: readonly ArrowData[], picks: Picks): ArrowData {
  const [first] = chunks;
  const takeChildren = (items: Picks) =>
    first.children.map((_, child) =>
      takePicks(
        chunks.map(({ children }) => children[child]),
        items,
      ),
    );
  const complete = chunks.every(({ nullCount }) => nullCount === 0) && !picks.chunk.includes(-1);
  const valid = complete ? undefined : bitmap(picks, (chunk, index) => chunks[chunk].getValid(index));
  // A count of −1 has the library count the nulls when it needs to.
  const make = (offsets?: Buffer, values?: Buffer, children: ArrowData[] = []) =>
    first.clone(first.type, 0, picks.chunk.length, complete ? 0 : -1, [offsets, values, valid], children);

  switch (first.typeId) {
    case TYPE.null:
      return first.clone(first.type, 0, picks.chunk.length, picks.chunk.length, [], []);
    case TYPE.bool: {
      const isSet = ({ values, offset }: ArrowData, at: number) =>
        ((values[(offset + at) >> 3] as number) & (1 << ((offset + at) & 7))) !== 0;
      return make(
        undefined,
        bitmap(picks, (chunk, index) => isSet(chunks[chunk], index)),
      );
    }
    case TYPE.dictionary: {
      const keys = takeValues(chunks, picks, 1);
      return Object.assign(make(undefined, keys), { dictionary: mergeDictionaries(chunks, picks, keys) });
    }
    case TYPE.binaryView:
    case TYPE.utf8View: {
      const [views, variadicBuffers] = takeViews(chunks, picks);
      return Object.assign(make(undefined, views), { variadicBuffers });
    }
    case TYPE.struct:
      return make(undefined, undefined, takeChildren(picks));
    case TYPE.fixedSizeList:
      return make(undefined, undefined, takeChildren(repeatPicks(picks, first.stride)));
  }
  if (first.typeId === TYPE.union) {
    fail('INVALID_DATA', `x has a column of type ${first.type}, whose rows cannot be copied. Cast it, or drop it.`);
  }
  if (first.valueOffsets === undefined) return make(undefined, takeValues(chunks, picks, first.stride));
  const [offsets, spanned] = takeSpans(chunks, picks);
  if (first.children.length > 0) return make(offsets, undefined, takeChildren(spanned));
  return make(offsets, takeValues(chunks, spanned, 1));
}

/** The entries of a column at `rows`, as one chunk. Row −1 gives a null. */
export function take(chunks: readonly ArrowData[], rows: Int32Array): ArrowData {
  if (chunks.length === 1) return takePicks(chunks, { chunk: rows.map((row) => row >> 31), index: rows });
  const all = allocatePicks(chunks.reduce((sum, { length }) => sum + length, 0));
  for (let chunk = 0, row = 0; chunk < chunks.length; chunk++) {
    for (let index = 0; index < chunks[chunk].length; index++, row++) {
      all.chunk[row] = chunk;
      all.index[row] = index;
    }
  }
  const picks = allocatePicks(rows.length);
  for (let at = 0; at < rows.length; at++) {
    if (rows[at] < 0) continue;
    picks.chunk[at] = all.chunk[rows[at]];
    picks.index[at] = all.index[rows[at]];
  }
  return takePicks(chunks, picks);
}
