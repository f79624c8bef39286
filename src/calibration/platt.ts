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

/** The mean loss at a slope and intercept, with Newton's step from there and the fall in loss that it promises. */
function assess({ codes, code, scores, weights }: Binary, targets: number[], total: number, line: number[]) {
  const [slope, intercept] = line;
  let [loss, bySlope, byIntercept, slopeCurve, crossCurve, interceptCurve] = [0, 0, 0, 0, 0, 0];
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

function fitSigmoid(binary: Binary, positives: number, negatives: number, logOdds: boolean): PlattCalibrator {
  const raw = logOdds ? binary.scores.map(logOddsOf) : binary.scores;
  // Shifted to one of their own and scaled into ±2, so that neither an offset nor a unit upsets the steps.
  const center = raw[raw.length >> 1];
  const scale = raw.reduce((most, score) => Math.max(most, Math.abs(score / 2 - center / 2)), 0) || 1;
  const scaled = { ...binary, scores: raw.map((score) => (score - center) / scale) };
  const targets = [1 / (negatives + 2), (positives + 1) / (positives + 2)];
  const at = (line: number[]) => assess(scaled, targets, positives + negatives, line);
  let fit = at([0, Math.log((positives + 1) / (negatives + 1))]);
  for (let steps = 0, length = 1; steps < MOST_STEPS && fit.promise > 1e-13 * fit.loss; steps++) {
    const next = at(fit.line.map((value, i) => value + length * fit.step[i]));
    const better = next.loss < fit.loss - 1e-4 * length * fit.promise && Number.isFinite(next.promise);
    if (better) fit = next;
    length = better ? Math.min(1, 4 * length) : length / 2;
  }
  const slope = fit.line[0] / scale;
  return { method: 'platt', slope, intercept: fit.line[1] - slope * center, logOdds };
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
