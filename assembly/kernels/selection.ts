// The twin of native/kernels/selection.cc: quickselect and quicksort over keys, each with a row that moves with it.

import { Span } from '../memory';

const MOST_INSERTED = 8;

export class Selection {
  /** Moves the keys below `pivot`, or also those equal to it, to the front without a branch. Returns where they end. */
  @inline static partition(keys: Span<f64>, rows: Span<i32>, begin: i32, end: i32, pivot: f64, orEqual: bool): i32 {
    let boundary = begin;
    for (let at = begin; at < end; at++) {
      const key = keys[at];
      const row = rows[at];
      keys[at] = keys[boundary];
      rows[at] = rows[boundary];
      keys[boundary] = key;
      rows[boundary] = row;
      boundary += i32(orEqual ? key <= pivot : key < pivot);
    }
    return boundary;
  }
}

let pivotState: u32 = 0;

function anyKey(keys: Span<f64>, begin: i32, end: i32): v128 {
  pivotState = pivotState * 1664525 + 1013904223;
  return f64x2.splat(keys[begin + <i32>((<u64>pivotState * <u64>(end - begin)) >> 32)]);
}

/** The median of three keys drawn at random. */
function drawPivot(keys: Span<f64>, begin: i32, end: i32): f64 {
  const a = inline.always(anyKey(keys, begin, end));
  const b = inline.always(anyKey(keys, begin, end));
  const c = inline.always(anyKey(keys, begin, end));
  return f64x2.extract_lane(f64x2.pmax(f64x2.pmin(a, b), f64x2.pmin(f64x2.pmax(a, b), c)), 0);
}

/** Afterward no key before `target` is above `keys[target]`, and none after it is below. */
export function selectAt(keys: Span<f64>, rows: Span<i32>, begin: i32, end: i32, target: i32): void {
  while (end - begin > 1) {
    const pivot = inline.always(drawPivot(keys, begin, end));
    let boundary = Selection.partition(keys, rows, begin, end, pivot, false);
    if (boundary === begin) {
      boundary = Selection.partition(keys, rows, begin, end, pivot, true);
      if (target < boundary) return;
    }
    if (target < boundary) end = boundary;
    else begin = boundary;
  }
}

function insertionSort(keys: Span<f64>, rows: Span<i32>, begin: i32, end: i32): void {
  for (let next = begin + 1; next < end; next++) {
    const key = keys[next];
    const row = rows[next];
    let at = next;
    for (; at > begin && (key < keys[at - 1] || (key === keys[at - 1] && row < rows[at - 1])); at--) {
      keys[at] = keys[at - 1];
      rows[at] = rows[at - 1];
    }
    keys[at] = key;
    rows[at] = row;
  }
}

/** Sorts by key, and equal keys by row. No two rows are the same. */
export function sortKeys(keys: Span<f64>, rows: Span<i32>, begin: i32, end: i32): void {
  while (end - begin > MOST_INSERTED) {
    const pivot = inline.always(drawPivot(keys, begin, end));
    let boundary = Selection.partition(keys, rows, begin, end, pivot, false);
    if (boundary > begin) {
      sortKeys(keys, rows, begin, boundary);
    } else {
      // The rows of the lowest key stand in for it while they are sorted.
      boundary = Selection.partition(keys, rows, begin, end, pivot, true);
      for (let at = begin; at < boundary; at++) keys[at] = <f64>rows[at];
      sortKeys(keys, rows, begin, boundary);
      keys.from(begin).fill(boundary - begin, pivot);
    }
    begin = boundary;
  }
  insertionSort(keys, rows, begin, end);
}
