import { fail } from '../../core/errors.js';
import { countOutputs, showClasses } from '../../data/labels.js';
import { sumOf } from '../../data/scores.js';
import { focalRows } from '../../losses/focal.js';
import type { RowLoss } from '../../losses/loss.js';
import { deriveLogistic } from '../../trees/logistic.js';
import { weightedQuantile } from '../../trees/quantile.js';
import type { Weighted } from '../weighting.js';

export const CLASS_LOSSES = ['log', 'exponential', 'focal'] as const;
export const REGRESSION_LOSSES = ['squared', 'absolute', 'huber', 'quantile'] as const;

export interface LossSettings {
  readonly loss: (typeof CLASS_LOSSES)[number] | (typeof REGRESSION_LOSSES)[number];
  readonly gamma?: number;
  readonly quantile?: number;
}

/** A loss on one set of rows. Their `scores` are row after row, and the derivatives output after output. */
export interface Objective {
  /** The best scores without any tree, one for each output. */
  base(): number[];
  /** Writes the weighted derivatives. */
  derive(scores: Float64Array, gradients: Float64Array, hessians: Float64Array): void;
  loss(scores: Float64Array): number;
  /** The best step for a leaf with these residuals, where that is no Newton step. It may reorder both arrays. */
  step?(residuals: Float64Array, weights: Float64Array): number;
}

/** Keeps the logit of a class without rows finite. */
const LEAST_SHARE = 1e-15;

/** Focal loss curves downward on badly missed rows. A hessian of at least this much of the gradient bounds the step. */
const FOCAL_FLOOR = 0.1;

/** exp(−margin / 2), so that the scores are logits, as with log loss. */
function exponentialRows(codes: Int32Array): RowLoss {
  return (logits, row, gradient, hessian) => {
    const sign = 2 * codes[row] - 1;
    const loss = Math.exp(Math.min(200, (-sign * logits[1]) / 2));
    gradient[1] = (-sign * loss) / 2;
    hessian[1] = loss / 4;
    return loss;
  };
}

function classObjective({ labels, weights }: Weighted, { loss, gamma = 2 }: LossSettings): Objective {
  const { codes } = labels;
  const classes = labels.classes.length;
  const outputs = countOutputs(classes);
  if (loss === 'exponential' && classes > 2) {
    fail(
      'INVALID_LABELS',
      `exponential loss suits two classes, but there are ${showClasses(labels.classes)}. Use "log".`,
    );
  }
  const rowLoss =
    loss === 'exponential' ? exponentialRows(codes) : focalRows({ labels, positive: 1 }, loss === 'focal' ? gamma : 0);
  const floor = loss === 'focal' ? FOCAL_FLOOR : 0;
  // A softmax has one logit too many, for which Friedman (2001) shortens the steps by this much.
  const stiffness = outputs === 1 ? 1 : classes / (classes - 1);
  const [logits, slopes, curves] = [0, 1, 2].map(() => new Float64Array(classes));
  const first = classes - outputs;
  const visit = (scores: Float64Array, gradients?: Float64Array, hessians?: Float64Array) => {
    let total = 0;
    for (let row = 0; row < codes.length; row++) {
      for (let output = 0; output < outputs; output++) logits[first + output] = scores[row * outputs + output];
      total += weights[row] * rowLoss(logits, row, slopes, curves);
      if (gradients === undefined || hessians === undefined) continue;
      for (let code = first, at = row; code < classes; code++, at += codes.length) {
        gradients[at] = weights[row] * slopes[code];
        hessians[at] = weights[row] * stiffness * Math.max(curves[code], floor * Math.abs(slopes[code]));
      }
    }
    return total;
  };
  return {
    base() {
      const shares = new Array<number>(classes).fill(LEAST_SHARE);
      for (let row = 0; row < codes.length; row++) shares[codes[row]] += weights[row] / codes.length;
      return outputs === 1 ? [Math.log(shares[1] / shares[0])] : shares.map(Math.log);
    },
    // The default case gets a loop of its own, which is several times faster.
    derive: loss === 'log' && outputs === 1 ? (...arrays) => deriveLogistic(codes, weights, ...arrays) : visit,
    loss: visit,
  };
}

function weightedMean(values: Float64Array, weights: Float64Array): number {
  return values.reduce((sum, value, at) => sum + value * weights[at], 0) / sumOf(weights);
}

/** Friedman (2001): trees are fitted to the gradients alone, and then each leaf gets the best step for its rows. */
function regressionObjective({ y, weights }: Weighted, { loss, quantile = 0.9 }: LossSettings): Objective {
  const targets = y as Float64Array;
  const share = loss === 'quantile' ? quantile : 0.5;
  const pinball = loss === 'quantile' || loss === 'absolute';
  // Where Huber's loss turns from squared to absolute.
  let bend = Infinity;
  const clip = (residual: number) => Math.max(-bend, Math.min(bend, residual));
  const pull = (residual: number) => (pinball ? (residual === 0 ? 0 : share - +(residual < 0)) : clip(residual));
  const bendAt = (scores: Float64Array) =>
    weightedQuantile(
      targets.map((target, row) => Math.abs(target - scores[row])),
      weights.slice(),
      quantile,
    ) || Infinity;
  const step = (residuals: Float64Array, ownWeights: Float64Array) => {
    const center = weightedQuantile(residuals, ownWeights, share);
    return pinball
      ? center
      : center +
          weightedMean(
            residuals.map((residual) => clip(residual - center)),
            ownWeights,
          );
  };
  return {
    base: () => [
      loss === 'squared' ? weightedMean(targets, weights) : weightedQuantile(targets.slice(), weights.slice(), share),
    ],
    derive(scores, gradients, hessians) {
      if (loss === 'huber') bend = bendAt(scores);
      for (let row = 0; row < targets.length; row++) gradients[row] = -weights[row] * pull(targets[row] - scores[row]);
      hessians.set(weights);
    },
    loss(scores) {
      // Losses are compared between rounds, so here the bend stays where it was first.
      if (loss === 'huber' && bend === Infinity) bend = bendAt(scores);
      let total = 0;
      for (let row = 0; row < targets.length; row++) {
        const residual = targets[row] - scores[row];
        total += weights[row] * pull(residual) * (pinball ? residual : residual - clip(residual) / 2);
      }
      return total;
    },
    step: loss === 'squared' ? undefined : step,
  };
}

export function isRegression({ loss }: LossSettings): boolean {
  return (REGRESSION_LOSSES as readonly string[]).includes(loss);
}

export function objectiveOf(rows: Weighted, settings: LossSettings): Objective {
  return (isRegression(settings) ? regressionObjective : classObjective)(rows, settings);
}
