/**
 * A start for the linear SVM where rows are few beside the inputs. The classes then all but separate, and the loss is
 * so sharply creased that L-BFGS takes thousands of steps. Coordinate descent on the dual (Hsieh et al. 2008) takes
 * tens. The intercept is free of the penalty, so it is a multiplier, which moves after each round.
 */
import { sequence } from '../../core/allocate.js';
import { Random } from '../../core/random.js';
import type { Matrix } from '../../data/matrix.js';

/** The kernel's hinge is rounded over margins within this distance of 1. */
const ROUNDING = 0.05;

const MOST_ROUNDS = 400;

/** Rounds end once no row's margin is this far from where its multiplier wants it. */
const TOLERANCE = 1e-6;

export interface Hinges {
  /** Each row is `numeric` cells, and then the positions of the weights that its categories add. */
  readonly cells: Matrix<Float32Array>;
  readonly numeric: number;
  readonly codes: Int32Array;
  /** What each row pays for each unit by which it misses its margin. */
  readonly penalties: Float64Array;
}

function marginOf({ cells: { data, columns }, numeric }: Hinges, row: number, weights: Float64Array): number {
  const start = row * columns;
  let even = weights[weights.length - 1];
  let odd = numeric & 1 ? data[start + numeric - 1] * weights[numeric - 1] : 0;
  for (let column = 1; column < numeric; column += 2) {
    even += data[start + column - 1] * weights[column - 1];
    odd += data[start + column] * weights[column];
  }
  for (let column = numeric; column < columns; column++) even += weights[data[start + column]];
  return even + odd;
}

function addRow({ cells: { data, columns }, numeric }: Hinges, row: number, factor: number, weights: Float64Array) {
  const start = row * columns;
  for (let column = 0; column < numeric; column++) weights[column] += factor * data[start + column];
  for (let column = numeric; column < columns; column++) weights[data[start + column]] += factor;
  weights[weights.length - 1] += factor;
}

/** Moves `weights` from 0 to, or near, the best for the class `code` against the rest. */
export function descendCoordinates(hinges: Hinges, code: number, weights: Float64Array): void {
  const { cells, numeric, codes, penalties } = hinges;
  const { data, rows, columns } = cells;
  const curvatures = penalties.map((penalty, row) => {
    let squares = 1 + columns - numeric;
    for (let at = row * columns; at < row * columns + numeric; at++) squares += data[at] * data[at];
    return squares + (2 * ROUNDING) / penalty;
  });
  const multipliers = new Float64Array(rows);
  const order = sequence(rows);
  const random = Random.from(0);
  let balance = 0;
  for (let round = 0, worst = Infinity; round < MOST_ROUNDS && worst > TOLERANCE; round++) {
    worst = Math.abs(balance);
    random.shuffle(order);
    for (let i = 0; i < rows; i++) {
      const row = order[i];
      const sign = codes[row] === code ? 1 : -1;
      const old = multipliers[row];
      const shortfall = 1 + ROUNDING * (1 - (2 * old) / penalties[row]) - sign * marginOf(hinges, row, weights);
      const change = Math.min(Math.max(old + shortfall / curvatures[row], 0), penalties[row]) - old;
      if (change === 0) continue;
      multipliers[row] += change;
      balance += sign * change;
      worst = Math.max(worst, Math.abs(change) * curvatures[row]);
      addRow(hinges, row, sign * change, weights);
    }
    weights[weights.length - 1] += balance;
  }
}
