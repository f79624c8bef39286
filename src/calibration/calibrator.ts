import { fail, show } from '../core/errors.js';
import { isPlainObject } from '../core/options.js';

/** 1 / (1 + exp(−(slope × score + intercept))). With `logOdds`, the score is a probability's log-odds. */
export interface PlattCalibrator {
  readonly method: 'platt';
  readonly slope: number;
  readonly intercept: number;
  readonly logOdds: boolean;
}

/** Straight lines between points whose scores ascend, and level beyond the ends. */
export interface IsotonicCalibrator {
  readonly method: 'isotonic';
  readonly scores: readonly number[];
  readonly probabilities: readonly number[];
}

/** Multiplies each class's probability by its factor, and scales the row to sum to 1. */
export interface PriorCalibrator {
  readonly method: 'prior';
  readonly factors: readonly number[];
  /** The index of the class that a lone score stands for, if that is known. */
  readonly positive?: number;
}

export type BinaryCalibrator = PlattCalibrator | IsotonicCalibrator;

/** Calibrates each column by itself, and scales the row to sum to 1. */
export interface PerClassCalibrator {
  readonly method: 'perClass';
  readonly columns: readonly BinaryCalibrator[];
}

/** A fitted map from scores to probabilities. It is plain data, which survives JSON. */
export type Calibrator = BinaryCalibrator | PriorCalibrator | PerClassCalibrator;

function isList(value: unknown, least: number, accepts: (item: never, index: number) => boolean): value is unknown[] {
  return Array.isArray(value) && value.length >= least && Array.from(value as never[]).every(accepts);
}

function isBinary(value: unknown): boolean {
  if (!isPlainObject(value)) return false;
  const { method, slope, intercept, logOdds, scores, probabilities } = value;
  if (method === 'platt') return Number.isFinite(slope) && Number.isFinite(intercept) && typeof logOdds === 'boolean';
  return (
    method === 'isotonic' &&
    isList(scores, 1, (score: number, i) => Number.isFinite(score) && !(score <= (scores as number[])[i - 1])) &&
    isList(probabilities, 1, (share: number) => Number.isFinite(share) && share >= 0 && share <= 1) &&
    scores.length === probabilities.length
  );
}

function isCalibrator(value: unknown): boolean {
  if (!isPlainObject(value)) return false;
  const { method, columns, factors, positive } = value;
  if (method === 'perClass') return isList(columns, 2, isBinary);
  if (method !== 'prior') return isBinary(value);
  const sound = isList(factors, 2, (factor: number) => Number.isFinite(factor) && factor > 0);
  return sound && (positive === undefined || positive === 0 || positive === 1);
}

/** Refuses anything but a whole calibrator, such as one from a damaged file. */
export function checkCalibrator(value: unknown): asserts value is Calibrator {
  if (isCalibrator(value)) return;
  const makers = 'plattScaling, isotonicCalibration or priorCorrection';
  fail('INVALID_MODEL', `the calibrator must be an undamaged result of ${makers}, but got ${show(value)}.`);
}
