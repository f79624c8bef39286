// See native/kernels/bins.h.

import { mark, release, Span } from '../memory';

export const BINS = 256;
export const MISSING_BIN = 255;
export const GROUP = 4;

const SIGN: u64 = (<u64>1) << 63;
const FEW_KEYS = 64;

/** Sorts by the four bytes from bit `shift` up, lowest first. */
function sortByHalf(keys: Span<u64>, spare: Span<u64>, count: i32, shift: u64, places: Span<i32>): void {
  memory.fill(places.address(0), 0, 4 * 256 * 4);
  for (let at = 0; at < count; at++) {
    const half = <u32>(keys[at] >> shift);
    places[half & 255] += 1;
    places[256 + ((half >> 8) & 255)] += 1;
    places[512 + ((half >> 16) & 255)] += 1;
    places[768 + (half >> 24)] += 1;
  }
  let from = keys;
  for (let byte = 0; byte < 4; byte++, shift += 8) {
    const place = places.from(byte * 256);
    if (place[<i32>(from[0] >> shift) & 255] === count) continue;
    for (let digit = 0, start = 0; digit < 256; digit++) {
      const size = place[digit];
      place[digit] = start;
      start += size;
    }
    for (let at = 0; at < count; at++) {
      const key = from[at];
      const digit = <i32>(key >> shift) & 255;
      const to = place[digit];
      spare[to] = key;
      place[digit] = to + 1;
    }
    const sorted = spare;
    spare = from;
    from = sorted;
  }
  if (from !== keys) memory.copy(keys.address(0), from.address(0), (<usize>count) << 3);
}

function sortByInsertion(keys: Span<u64>, count: i32): void {
  for (let at = 1; at < count; at++) {
    const key = keys[at];
    let place = at;
    for (; place > 0 && keys[place - 1] > key; place--) keys[place] = keys[place - 1];
    keys[place] = key;
  }
}

/** Sorts `cells` in place, ascending with NaN last, by bytes of an integer that orders as the number does. */
export function sortCells(cells: Span<f64>, count: i32): void {
  const marked = mark();
  const keys = changetype<Span<u64>>(cells);
  const spare = Span.of<u64>(count);
  const places = Span.of<i32>(4 * 256);
  for (let at = 0; at < count; at++) {
    const cell = cells[at];
    const bits = cell === 0 ? <u64>0 : reinterpret<u64>(cell);
    keys[at] = Math.abs(cell) >= 0 ? bits ^ ((0 - (bits >> 63)) | SIGN) : u64.MAX_VALUE;
  }
  // The high halves of the keys nearly always settle their order. The low halves are sorted only where they do not.
  sortByHalf(keys, spare, count, 32, places);
  for (let at = 1; at < count; at++) {
    if (keys[at - 1] <= keys[at]) continue;
    let begin = at - 1;
    const high = keys[begin] >> 32;
    while (begin > 0 && keys[begin - 1] >> 32 === high) begin--;
    while (at < count && keys[at] >> 32 === high) at++;
    if (at - begin < FEW_KEYS) sortByInsertion(keys.from(begin), at - begin);
    else sortByHalf(keys.from(begin), spare, at - begin, 0, places);
  }
  for (let at = 0; at < count; at++) cells[at] = reinterpret<f64>(keys[at] ^ (((keys[at] >> 63) - 1) | SIGN));
  release(marked);
}

export class Search {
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
    // Four rows at once, since each search is a chain of dependent loads. The last row stands in for any past it.
    for (let row = 0; row < count; row += 4) {
      const second = min(row + 1, count - 1);
      const third = min(row + 2, count - 1);
      const fourth = min(row + 3, count - 1);
      const a = cells[row * columns + column];
      const b = cells[second * columns + column];
      const c = cells[third * columns + column];
      const d = cells[fourth * columns + column];
      let binA = 0;
      let binB = 0;
      let binC = 0;
      let binD = 0;
      for (let step = BINS / 2; step > 0; step >>= 1) {
        binA = Search.step(edges, binA, step, a);
        binB = Search.step(edges, binB, step, b);
        binC = Search.step(edges, binC, step, c);
        binD = Search.step(edges, binD, step, d);
      }
      own[row * GROUP] = <u8>(a === (exact ? edges[binA] : a) ? binA : MISSING_BIN);
      own[second * GROUP] = <u8>(b === (exact ? edges[binB] : b) ? binB : MISSING_BIN);
      own[third * GROUP] = <u8>(c === (exact ? edges[binC] : c) ? binC : MISSING_BIN);
      own[fourth * GROUP] = <u8>(d === (exact ? edges[binD] : d) ? binD : MISSING_BIN);
    }
  }
}
