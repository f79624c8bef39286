// The loss of a linear model, and its gradient, in one pass over the rows. Both backends run this one copy.
//
// A row is `numeric` cells, then category codes that are already positions among the weights. Each output has `stride`
// weights, of which the last is its intercept.

import { Span } from '../memory';

/** The hinge's corner is rounded over margins within this distance of 1, so that it has a gradient everywhere. */
const ROUNDING = 0.05;

/** Rows are taken this many at a time through each stage, so that the processor can overlap their long chains. */
export const BATCH = 32;

class Cells {
  /** `sum` plus two cells times `factors`. */
  @inline static add(sum: v128, cells: usize, factors: v128): v128 {
    return f64x2.add(sum, f64x2.mul(f64x2.promote_low_f32x4(v128.load64_zero(cells)), factors));
  }

  /** The score of a row, given the sums over its pairs of numbers. */
  @inline static score(pairs: v128, cells: Span<f32>, width: i32, numeric: i32, weights: Span<f64>): f64 {
    let score = f64x2.extract_lane(pairs, 0) + f64x2.extract_lane(pairs, 1);
    if (numeric & 1) score += <f64>cells[numeric - 1] * weights[numeric - 1];
    for (let column = numeric; column < width; column++) score += weights[<i32>cells[column]];
    return score;
  }
}

/** Scores four rows at once, which share each load of the weights. Scores lie `spacing` apart. */
function scoreFour(
  rows: Span<f32>,
  width: i32,
  numeric: i32,
  weights: Span<f64>,
  scores: Span<f64>,
  spacing: i32,
): void {
  const step = <usize>width * 4;
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  for (
    let at = rows.address(0), from = weights.address(0), end = weights.address(numeric & -2);
    from < end;
    from += 16, at += 8
  ) {
    const pair = v128.load(from);
    s0 = Cells.add(s0, at, pair);
    s1 = Cells.add(s1, at + step, pair);
    s2 = Cells.add(s2, at + 2 * step, pair);
    s3 = Cells.add(s3, at + 3 * step, pair);
  }
  scores[0] = Cells.score(s0, rows, width, numeric, weights);
  scores[spacing] = Cells.score(s1, rows.from(width), width, numeric, weights);
  scores[2 * spacing] = Cells.score(s2, rows.from(2 * width), width, numeric, weights);
  scores[3 * spacing] = Cells.score(s3, rows.from(3 * width), width, numeric, weights);
}

/** Adds four rows, each times its slope, to the gradient. Slopes lie `spacing` apart. */
function addFour(
  rows: Span<f32>,
  width: i32,
  numeric: i32,
  gradient: Span<f64>,
  slopes: Span<f64>,
  spacing: i32,
): void {
  const step = <usize>width * 4;
  const s0 = f64x2.splat(slopes[0]);
  const s1 = f64x2.splat(slopes[spacing]);
  const s2 = f64x2.splat(slopes[2 * spacing]);
  const s3 = f64x2.splat(slopes[3 * spacing]);
  for (
    let at = rows.address(0), to = gradient.address(0), end = gradient.address(numeric & -2);
    to < end;
    to += 16, at += 8
  ) {
    const half = Cells.add(Cells.add(v128.load(to), at, s0), at + step, s1);
    v128.store(to, Cells.add(Cells.add(half, at + 2 * step, s2), at + 3 * step, s3));
  }
  for (let row = 0; row < 4; row++) {
    const cells = rows.from(row * width);
    const slope = slopes[row * spacing];
    if (numeric & 1) gradient[numeric - 1] += <f64>cells[numeric - 1] * slope;
    for (let column = numeric; column < width; column++) gradient[<i32>cells[column]] += slope;
  }
}

// Each loss replaces a row's scores with its derivatives by them. A lone output stands for class 1 against class 0.

function hinge(scores: Span<f64>, outputs: i32, label: i32): f64 {
  let loss = 0.0;
  for (let output = 0; output < outputs; output++) {
    const sign = label === (outputs === 1 ? 1 : output) ? 1.0 : -1.0;
    const shortfall = max(1 + ROUNDING - sign * scores[output], 0);
    const steepness = min(shortfall / (2 * ROUNDING), 1);
    loss += steepness * (shortfall - steepness * ROUNDING);
    scores[output] = -sign * steepness;
  }
  return loss;
}

function logistic(scores: Span<f64>, label: i32): f64 {
  const sign = label === 1 ? 1.0 : -1.0;
  const margin = sign * scores[0];
  const odds = Math.exp(-abs(margin));
  scores[0] = (-sign * (margin > 0 ? odds : 1)) / (1 + odds);
  return Math.log(1 + odds) - min(margin, 0);
}

function softmax(scores: Span<f64>, outputs: i32, label: i32): f64 {
  let highest = scores[0];
  for (let output = 1; output < outputs; output++) highest = max(highest, scores[output]);
  const behind = highest - scores[label];
  let total = 0.0;
  for (let output = 0; output < outputs; output++) {
    scores[output] = Math.exp(scores[output] - highest);
    total += scores[output];
  }
  for (let output = 0; output < outputs; output++) scores[output] = scores[output] / total - <f64>(output === label);
  return Math.log(total) + behind;
}

/** The weighted sum of the rows' losses. `scores` is room for a batch, and three rows of zeros follow `rows`. */
export function linearLoss(
  isHinge: bool,
  count: i32,
  width: i32,
  numeric: i32,
  outputs: i32,
  stride: i32,
  rows: Span<f32>,
  labels: Span<i32>,
  rowWeights: Span<f64>,
  weights: Span<f64>,
  gradient: Span<f64>,
  scores: Span<f64>,
): f64 {
  let total = 0.0;
  gradient.fill(outputs * stride, 0);
  for (let first = 0; first < count; first += BATCH) {
    const end = min(first + BATCH, count);
    for (let output = 0; output < outputs; output++) {
      for (let row = first; row < end; row += 4) {
        const own = scores.from((row - first) * outputs + output);
        scoreFour(rows.from(row * width), width, numeric, weights.from(output * stride), own, outputs);
      }
    }
    for (let row = first; row < end; row++) {
      const own = scores.from((row - first) * outputs);
      for (let output = 0; output < outputs; output++) own[output] += weights[(output + 1) * stride - 1];
      if (isHinge) total += rowWeights[row] * hinge(own, outputs, labels[row]);
      else if (outputs === 1) total += rowWeights[row] * logistic(own, labels[row]);
      else total += rowWeights[row] * softmax(own, outputs, labels[row]);
      for (let output = 0; output < outputs; output++) {
        own[output] *= rowWeights[row];
        gradient[(output + 1) * stride - 1] += own[output];
      }
    }
    scores.from((end - first) * outputs).fill((first + BATCH - end) * outputs, 0);
    for (let output = 0; output < outputs; output++) {
      for (let row = first; row < end; row += 4) {
        const own = scores.from((row - first) * outputs + output);
        addFour(rows.from(row * width), width, numeric, gradient.from(output * stride), own, outputs);
      }
    }
  }
  return total;
}
