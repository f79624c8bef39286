import { type Calibration, softmax, TINY } from './calibration.js';

/** Scores of rows that the predictor was not trained on, with their true classes and weights. */
export interface HeldOut {
  readonly scores: Float64Array;
  readonly codes: Int32Array;
  readonly weights: Float64Array;
}

/** Pulls the slope toward 1 and the offsets toward 0, just enough to keep them finite on separable scores. */
const SLOPE_RIDGE = 0.01;
const OFFSET_RIDGE = 1e-6;

/** On noise the best slope may be negative, which would reverse the ranking. */
const LEAST_SLOPE = 0.01;

/** With more classes, Newton's steps take a bound on the curvature, since the exact one costs rows × classes². */
const MOST_COUPLED = 32;

/** Solves a positive definite system in place, by elimination. Each row ends with its right-hand side. */
function solve(system: Float64Array[]): number[] {
  for (const [pivot, lead] of system.entries()) {
    for (const row of system) {
      const ratio = row === lead ? 0 : row[pivot] / lead[pivot];
      if (ratio === 0) continue;
      for (let at = pivot; at < row.length; at++) row[at] -= ratio * lead[at];
    }
  }
  return system.map((row, at) => row[system.length] / row[at]);
}

/** What `expand` sums over the rows, for two classes. That takes only a few running sums. */
function addTwoClasses({ scores: logs, codes, weights }: HeldOut, point: readonly number[], system: Float64Array[]) {
  const [offset, slope] = [point[1] - point[0], point[2]];
  let loss = 0;
  let byOffset = 0;
  let bySlope = 0;
  let offsetCurve = 0;
  let crossCurve = 0;
  let slopeCurve = 0;
  for (let row = 0; row < codes.length; row++) {
    const spread = logs[2 * row + 1] - logs[2 * row];
    const sign = 2 * codes[row] - 1;
    const odds = Math.exp(Math.min(-sign * (slope * spread + offset), 700));
    const right = 1 / (1 + odds);
    const wrong = weights[row] * odds * right;
    loss -= weights[row] * Math.log(right);
    byOffset -= sign * wrong;
    bySlope -= sign * wrong * spread;
    offsetCurve += wrong * right;
    crossCurve += wrong * right * spread;
    slopeCurve += wrong * right * spread * spread;
  }
  const second = [-offsetCurve, offsetCurve, crossCurve, byOffset];
  const equations = [second.map((sum) => -sum), second, [-crossCurve, crossCurve, slopeCurve, bySlope]];
  for (const [at, equation] of equations.entries()) for (const [k, sum] of equation.entries()) system[at][k] += sum;
  return loss;
}

/** The penalized log loss at `point`, which is the offsets and then the slope, and its Newton system. */
function expand({ scores: logs, codes, weights }: HeldOut, point: readonly number[]) {
  const classes = point.length - 1;
  const slope = point[classes];
  const system = point.map(() => new Float64Array(classes + 2));
  const coupled = classes > MOST_COUPLED ? 0 : classes;
  const chances = new Float64Array(classes);
  let loss = 0;
  for (const [at, value] of point.entries()) {
    const [ridge, distance] = at === classes ? [SLOPE_RIDGE, value - 1] : [OFFSET_RIDGE, value];
    loss += (ridge * distance * distance) / 2;
    system[at][at] = ridge;
    system[at][classes + 1] = ridge * distance;
  }
  if (classes === 2) return { loss: loss + addTwoClasses({ scores: logs, codes, weights }, point, system), system };
  for (let row = 0, at = 0; row < codes.length; row++, at += classes) {
    const weight = weights[row];
    for (let code = 0; code < classes; code++) chances[code] = slope * logs[at + code] + point[code];
    softmax(chances, 0, classes);
    loss -= weight * Math.log(chances[codes[row]] + TINY);
    let meanLog = 0;
    for (let code = 0; code < classes; code++) meanLog += chances[code] * logs[at + code];
    for (let code = 0; code < classes; code++) {
      const equation = system[code];
      const mass = weight * chances[code];
      const spread = logs[at + code] - meanLog;
      for (let other = 0; other < coupled; other++) equation[other] -= mass * chances[other];
      equation[code] += mass;
      equation[classes + 1] += mass;
      equation[classes] += mass * spread;
      system[classes][code] += mass * spread;
      system[classes][classes] += mass * spread * spread;
    }
    system[codes[row]][classes + 1] -= weight;
    system[classes][classes + 1] += weight * (meanLog - logs[at + codes[row]]);
  }
  return { loss, system };
}

/** Newton's method with step halving. With `size` below the point's length, the slope stays as it is. */
function minimize(heldOut: HeldOut, start: readonly number[], size: number): readonly number[] {
  let point = start;
  let { loss, system } = expand(heldOut, point);
  for (let round = 0; round < 100; round++) {
    for (const row of system) row[size] = row[start.length];
    const step = solve(system.slice(0, size).map((row) => row.subarray(0, size + 1)));
    const before = loss;
    for (let length = 1; length > 1e-9 && loss === before; length /= 2) {
      const trial = point.map((value, at) => value - length * (step[at] ?? 0));
      const next = expand(heldOut, trial);
      if (next.loss < loss) [point, loss, system] = [trial, next.loss, next.system];
    }
    if (before - loss <= 1e-7 * before) break;
  }
  return point;
}

/**
 * The calibration of least log loss. At that optimum, each class's mean probability equals its share of the rows. Given
 * one that it must be `parallel` to, only the offsets are fitted.
 */
export function fitCalibration(
  { scores, codes, weights }: HeldOut,
  classes: number,
  parallel?: Calibration,
): Calibration {
  // A score of exactly 0 is a count of votes, which says "rare" and not "impossible".
  const floor = scores.includes(0) ? 1e-3 : 1e-9;
  const meanWeight = weights.reduce((sum, weight) => sum + weight, TINY) / weights.length;
  const logs = {
    scores: new Float64Array(scores.length),
    codes,
    weights: weights.map((weight) => weight / meanWeight),
  };
  for (let at = 0; at < scores.length; at++) logs.scores[at] = Math.log(scores[at] + floor);
  if (parallel !== undefined) {
    return { ...parallel, offsets: minimize(logs, [...parallel.offsets, parallel.slope], classes).slice(0, classes) };
  }
  // From a flat start, no probability is saturated, so the first steps are sound.
  const shares = new Array<number>(classes).fill(0.5);
  for (let row = 0; row < codes.length; row++) shares[codes[row]] += logs.weights[row];
  const flat = [...shares.map((share) => Math.log(share / (codes.length + 1))), LEAST_SLOPE];
  const free = minimize(logs, flat, classes + 1);
  const point = free[classes] >= LEAST_SLOPE ? free : minimize(logs, flat, classes);
  return { slope: point[classes], floor, offsets: point.slice(0, classes) };
}
