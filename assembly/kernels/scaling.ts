// Standardizing, on a block of rows that fits the cache. Both backends run this one copy. Columns go two at a time,
// down the whole block, so that what belongs to them stays in registers.

import { Span } from '../memory';

/**
 * Adds the rows to each column's count, sum and sum of squares, which are measured from its first cell that is not
 * missing. `moments` holds those origins, at first NaN, and then the other three, each padded to an even length.
 */
export function addMoments(count: i32, width: i32, rows: Span<f64>, moments: Span<f64>): void {
  const step = <usize>width * 8;
  const apart = <usize>(width + (width & 1)) * 8;
  const one = f64x2.splat(1);
  for (let column = 0; column < width; column += 2) {
    const own = moments.address(column);
    let origin = v128.load(own);
    let size = v128.load(own + apart);
    let sum = v128.load(own + 2 * apart);
    let squares = v128.load(own + 3 * apart);
    for (let at = rows.address(column), end = at + <usize>count * step; at < end; at += step) {
      const cells = v128.load(at);
      const unknown = f64x2.ne(origin, origin);
      if (v128.any_true(unknown)) origin = v128.bitselect(cells, origin, unknown);
      const present = f64x2.eq(cells, cells);
      const offset = v128.and(f64x2.sub(cells, origin), present);
      size = f64x2.add(size, v128.and(one, present));
      sum = f64x2.add(sum, offset);
      squares = f64x2.add(squares, f64x2.mul(offset, offset));
    }
    v128.store(own, origin);
    v128.store(own + apart, size);
    v128.store(own + 2 * apart, sum);
    v128.store(own + 3 * apart, squares);
  }
}

/**
 * Each column of `cells` has four numbers in `steps`: its column of `rows`, a shift, a scale, and what a missing cell
 * becomes. Any other becomes (cell − shift) × scale, kept within ±`farthest`.
 */
export function rescale(
  count: i32,
  width: i32,
  farthest: f32,
  steps: Span<f64>,
  rows: Span<f64>,
  cells: Span<f32>,
): void {
  const step = <usize>width * 8;
  const most = f32x4.splat(farthest);
  const least = f32x4.splat(-farthest);
  for (let column = 0; column < width; column += 2) {
    const paired = <i32>(column + 1 < width);
    const left = steps.from(4 * column);
    const right = left.from(4 * paired);
    const shift = f64x2(left[1], right[1]);
    const scale = f64x2(left[2], right[2]);
    const missing = f32x4(<f32>left[3], <f32>right[3], 0, 0);
    const beside = <usize>(<i32>(right[0] - left[0]) * 8);
    let to = cells.address(column);
    for (let at = rows.address(<i32>left[0]), end = at + <usize>count * step; at < end; at += step, to += step >> 1) {
      const given = v128.load64_lane(at + beside, v128.load64_zero(at), 1);
      const scaled = f32x4.demote_f64x2_zero(f64x2.mul(f64x2.sub(given, shift), scale));
      const kept = v128.bitselect(f32x4.pmax(f32x4.pmin(scaled, most), least), missing, f32x4.eq(scaled, scaled));
      if (paired) v128.store64_lane(to, kept, 0);
      else v128.store32_lane(to, kept, 0);
    }
  }
}
