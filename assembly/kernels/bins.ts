// See native/kernels/bins.h.

import { mark, release, Span } from '../memory';

export const BINS = 256;
export const MISSING_BIN = 255;
export const GROUP = 4;

const SIGN: u64 = (<u64>1) << 63;

/** Sorts `cells` in place, ascending with NaN last, by bytes of an integer that orders as the number does. */
export function sortCells(cells: Span<f64>, count: i32): void {
  const marked = mark();
  let keys = changetype<Span<u64>>(cells);
  let spare = Span.of<u64>(count);
  const places = Span.of<i32>(8 * 256);
  places.fill(8 * 256, 0);
  for (let at = 0; at < count; at++) {
    const cell = cells[at];
    const bits = cell === 0 ? <u64>0 : reinterpret<u64>(cell);
    const key = Math.abs(cell) >= 0 ? bits ^ ((0 - (bits >> 63)) | SIGN) : u64.MAX_VALUE;
    keys[at] = key;
    for (let byte = 0; byte < 8; byte++) places[byte * 256 + (<i32>(key >> (8 * byte)) & 255)] += 1;
  }
  for (let byte = 0; byte < 8; byte++) {
    const place = places.from(byte * 256);
    const shift: u64 = 8 * byte;
    if (place[<i32>(keys[0] >> shift) & 255] === count) continue;
    for (let digit = 0, start = 0; digit < 256; digit++) {
      const size = place[digit];
      place[digit] = start;
      start += size;
    }
    for (let at = 0; at < count; at++) {
      const key = keys[at];
      const digit = <i32>(key >> shift) & 255;
      const to = place[digit];
      spare[to] = key;
      place[digit] = to + 1;
    }
    const sorted = spare;
    spare = keys;
    keys = sorted;
  }
  for (let at = 0; at < count; at++) cells[at] = reinterpret<f64>(keys[at] ^ (((keys[at] >> 63) - 1) | SIGN));
  release(marked);
}

class Search {
  /** One step of a binary search, without a branch. */
  @inline static step(edges: Span<f64>, found: i32, step: i32, cell: f64): i32 {
    return found + (step & -(<i32>(edges[found + step - 1] < cell)));
  }
}

/** Bins `count` rows of `cells`. `bins` starts at the first of them, and has `rows` rows in each group. */
export function binRows(
  cells: Span<f64>,
  count: i32,
  columns: i32,
  allEdges: Span<f64>,
  categorical: Span<u8>,
  rows: i32,
  bins: Span<u8>,
): void {
  for (let column = 0; column < columns; column++) {
    const edges = allEdges.from(column * BINS);
    const own = bins.from((column / GROUP) * GROUP * rows + (column % GROUP));
    const exact = categorical[column] !== 0;
    for (let row = 0; row < count; row++) {
      const cell = cells[row * columns + column];
      let found = Search.step(edges, 0, 128, cell);
      found = Search.step(edges, found, 64, cell);
      found = Search.step(edges, found, 32, cell);
      found = Search.step(edges, found, 16, cell);
      found = Search.step(edges, found, 8, cell);
      found = Search.step(edges, found, 4, cell);
      found = Search.step(edges, found, 2, cell);
      found = Search.step(edges, found, 1, cell);
      own[row * GROUP] = <u8>(cell === (exact ? edges[found] : cell) ? found : MISSING_BIN);
    }
  }
}
