// The loss of a linear model, and its gradient, in one pass over the rows. Both backends run this one copy.
//
// A row is `numeric` cells, then category codes that are already positions among the weights. Each output has `stride`
// weights, of which the last is its intercept.

import { Span } from '../memory';

/** The hinge's corner is rounded over margins within this distance of 1, so that it has a gradient everywhere. */
const ROUNDING = 0.05;

class Row {
  @inline static pair(cells: Span<f32>, column: i32): v128 {
    return f64x2.promote_low_f32x4(v128.load64_zero(cells.address(column)));
  }

  @inline static score(cells: Span<f32>, width: i32, numeric: i32, weights: Span<f64>): f64 {
    let even = f64x2.splat(0);
    let odd = even;
    let column = 0;
    for (; column + 4 <= numeric; column += 4) {
      even = f64x2.add(even, f64x2.mul(Row.pair(cells, column), v128.load(weights.address(column))));
      odd = f64x2.add(odd, f64x2.mul(Row.pair(cells, column + 2), v128.load(weights.address(column), 16)));
    }
    const lanes = f64x2.add(even, odd);
    let score = f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
    for (; column < numeric; column++) score += <f64>cells[column] * weights[column];
    for (; column < width; column++) score += weights[<i32>cells[column]];
    return score;
  }

  @inline static addTo(gradient: Span<f64>, cells: Span<f32>, width: i32, numeric: i32, slope: f64): void {
    const slopes = f64x2.splat(slope);
    let column = 0;
    for (; column + 2 <= numeric; column += 2) {
      const at = gradient.address(column);
      v128.store(at, f64x2.add(v128.load(at), f64x2.mul(Row.pair(cells, column), slopes)));
    }
    for (; column < numeric; column++) gradient[column] += <f64>cells[column] * slope;
    for (; column < width; column++) gradient[<i32>cells[column]] += slope;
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

/** Rows are taken this many at a time through each stage, so that the processor can overlap their long chains. */
export const BATCH = 32;

/** The weighted sum of the rows' losses. `scores` is room for a batch of them. */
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
      const own = weights.from(output * stride);
      for (let row = first; row < end; row++) {
        scores[(row - first) * outputs + output] =
          Row.score(rows.from(row * width), width, numeric, own) + own[stride - 1];
      }
    }
    for (let row = first; row < end; row++) {
      const own = scores.from((row - first) * outputs);
      if (isHinge) total += rowWeights[row] * hinge(own, outputs, labels[row]);
      else if (outputs === 1) total += rowWeights[row] * logistic(own, labels[row]);
      else total += rowWeights[row] * softmax(own, outputs, labels[row]);
    }
    for (let output = 0; output < outputs; output++) {
      const own = gradient.from(output * stride);
      for (let row = first; row < end; row++) {
        const slope = rowWeights[row] * scores[(row - first) * outputs + output];
        if (slope === 0) continue;
        Row.addTo(own, rows.from(row * width), width, numeric, slope);
        own[stride - 1] += slope;
      }
    }
  }
  return total;
}
