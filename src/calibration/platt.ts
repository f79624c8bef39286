import { within } from '../core/errors.js';
import { flag, type Given, readOptions } from '../core/options.js';
import type { LabelArray } from '../data/labels.js';
import { FINITE, PROBABILITY, type Scores } from '../data/scores.js';
import { logOddsOf } from '../losses/logistic.js';
import { type Binary, readScored, scoreOptions } from '../metrics/scored.js';
import type { PlattCalibrator } from './calibrator.js';
import { type Fitter, fitColumns } from './fit.js';

const options = {
  ...scoreOptions,
  logOdds: flag({ about: 'The scores are probabilities: fit the sigmoid to their log-odds.', default: false }),
};

const MOST_STEPS = 100;

/** Many rows are first fitted as this many bins a class, which leaves about one pass over the rows themselves. */
const BINS = 2048;

/** The mean loss at a slope and intercept, with Newton's step from there and the fall in loss that it promises. */
function assess({ codes, code, scores, weights }: Binary, targets: number[], total: number, line: number[]) {
  const [slope, intercept] = line;
  let loss = 0;
  let bySlope = 0;
  let byIntercept = 0;
  let slopeCurve = 0;
  let crossCurve = 0;
  let interceptCurve = 0;
  for (let row = 0; row < scores.length; row++) {
    const score = scores[row];
    const weight = (weights ? weights[row] : 1) / total;
    const target = targets[Number(codes[row] === code)];
    const logit = slope * score + intercept;
    const odds = Math.exp(-Math.abs(logit));
    const likelier = 1 / (1 + odds);
    const residual = weight * ((logit < 0 ? odds * likelier : likelier) - target);
    const curve = weight * odds * likelier * likelier;
    loss += weight * (Math.max(logit, 0) - target * logit + Math.log1p(odds));
    bySlope += residual * score;
    byIntercept += residual;
    slopeCurve += curve * score * score;
    crossCurve += curve * score;
    interceptCurve += curve;
  }
  // The ridge keeps the step finite where every score is the same.
  slopeCurve = slopeCurve * (1 + 1e-12) + 1e-100;
  const determinant = slopeCurve * interceptCurve - crossCurve * crossCurve;
  const step = [
    (crossCurve * byIntercept - interceptCurve * bySlope) / determinant,
    (crossCurve * bySlope - slopeCurve * byIntercept) / determinant,
  ];
  return { line, loss, step, promise: -(bySlope * step[0] + byIntercept * step[1]) };
}

/** Newton's method with backtracking. The last step is too short to need checking, and squares the error. */
function minimize(binary: Binary, targets: number[], total: number, start: number[]): number[] {
  let fit = assess(binary, targets, total, start);
  const along = (length: number) => fit.line.map((value, i) => value + length * fit.step[i]);
  for (let steps = 0, length = 1; steps < MOST_STEPS; steps++) {
    if (fit.promise < 1e-9 * fit.loss) return along(1);
    const next = assess(binary, targets, total, along(length));
    const better = next.loss < fit.loss - 1e-4 * length * fit.promise && Number.isFinite(next.promise);
    if (better) fit = next;
    length = better ? Math.min(1, 4 * length) : length / 2;
  }
  return fit.line;
}

/** Scores within ±2, as one row for each bin and class, at its mean score. */
function binned({ codes, code, scores, weights }: Binary): Binary {
  const sums = new Float64Array(2 * BINS + 2);
  const sizes = new Float64Array(sums.length);
  for (let row = 0; row < scores.length; row++) {
    const bin = 2 * Math.round((scores[row] + 2) * (BINS / 4)) + Number(codes[row] === code);
    const weight = weights ? weights[row] : 1;
    sums[bin] += weight * scores[row];
    sizes[bin] += weight;
  }
  const means = sums.map((sum, bin) => sum && sum / sizes[bin]);
  return {
    codes: Int32Array.from(sums, (_, bin) => bin & 1),
    code: 1,
    positives: BINS + 1,
    scores: means,
    weights: sizes,
  };
}

/** Shifts the scores to one of their own and scales them into ±2, so that no offset or unit upsets the steps. */
function standardize(raw: Float64Array) {
  const center = raw[raw.length >> 1];
  let scale = 0;
  for (let row = 0; row < raw.length; row++) scale = Math.max(scale, Math.abs(raw[row] / 2 - center / 2));
  scale ||= 1;
  const scores = new Float64Array(raw.length);
  for (let row = 0; row < raw.length; row++) scores[row] = (raw[row] - center) / scale;
  return { scores, center, scale };
}

function fitSigmoid(binary: Binary, positives: number, negatives: number, logOdds: boolean): PlattCalibrator {
  const { scores, center, scale } = standardize(logOdds ? binary.scores.map(logOddsOf) : binary.scores);
  const scaled = { ...binary, scores };
  const targets = [1 / (negatives + 2), (positives + 1) / (positives + 2)];
  let line = [0, Math.log((positives + 1) / (negatives + 1))];
  for (const rows of scores.length > 4 * BINS ? [binned(scaled), scaled] : [scaled]) {
    line = minimize(rows, targets, positives + negatives, line);
  }
  const slope = line[0] / scale;
  return { method: 'platt', slope, intercept: line[1] - slope * center, logOdds };
}

/**
 * Fits a sigmoid from scores to probabilities, with Platt's (1999) softened targets, by Newton's method with
 * backtracking. Fit it on held-out rows with the true class shares. It needs few rows.
 *
 * @example
 * const calibrator = plattScaling(heldOutLabels, heldOutScores);
 * calibrate(calibrator, newScores);
 */
export const plattScaling = ((y: LabelArray, scores: Scores, given?: unknown) =>
  within('plattScaling', () => {
    const settings = readOptions(options, given);
    const scored = readScored(y, scores, settings, settings.logOdds ? PROBABILITY : FINITE);
    return fitColumns(scored, settings.positive, (...sides) => fitSigmoid(...sides, settings.logOdds));
  })) as Fitter<PlattCalibrator, Given<typeof options>>;
