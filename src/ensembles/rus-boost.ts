import { defineLearner } from '../models/learner.js';
import { adaBoostOptions, trainAdaBoost } from '../models/trees/ada-boost.js';
import { checkWeighting } from '../models/weighting.js';
import { balancedDraw, ratioOption } from './balanced-draw.js';

/**
 * RUSBoost (Seiffert et al. 2010): AdaBoost in which each round's tree learns from a fresh under-sample, and is judged
 * on every row. Unlike in the paper, a row counts in that error by its chance of being drawn, which keeps the rounds
 * from stalling. A round no better than chance is drawn again.
 *
 * @example
 * rusBoost({ rounds: 100, learningRate: 0.5 }).fit({ x, y }, { seed: 7 });
 */
export const rusBoost = /* @__PURE__ */ defineLearner({
  method: 'rusBoost',
  options: /* @__PURE__ */ adaBoostOptions({ ratio: ratioOption }),
  check: checkWeighting,
  train: (dataset, settings, run) =>
    trainAdaBoost(dataset, settings, run, ({ labels }) => balancedDraw(labels, settings.ratio, 'none')),
});
