import { fail, within } from '../core/errors.js';
import { type Given, readOptions, real } from '../core/options.js';
import type { LabelArray } from '../data/labels.js';
import type { Scores } from '../data/scores.js';
import { softmax } from './logistic.js';
import { type Loss, type LossInput, lossOptions, type RowLoss, readLossInput, reduceLoss } from './loss.js';

export const focusOptions = {
  gamma: real({ about: 'How strongly to discount easy rows. At 0, cross-entropy.', default: 2, min: 0, max: 100 }),
  alpha: real({ about: 'For one logit a row: scales positives by α, and negatives by 1 − α.', min: 0, max: 1 }),
};

export function checkAlpha(alpha: number | undefined, columns: number): void {
  if (alpha === undefined || columns === 1) return;
  fail('INVALID_OPTION', 'option "alpha" suits one logit a row. With a logit for each class, use "classWeights".');
}

/**
 * The loss depends on the logits only through the true class's log-odds against the rest. Differentiating by that
 * first divides by nothing, so every term stays finite however sure the model is.
 */
export function focalRows(
  { labels: { codes }, positive }: Omit<LossInput, 'logits'>,
  gamma: number,
  alpha?: number,
): RowLoss {
  return (logits, row, gradient, hessian) => {
    const code = codes[row];
    const rivals = gradient;
    const margin = logits[code] - softmax(logits, rivals, code);
    const odds = Math.exp(-Math.abs(margin));
    const right = (margin < 0 ? odds : 1) / (1 + odds);
    const wrong = (margin < 0 ? 1 : odds) / (1 + odds);
    const logRight = Math.min(margin, 0) - Math.log1p(odds);
    const balance = alpha === undefined ? 1 : code === positive ? alpha : 1 - alpha;
    const focus = balance * (gamma === 0 ? 1 : wrong ** gamma);
    const slope = focus * (gamma * right * logRight - wrong);
    const curve = focus * right * (gamma * logRight * (wrong - gamma * right) + wrong * (2 * gamma + 1));
    for (let k = 0; k < logits.length; k++) {
      const share = rivals[k];
      gradient[k] = k === code ? slope : -slope * share;
      hessian[k] = k === code ? curve : share * (curve * share - slope * (1 - share));
    }
    return -focus * logRight;
  };
}

/**
 * Cross-entropy from logits: one a row for two classes, or one for each class. As in PyTorch, the mean divides by the
 * summed weights.
 *
 * @example
 * const { value, gradient, hessian } = weightedCrossEntropy(y, logits, { classWeights: classWeights(allLabels) });
 */
export function weightedCrossEntropy<Logits extends Scores>(
  y: LabelArray,
  logits: Logits,
  options?: Given<typeof lossOptions>,
): Loss<Logits> {
  return within('weightedCrossEntropy', () => {
    const settings = readOptions(lossOptions, options);
    const input = readLossInput(y, logits, settings);
    return reduceLoss(logits, input, settings, focalRows(input, 0));
  });
}

const focalOptions = { ...focusOptions, ...lossOptions };

/**
 * Focal loss, −α (1 − p)^γ ln p, where p is the true class's probability (Lin et al. 2017). Its second derivative is
 * negative on badly missed rows, so Newton steps need `minHessian`.
 *
 * @example
 * const { value, gradient, hessian } = focalLoss(y, logits, { gamma: 2, alpha: 0.25 });
 */
export function focalLoss<Logits extends Scores>(
  y: LabelArray,
  logits: Logits,
  options?: Given<typeof focalOptions>,
): Loss<Logits> {
  return within('focalLoss', () => {
    const settings = readOptions(focalOptions, options);
    const input = readLossInput(y, logits, settings);
    checkAlpha(settings.alpha, input.logits.columns);
    return reduceLoss(logits, input, settings, focalRows(input, settings.gamma, settings.alpha));
  });
}
