import { bagged } from '../models/bagging.js';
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
  validationShare: ({ learner }) => learner?.validationShare,
  train: (dataset, { members: size, learner = adaBoost(), ratio }, run) =>
    withoutWeightless(dataset, (rows) => {
      const { predictor, members } = trainMembers(learner, rows, balancedDraw(rows.labels, ratio, 'larger'), size, run);
      // Among many classes, a calibration also reorders rows. Fitted to other draws than the model's own, it does so badly.
      return { predictor, skewed: true, ...(rows.labels.classes.length > 2 && bagged(rows, members, false, run)) };
    }),
});
