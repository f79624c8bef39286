// The twin of native/kernels/synthesis.cc.

import { Span } from '../memory';

function blendPair(own: v128, neighbor: v128, step: v128): v128 {
  const cells = f64x2.add(own, f64x2.mul(step, f64x2.sub(neighbor, own)));
  return v128.bitselect(cells, own, f64x2.eq(cells, cells));
}

function blendRow<Cell>(columns: i32, seed: Span<Cell>, neighbor: Span<Cell>, step: f64, blended: Span<Cell>): void {
  let column = 0;
  if (isFloat<Cell>()) {
    const steps = f64x2.splat(step);
    for (; column + 2 <= columns; column += 2) {
      if (sizeof<Cell>() === 8) {
        const cells = blendPair(v128.load(seed.address(column)), v128.load(neighbor.address(column)), steps);
        v128.store(blended.address(column), cells);
      } else {
        const own = f64x2.promote_low_f32x4(v128.load64_zero(seed.address(column)));
        const other = f64x2.promote_low_f32x4(v128.load64_zero(neighbor.address(column)));
        v128.store64_lane(blended.address(column), f32x4.demote_f64x2_zero(blendPair(own, other, steps)), 0);
      }
    }
  }
  for (; column < columns; column++) {
    const own = <f64>seed[column];
    const cell = own + step * (<f64>neighbor[column] - own);
    if (isFloat<Cell>()) {
      blended[column] = Number.isNaN(cell) ? seed[column] : <Cell>cell;
    } else {
      const span = <f64>((<i64>1) << (8 * sizeof<Cell>()));
      const lowest: f64 = isSigned<Cell>() ? -span / 2 : 0;
      const highest = lowest + span - 1;
      blended[column] = <Cell>(<i64>nearest(max(lowest, min(cell, highest))));
    }
  }
}

/** Blends in float64. A NaN result takes the seed's cell. Integers round half to even, and stop at their type's range. */
export function synthesize<Cell>(
  columns: i32,
  count: i32,
  seeds: Span<i32>,
  neighbors: Span<i32>,
  steps: Span<f64>,
  source: usize,
  output: usize,
): void {
  const rowBytes = <usize>columns * sizeof<Cell>();
  for (let row = 0; row < count; row++) {
    const seed = changetype<Span<Cell>>(source + <usize>seeds[row] * rowBytes);
    const neighbor = changetype<Span<Cell>>(source + <usize>neighbors[row] * rowBytes);
    blendRow<Cell>(columns, seed, neighbor, steps[row], changetype<Span<Cell>>(output + <usize>row * rowBytes));
  }
}
