// The twin of native/kernels/search_loops.inc, on 128-bit vectors. A lane is always a pair of rows and never a column,
// so each distance is summed from left to right.

import { Span } from '../memory';
import { Search } from './problem';

export const BATCH = 32;
export const LANES = 4;
export const ROWS_AT_ONCE = 4;
export const PAIRS_AT_ONCE = 4;
export const TILE_ROWS = 4;
export const PANEL_WIDTH = 8;

class Sum {
  @inline static addSquare(sum: v128, a: v128, b: v128): v128 {
    const difference = f64x2.sub(a, b);
    return f64x2.add(sum, f64x2.mul(difference, difference));
  }

  @inline static addMismatch(sum: v128, a: v128, b: v128, mismatch: v128): v128 {
    return f64x2.add(sum, v128.and(f64x2.ne(a, b), mismatch));
  }

  /** One bit for each of four lanes that is within its limit. */
  @inline static within(front: v128, back: v128, limits: usize): i32 {
    const frontBits = i64x2.bitmask(f64x2.le(front, v128.load(limits)));
    return frontBits | (i64x2.bitmask(f64x2.le(back, v128.load(limits, 16))) << 2);
  }

  /** Stores the sums of one row against four lanes, and returns that row's bits. */
  @inline static finish(row: i32, front: v128, back: v128, limits: Span<f64>, distances: Span<f64>): i32 {
    v128.store(distances.address(row * LANES), front);
    v128.store(distances.address(row * LANES), back, 16);
    return Sum.within(front, back, limits.address(0)) << (row * LANES);
  }
}

/** Which `active` queries of a batch, stored column by column, are within their limit of a box. */
export function reachBox(batch: Span<f64>, limits: Span<f64>, active: i32, low: Span<f64>, high: Span<f64>): i32 {
  const columns = Search.columns;
  const numeric = Search.numeric;
  let reached = 0;
  for (let rest = active; rest !== 0; ) {
    const first = ctz(rest) & ~(LANES - 1);
    rest &= ~(15 << first);
    let front = f64x2.splat(0);
    let back = front;
    let cells = batch.address(first);
    for (let column = 0; column < columns; column++, cells += BATCH * 8) {
      const lowest = v128.load64_splat(low.address(column));
      const highest = v128.load64_splat(high.address(column));
      const frontCells = v128.load(cells);
      const backCells = v128.load(cells, 16);
      const frontNearest = f64x2.pmin(f64x2.pmax(frontCells, lowest), highest);
      const backNearest = f64x2.pmin(f64x2.pmax(backCells, lowest), highest);
      if (column < numeric) {
        front = Sum.addSquare(front, frontCells, frontNearest);
        back = Sum.addSquare(back, backCells, backNearest);
      } else {
        const mismatch = f64x2.splat(Search.mismatch);
        front = Sum.addMismatch(front, frontCells, frontNearest, mismatch);
        back = Sum.addMismatch(back, backCells, backNearest, mismatch);
      }
    }
    reached |= Sum.within(front, back, limits.address(first)) << first;
  }
  return reached & active;
}

/**
 * Exact distances from LANES queries, stored column by column, to up to ROWS_AT_ONCE rows. Entry and bit
 * `row * LANES + lane` hold a pair's distance, and whether it is within the lane's limit.
 */
export function reachRows(
  queries: Span<f64>,
  limits: Span<f64>,
  rows: Span<i32>,
  count: i32,
  distances: Span<f64>,
): i32 {
  const row0 = Search.row(rows[0]).address(0);
  const row1 = Search.row(rows[i32(count > 1)]).address(0);
  const row2 = Search.row(rows[2 * i32(count > 2)]).address(0);
  const row3 = Search.row(rows[count - 1]).address(0);
  let front0 = f64x2.splat(0);
  let front1 = front0;
  let front2 = front0;
  let front3 = front0;
  let back0 = front0;
  let back1 = front0;
  let back2 = front0;
  let back3 = front0;
  let cells = queries.address(0);
  let offset: usize = 0;
  for (const end = (<usize>Search.numeric) << 3; offset < end; offset += 8, cells += LANES * 8) {
    const front = v128.load(cells);
    const back = v128.load(cells, 16);
    let cell = v128.load64_splat(row0 + offset);
    front0 = Sum.addSquare(front0, front, cell);
    back0 = Sum.addSquare(back0, back, cell);
    cell = v128.load64_splat(row1 + offset);
    front1 = Sum.addSquare(front1, front, cell);
    back1 = Sum.addSquare(back1, back, cell);
    cell = v128.load64_splat(row2 + offset);
    front2 = Sum.addSquare(front2, front, cell);
    back2 = Sum.addSquare(back2, back, cell);
    cell = v128.load64_splat(row3 + offset);
    front3 = Sum.addSquare(front3, front, cell);
    back3 = Sum.addSquare(back3, back, cell);
  }
  for (const end = (<usize>Search.columns) << 3; offset < end; offset += 8, cells += LANES * 8) {
    const mismatch = f64x2.splat(Search.mismatch);
    const front = v128.load(cells);
    const back = v128.load(cells, 16);
    let code = v128.load64_splat(row0 + offset);
    front0 = Sum.addMismatch(front0, front, code, mismatch);
    back0 = Sum.addMismatch(back0, back, code, mismatch);
    code = v128.load64_splat(row1 + offset);
    front1 = Sum.addMismatch(front1, front, code, mismatch);
    back1 = Sum.addMismatch(back1, back, code, mismatch);
    code = v128.load64_splat(row2 + offset);
    front2 = Sum.addMismatch(front2, front, code, mismatch);
    back2 = Sum.addMismatch(back2, back, code, mismatch);
    code = v128.load64_splat(row3 + offset);
    front3 = Sum.addMismatch(front3, front, code, mismatch);
    back3 = Sum.addMismatch(back3, back, code, mismatch);
  }
  return (
    Sum.finish(0, front0, back0, limits, distances) |
    Sum.finish(1, front1, back1, limits, distances) |
    Sum.finish(2, front2, back2, limits, distances) |
    Sum.finish(3, front3, back3, limits, distances)
  );
}

/** Exact distances of two unrelated pairs, one to a lane. Two columns are squared at once, then added in order. */
function twoDistances(a: Span<f64>, b: Span<f64>, c: Span<f64>, d: Span<f64>): v128 {
  const numeric = Search.numeric;
  let sums = f64x2.splat(0);
  let column = 0;
  for (; column + 2 <= numeric; column += 2) {
    const first = f64x2.sub(v128.load(a.address(column)), v128.load(b.address(column)));
    const second = f64x2.sub(v128.load(c.address(column)), v128.load(d.address(column)));
    const even = f64x2.shuffle(first, second, 0, 2);
    const odd = f64x2.shuffle(first, second, 1, 3);
    sums = f64x2.add(f64x2.add(sums, f64x2.mul(even, even)), f64x2.mul(odd, odd));
  }
  for (; column < Search.columns; column++) {
    const first = f64x2(a[column], c[column]);
    const second = f64x2(b[column], d[column]);
    if (column < numeric) sums = Sum.addSquare(sums, first, second);
    else sums = Sum.addMismatch(sums, first, second, f64x2.splat(Search.mismatch));
  }
  return sums;
}

/** Exact distances of PAIRS_AT_ONCE unrelated pairs. */
export function pairDistances(first: Span<Span<f64>>, second: Span<Span<f64>>, distances: Span<f64>): void {
  v128.store(distances.address(0), twoDistances(first[0], second[0], first[1], second[1]));
  v128.store(distances.address(2), twoDistances(first[2], second[2], first[3], second[3]));
}

/** Widens a box to hold a row. */
export function widenBox(columns: i32, row: Span<f64>, low: Span<f64>, high: Span<f64>): void {
  let column = 0;
  for (; column + 2 <= columns; column += 2) {
    const cells = v128.load(row.address(column));
    v128.store(low.address(column), f64x2.pmin(v128.load(low.address(column)), cells));
    v128.store(high.address(column), f64x2.pmax(v128.load(high.address(column)), cells));
  }
  if (column === columns) return;
  low[column] = min(low[column], row[column]);
  high[column] = max(high[column], row[column]);
}

/** Rounds (row − center) × scale to the nearest integers. */
export function quantize(columns: i32, row: Span<f64>, center: Span<f64>, scale: f64, quantized: Span<i16>): void {
  // At this size a float64 has no fraction, so adding it leaves the rounded integer in the low bits.
  const rounder: f64 = 6755399441055744;
  for (let column = 0; column < columns; column++) {
    quantized[column] = <i16>reinterpret<i64>((row[column] - center[column]) * scale + rounder);
  }
}
