import { defineLearner } from '../models/learner.js';
import { forestOptions, trainForest } from '../models/trees/forest.js';
import { checkWeighting } from '../models/weighting.js';
import { balancedDraw, ratioOption } from './balanced-draw.js';

/**
 * A balanced random forest (Chen, Liaw and Breiman 2004). Each tree learns from a bootstrap sample of the smallest
 * class and an equal draw, with replacement, of each other class. Its votes are calibrated out of bag.
 *
 * @example
 * balancedForest({ trees: 200, outOfBag: true }).fit({ x, y }, { seed: 7 });
 */
export const balancedForest = /* @__PURE__ */ defineLearner({
  method: 'balancedForest',
  options: /* @__PURE__ */ forestOptions({ ratio: ratioOption }),
  check: checkWeighting,
  train: (dataset, settings, run) => ({
    ...trainForest(dataset, settings, ({ labels }) => balancedDraw(labels, settings.ratio, 'all'), run),
    skewed: true,
  }),
});
