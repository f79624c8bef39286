import { defineLearner, learnerOption } from '../models/learner.js';
import { adaBoost } from '../models/trees/ada-boost.js';
import { withoutWeightless } from '../models/weighting.js';
import { balancedDraw, ratioOption } from './balanced-draw.js';
import { membersOption, trainMembers } from './members.js';

/**
 * EasyEnsemble (Liu, Wu and Zhou 2009). Each member learns from the whole smallest class and an equal draw, with
 * replacement, of each other class. The members' scores are averaged, and then calibrated on held-out rows.
 *
 * @example
 * easyEnsemble({ members: 20, learner: gradientBoosting() }).fit({ x, y }, { seed: 7 });
 */
export const easyEnsemble = /* @__PURE__ */ defineLearner({
  method: 'easyEnsemble',
  options: {
    members: membersOption,
    learner: /* @__PURE__ */ learnerOption('What each member is. By default, AdaBoost on 50 stumps.'),
    ratio: ratioOption,
  },
  train: (dataset, { members, learner = adaBoost(), ratio }, run) =>
    withoutWeightless(dataset, (rows) => ({
      predictor: trainMembers(learner, rows, balancedDraw(rows.labels, ratio, 'larger'), members, run).predictor,
      skewed: true,
    })),
});
