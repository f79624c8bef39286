import type { Decision } from './decision.js';
import { damaged, savedNumber, savedNumbers, savedObject } from './saved.js';

/**
 * Maps scores to probabilities, in proportion to exp(offsets[class]) × (score + floor)^slope. For two classes this is
 * Platt scaling of the log odds, which keeps the ranking.
 */
export interface Calibration {
  readonly slope: number;
  readonly floor: number;
  readonly offsets: readonly number[];
}

/** Keeps the logarithm of a score of 0 finite. */
export const TINY = 1e-300;

/** The same bits as the general case, with one exponential in place of two. */
function softmaxOfTwo(values: Float64Array, at: number): void {
  const gap = values[at + 1] - values[at];
  const lesser = Math.exp(-Math.abs(gap));
  const larger = Number(gap > 0);
  values[at + larger] = 1 / (1 + lesser);
  values[at + 1 - larger] = lesser / (1 + lesser);
}

/** Turns the `length` logits at `at` into probabilities, in place. */
export function softmax(values: Float64Array, at: number, length: number): void {
  if (length === 2) {
    softmaxOfTwo(values, at);
    return;
  }
  let largest = -Infinity;
  let sum = 0;
  for (let i = at; i < at + length; i++) largest = Math.max(largest, values[i]);
  for (let i = at; i < at + length; i++) {
    values[i] = Math.exp(values[i] - largest);
    sum += values[i];
  }
  for (let i = at; i < at + length; i++) values[i] /= sum;
}

/** Overwrites `scores` with probabilities, and returns it. */
export function calibrate(scores: Float64Array, calibration?: Calibration): Float64Array {
  if (calibration === undefined) return scores;
  const { slope, floor, offsets } = calibration;
  for (let at = 0; at < scores.length; at += offsets.length) {
    for (let code = 0; code < offsets.length; code++) {
      scores[at + code] = slope * Math.log(scores[at + code] + floor + TINY) + offsets[code];
    }
    softmax(scores, at, offsets.length);
  }
  return scores;
}

/** The rule on calibrated probabilities that picks the class with the highest raw score, and so keeps a remedy. */
export function rawDecision({ offsets }: Calibration): Decision {
  const lowest = offsets.reduce((a, b) => Math.min(a, b));
  const stakes = offsets.map((offset) => Math.exp(lowest - offset));
  if (stakes.length === 2) return { positive: 1, threshold: stakes[0] / (stakes[0] + stakes[1]) };
  return { costs: stakes.map((stake, truth) => stakes.map((_, code) => (code === truth ? 0 : stake))) };
}

export function readCalibration(value: unknown, classes: number): Calibration {
  const saved = savedObject(value, 'calibration');
  const slope = savedNumber(saved.slope, 'calibration.slope');
  const floor = savedNumber(saved.floor, 'calibration.floor');
  if (!(slope > 0 && slope <= 1e6 && floor >= 0)) damaged('calibration', 'has a slope or a floor that is out of range');
  return { slope, floor, offsets: [...savedNumbers(saved.offsets, 'calibration.offsets', classes)] };
}
