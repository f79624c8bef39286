// Sequential minimal optimization of one block of an SVM's dual, with the second-order choice of pairs (Fan, Chen and
// Lin 2005). Its steps are too short for threads or wide vectors to pay, so both backends run this one copy.

import { Span } from '../memory';
import { PANEL, packPanel, panelPowers, twoToThe } from './rbf_loops';

/** Stands in for the curvature between identical rows, which is 0. */
const LEAST_CURVATURE: f32 = 1e-6;

/** The first of the greatest of `count` scores, whose four lanes have the maxima `best`. */
function firstGreatest(scores: Span<f32>, count: i32, best: v128): i32 {
  const pairs = f32x4.pmax(best, v128.shuffle<f32>(best, best, 2, 3, 0, 1));
  const greatest = f32x4.pmax(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2));
  for (let at = 0; at < count; at += 4) {
    const found = i32x4.bitmask(f32x4.eq(v128.load(scores.address(at)), greatest));
    if (found !== 0) return at + ctz(found);
  }
  return 0;
}

@unmanaged
class Block {
  width: i32;
  numeric: i32;
  mismatch: f32;
  /** The number of rows, rounded up to whole panels. */
  padded: i32;
  rows: Span<f32>;
  panels: Span<f32>;
  gram: Span<f32>;
  known: Span<u8>;
  slopes: Span<f32>;
  /** 0 where a coefficient has room to move that way, and infinity where it has none. */
  cannotRise: Span<f32>;
  cannotFall: Span<f32>;
  scores: Span<f32>;

  /** A row's kernel with every row of the block, computed at its first use. */
  kernelRow(row: i32): Span<f32> {
    const values = this.gram.from(row * this.padded);
    if (this.known[row] === 1) return values;
    const width = this.width;
    for (let first = 0; first < this.padded; first += PANEL) {
      const panel = this.panels.from(first * width);
      panelPowers(width, this.numeric, this.mismatch, this.rows.from(row * width), panel, values.from(first));
    }
    twoToThe(values, this.padded);
    this.known[row] = 1;
    return values;
  }

  /** Takes `step` × (`risen` − `fallen`) from the slopes, and returns the steepest row that can rise. */
  advance(risen: Span<f32>, fallen: Span<f32>, step: f32): i32 {
    const slopes = this.slopes;
    const cannotRise = this.cannotRise;
    const scores = this.scores;
    const steps = f32x4.splat(step);
    let best = f32x4.splat(-Infinity);
    for (let at = 0, end = this.padded; at < end; at += 4) {
      const change = f32x4.mul(steps, f32x4.sub(v128.load(risen.address(at)), v128.load(fallen.address(at))));
      const slope = f32x4.sub(v128.load(slopes.address(at)), change);
      const score = f32x4.sub(slope, v128.load(cannotRise.address(at)));
      v128.store(slopes.address(at), slope);
      v128.store(scores.address(at), score);
      best = f32x4.pmax(score, best);
    }
    return firstGreatest(scores, this.padded, best);
  }

  /** The row whose fall gains most beside the rise of a row, or −1 if no slope is `tolerance` below that row's. */
  partner(kernel: Span<f32>, slope: f32, tolerance: f32): i32 {
    const slopes = this.slopes;
    const cannotFall = this.cannotFall;
    const scores = this.scores;
    const own = f32x4.splat(slope);
    const zero = f32x4.splat(0);
    const ceiling = f32x4.splat(1 + LEAST_CURVATURE);
    let widest = zero;
    let best = zero;
    for (let at = 0, end = this.padded; at < end; at += 4) {
      const other = f32x4.add(v128.load(slopes.address(at)), v128.load(cannotFall.address(at)));
      const gap = f32x4.pmax(f32x4.sub(own, other), zero);
      const gain = f32x4.div(f32x4.mul(gap, gap), f32x4.sub(ceiling, v128.load(kernel.address(at))));
      v128.store(scores.address(at), gain);
      widest = f32x4.pmax(gap, widest);
      best = f32x4.pmax(gain, best);
    }
    return v128.any_true(f32x4.gt(widest, f32x4.splat(tolerance))) ? firstGreatest(scores, this.padded, best) : -1;
  }

  @inline place(row: i32, coefficient: f64, lower: f64, upper: f64): void {
    this.cannotRise[row] = coefficient < upper ? 0 : Infinity;
    this.cannotFall[row] = coefficient > lower ? 0 : Infinity;
  }
}

/**
 * Moves `coefficients` within their bounds, keeping their sum, until no row that can rise has a slope `tolerance` above
 * that of one that can fall, or for `mostSteps` steps.
 */
export function optimizeBlock(
  width: i32,
  numeric: i32,
  mismatch: f32,
  count: i32,
  tolerance: f32,
  mostSteps: i32,
  rows: Span<f32>,
  slopes: Span<f64>,
  lower: Span<f64>,
  upper: Span<f64>,
  coefficients: Span<f64>,
): void {
  const padded = (count + PANEL - 1) & -PANEL;
  const block = changetype<Block>(Span.of<u8>(offsetof<Block>()));
  block.width = width;
  block.numeric = numeric;
  block.mismatch = mismatch;
  block.padded = padded;
  block.rows = rows;
  block.panels = Span.of<f32>(<f64>padded * width);
  block.gram = Span.of<f32>(<f64>count * padded);
  block.known = Span.of<u8>(count);
  block.slopes = Span.of<f32>(padded);
  block.cannotRise = Span.of<f32>(padded);
  block.cannotFall = Span.of<f32>(padded);
  block.scores = Span.of<f32>(padded);
  block.known.fill(count, 0);
  for (let first = 0; first < count; first += PANEL) {
    packPanel(width, rows.from(first * width), min(PANEL, count - first), block.panels.from(first * width));
  }
  for (let row = 0; row < padded; row++) {
    block.slopes[row] = row < count ? <f32>slopes[row] : 0;
    if (row < count) block.place(row, coefficients[row], lower[row], upper[row]);
    else block.place(row, 0, 0, 0);
  }

  let rising = block.advance(block.slopes, block.slopes, 0);
  for (let steps = 0; steps < mostSteps && block.cannotRise[rising] === 0; steps++) {
    const kernel = block.kernelRow(rising);
    const falling = block.partner(kernel, block.slopes[rising], tolerance);
    if (falling < 0) return;
    const curvature = 2 * <f64>(LEAST_CURVATURE + 1 - kernel[falling]);
    const above = upper[rising] - coefficients[rising];
    const below = coefficients[falling] - lower[falling];
    const step = min(<f64>(block.slopes[rising] - block.slopes[falling]) / curvature, min(above, below));
    coefficients[rising] = step === above ? upper[rising] : coefficients[rising] + step;
    coefficients[falling] = step === below ? lower[falling] : coefficients[falling] - step;
    block.place(rising, coefficients[rising], lower[rising], upper[rising]);
    block.place(falling, coefficients[falling], lower[falling], upper[falling]);
    rising = block.advance(kernel, block.kernelRow(falling), <f32>step);
  }
}
