/**
 * `postMessage` clones a value in one step, which for a large one stalls the event loop at both ends. A parcel is a
 * value whose bulk has been moved, in slices, into buffers that are transferred.
 */
import type { Addon } from '../backend/addon.js';
import { isPlainObject } from '../core/options.js';
import { allocateLike, isNumericArray, type NumericArray } from '../data/matrix.js';
import { CellPacker, type Cells, cellAt, cellsFrom } from './cells.js';
import { inRanges, type Steps } from './slices.js';

type Holder = Record<string, unknown>;

/** A long array that was taken out of `holder`. With a `width`, its items are arrays of that length. */
interface List {
  readonly holder: Holder;
  readonly key: string;
  readonly length: number;
  readonly width?: number;
  readonly cells: Cells;
}

export interface Parcel<Value = unknown> {
  readonly root: { value: Value };
  readonly lists: readonly List[];
}

/** A shorter array is simply cloned. */
const LONG = 1024;

/** Counting in cells: a plain copy of memory is this much faster than a visit to each. */
const BULK = 1 / 4;

/** A symbol does not count, since it cannot be cloned. */
const isPrimitive = (value: unknown) => Object(value) !== value && typeof value !== 'symbol';

function* copyOf(array: NumericArray, addon?: Addon): Steps<NumericArray> {
  const copy = allocateLike(array, array.length, 'a copy of the data for the worker');
  // Huge pages fill faster, and freeing small ones holds up every thread that touches new memory.
  addon?.adviseHugePages(copy);
  yield* inRanges(array.length, BULK, (start, end) => copy.set(array.subarray(start, end), start));
  return copy;
}

/** Gives nothing for an array that holds objects, or rows of several lengths. */
function* packList(
  items: readonly unknown[],
  transfer: Set<ArrayBufferLike>,
): Steps<Omit<List, 'holder' | 'key'> | undefined> {
  const [first] = items;
  const width = Array.isArray(first) ? first.length : undefined;
  const fits = (item: unknown) =>
    width === undefined
      ? isPrimitive(item) || item instanceof Date
      : Array.isArray(item) && item.length === width && item.every(isPrimitive);
  if (!fits(first)) return undefined;
  const packer = new CellPacker(items.length * (width ?? 1));
  let regular = true;
  yield* inRanges(items.length, width ?? 1, (start, end) => {
    for (let at = start; at < end && regular; at++) {
      const item = items[at] as unknown[];
      if (!fits(item)) regular = false;
      else if (width === undefined) packer.put(at, item);
      else for (let column = 0; column < width; column++) packer.put(at * width + column, item[column]);
    }
  });
  return regular ? { length: items.length, width, cells: packer.finish(transfer) } : undefined;
}

/**
 * Adds the buffers that must be transferred with the parcel to `transfer`. A typed array is copied, unless its buffer
 * is there already or the value is `disposable`.
 */
export function* pack<Value>(
  value: Value,
  transfer: Set<ArrayBufferLike>,
  { disposable, addon }: { disposable?: boolean; addon?: Addon },
): Steps<Parcel<Value>> {
  const lists: List[] = [];
  function* visit(holder: Holder, key: string): Steps {
    const item = holder[key];
    if (isNumericArray(item)) {
      // A short view is copied because cloning takes its whole buffer, and giving it up may empty a shared constant.
      const isFree = transfer.has(item.buffer) || (disposable && item.length >= LONG);
      const sent = isFree ? item : yield* copyOf(item, addon);
      if (sent.length >= LONG) transfer.add(sent.buffer);
      holder[key] = sent;
    } else if (Array.isArray(item) || isPlainObject(item)) {
      const list = Array.isArray(item) && item.length >= LONG && (yield* packList(item, transfer));
      const copy = (list ? [] : Array.isArray(item) ? [...item] : { ...item }) as Holder;
      holder[key] = copy;
      if (list) lists.push({ holder, key, ...list });
      for (const inner of Object.keys(copy)) if (!isPrimitive(copy[inner])) yield* visit(copy, inner);
      yield;
    } else if (typeof item === 'function' || typeof item === 'symbol') {
      // Neither can be cloned. The worker refuses an object in its place just as well.
      holder[key] = {};
    }
  }
  const root = { value };
  yield* visit(root, 'value');
  return { root, lists };
}

export function* unpack<Value>({ root, lists }: Parcel<Value>): Steps<Value> {
  for (const { holder, key, length, width, cells } of lists) {
    const items = new Array(length);
    yield* inRanges(length, width ?? 1, (start, end) => {
      for (let at = start; at < end; at++) {
        items[at] = width === undefined ? cellAt(cells, at) : cellsFrom(cells, at * width, width);
      }
    });
    holder[key] = items;
  }
  return root.value;
}
