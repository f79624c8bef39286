// The twin of native/kernels/rbf_loops.inc, which explains the arithmetic. A tile here is one center by eight vectors.

import { Span } from '../memory';

/** Queries in a panel, which is stored column by column. */
export const PANEL = 32;

class Lanes {
  @inline static product(sum: v128, cell: v128, queries: v128): v128 {
    return f32x4.add(sum, f32x4.mul(cell, queries));
  }

  @inline static lessHalves(sum: v128, half: v128, halves: v128): v128 {
    return f32x4.sub(sum, f32x4.add(half, halves));
  }
}

// Read from memory once a call: V8 would otherwise rebuild each constant at each use.
const CONSTANTS = memory.data<f32>([-60, 12583039, 0.0013264727, 0.009671513, 0.055507336, 0.24022242, 0.693147004, 1]);

/** Replaces each of `count` powers with 2 ^ power. */
export function twoToThe(powers: Span<f32>, count: i32): void {
  const floor = v128.load32_splat(CONSTANTS);
  const rounder = v128.load32_splat(CONSTANTS, 4);
  const fifth = v128.load32_splat(CONSTANTS, 8);
  const fourth = v128.load32_splat(CONSTANTS, 12);
  const third = v128.load32_splat(CONSTANTS, 16);
  const second = v128.load32_splat(CONSTANTS, 20);
  const first = v128.load32_splat(CONSTANTS, 24);
  const one = v128.load32_splat(CONSTANTS, 28);
  for (let at = powers.address(0), end = powers.address(count); at < end; at += 16) {
    const bounded = f32x4.pmax(f32x4.pmin(v128.load(at), f32x4.splat(0)), floor);
    const rounded = f32x4.add(bounded, rounder);
    const rest = f32x4.sub(bounded, f32x4.sub(rounded, rounder));
    let series = Lanes.product(fourth, fifth, rest);
    series = Lanes.product(third, series, rest);
    series = Lanes.product(second, series, rest);
    series = Lanes.product(first, series, rest);
    v128.store(at, f32x4.mul(Lanes.product(one, series, rest), i32x4.shl(rounded, 23)));
  }
}

/** Stores `count` rows, at most a panel of them, column by column. The last row fills the lanes left over. */
export function packPanel(width: i32, rows: Span<f32>, count: i32, panel: Span<f32>): void {
  for (let lane = 0; lane < PANEL; lane++) {
    const row = rows.from(min(lane, count - 1) * width);
    for (let column = 0; column < width; column++) panel[column * PANEL + lane] = row[column];
  }
}

/** Writes the base-2 logarithm of the kernel of `center` with each row of a panel. */
export function panelPowers(
  width: i32,
  numeric: i32,
  mismatch: f32,
  center: Span<f32>,
  panel: Span<f32>,
  powers: Span<f32>,
): void {
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let s4 = s0;
  let s5 = s0;
  let s6 = s0;
  let s7 = s0;
  let at = panel.address(0);
  for (let from = center.address(0), end = center.address(numeric); from < end; from += 4, at += 4 * PANEL) {
    const cell = v128.load32_splat(from);
    s0 = Lanes.product(s0, cell, v128.load(at));
    s1 = Lanes.product(s1, cell, v128.load(at, 16));
    s2 = Lanes.product(s2, cell, v128.load(at, 32));
    s3 = Lanes.product(s3, cell, v128.load(at, 48));
    s4 = Lanes.product(s4, cell, v128.load(at, 64));
    s5 = Lanes.product(s5, cell, v128.load(at, 80));
    s6 = Lanes.product(s6, cell, v128.load(at, 96));
    s7 = Lanes.product(s7, cell, v128.load(at, 112));
  }
  const half = v128.load32_splat(center.address(width - 1));
  const halves = panel.address((width - 1) * PANEL);
  const to = powers.address(0);
  v128.store(to, Lanes.lessHalves(s0, half, v128.load(halves)));
  v128.store(to, Lanes.lessHalves(s1, half, v128.load(halves, 16)), 16);
  v128.store(to, Lanes.lessHalves(s2, half, v128.load(halves, 32)), 32);
  v128.store(to, Lanes.lessHalves(s3, half, v128.load(halves, 48)), 48);
  v128.store(to, Lanes.lessHalves(s4, half, v128.load(halves, 64)), 64);
  v128.store(to, Lanes.lessHalves(s5, half, v128.load(halves, 80)), 80);
  v128.store(to, Lanes.lessHalves(s6, half, v128.load(halves, 96)), 96);
  v128.store(to, Lanes.lessHalves(s7, half, v128.load(halves, 112)), 112);

  const penalty = f32x4.splat(mismatch);
  for (let column = numeric; column < width - 1; column++) {
    const code = v128.load32_splat(center.address(column));
    for (let lanes = to; lanes < to + 4 * PANEL; lanes += 16, at += 16) {
      v128.store(lanes, f32x4.sub(v128.load(lanes), v128.and(f32x4.ne(code, v128.load(at)), penalty)));
    }
  }
}
