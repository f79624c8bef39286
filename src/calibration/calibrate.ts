import { count, fail, within } from '../core/errors.js';
import { countAtMost } from '../core/search-sorted.js';
import type { Matrix } from '../data/matrix.js';
import { FINITE, PROBABILITY, readScores, type Scores, type Shaped, shapeLike } from '../data/scores.js';
import { logOddsOf, sigmoid } from '../losses/logistic.js';
import { type BinaryCalibrator, type Calibrator, checkCalibrator } from './calibrator.js';

function calibrateOne(calibrator: BinaryCalibrator, score: number): number {
  if (calibrator.method === 'platt') {
    return sigmoid(calibrator.slope * (calibrator.logOdds ? logOddsOf(score) : score) + calibrator.intercept);
  }
  const { scores, probabilities } = calibrator;
  const next = countAtMost(scores, score);
  if (next === 0 || next === scores.length) return probabilities[Math.max(0, next - 1)];
  const along = (score - scores[next - 1]) / (scores[next] - scores[next - 1]);
  return probabilities[next - 1] + along * (probabilities[next] - probabilities[next - 1]);
}

/** Applies a checked calibrator to checked scores, which have as many columns as it expects. */
function applyCalibrator(calibrator: Calibrator, { data, rows, columns }: Matrix): Matrix<Float64Array> {
  const result = new Float64Array(data.length);
  if (calibrator.method === 'platt' || calibrator.method === 'isotonic') {
    for (let i = 0; i < data.length; i++) result[i] = calibrateOne(calibrator, data[i]);
  } else if (calibrator.method === 'prior' && columns === 1) {
    const { factors, positive = 1 } = calibrator;
    for (let row = 0; row < rows; row++) {
      const share = data[row] * factors[positive];
      result[row] = share / (share + (1 - data[row]) * factors[1 - positive]);
    }
  } else {
    for (let start = 0; start < data.length; start += columns) {
      let sum = 0;
      for (let k = 0; k < columns; k++) {
        const score = data[start + k];
        result[start + k] =
          calibrator.method === 'prior' ? score * calibrator.factors[k] : calibrateOne(calibrator.columns[k], score);
        sum += result[start + k];
      }
      for (let k = start; k < start + columns; k++) result[k] = sum > 0 ? result[k] / sum : 1 / columns;
    }
  }
  return { data: result, rows, columns };
}

function checkColumns(calibrator: Calibrator, columns: number): void {
  const { method } = calibrator;
  const expected =
    method === 'prior' ? calibrator.factors.length : method === 'perClass' ? calibrator.columns.length : 1;
  if (columns === expected) return;
  if (method === 'prior' && columns === 1 && expected === 2) {
    if (calibrator.positive !== undefined) return;
    fail('INVALID_DATA', 'one score a row needs its class. Give priorCorrection the option "positive".');
  }
  fail('INVALID_DATA', `scores has ${count(columns, 'column')}, but the calibrator was made for ${expected}.`);
}

function takesProbabilities(calibrator: Calibrator): boolean {
  if (calibrator.method === 'perClass') return calibrator.columns.some(takesProbabilities);
  return calibrator.method === 'prior' || (calibrator.method === 'platt' && calibrator.logOdds);
}

/**
 * Turns scores into probabilities, in the form that they came in.
 *
 * @example
 * calibrate(plattScaling(y, scores), [-1.2, 0.4]); // Float64Array [0.03, 0.41]
 */
export function calibrate<Given extends Scores>(calibrator: Calibrator, scores: Given): Shaped<Given> {
  return within('calibrate', () => {
    checkCalibrator(calibrator);
    const matrix = readScores(scores, 'scores', takesProbabilities(calibrator) ? PROBABILITY : FINITE);
    if (matrix.rows > 0) checkColumns(calibrator, matrix.columns);
    return shapeLike(scores, applyCalibrator(calibrator, matrix));
  });
}
