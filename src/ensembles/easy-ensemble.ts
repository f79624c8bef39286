import { bagged } from '../models/bagging.js';
import { defineLearner, learnerOption, type Trained } from '../models/learner.js';
import { adaBoost } from '../models/trees/ada-boost.js';
import { withoutWeightless } from '../models/weighting.js';
import { balancedDraw, ratioOption } from './balanced-draw.js';
import { membersOption, trainMembers } from './members.js';

/** On classes of this many rows, boosted stumps vary so little that a few members calibrate as well as all would. */
const STEADY_ROWS = 1000;
const STEADY_MEMBERS = 5;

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
  train: (dataset, { members: size, learner, ratio }, run): Trained =>
    withoutWeightless(dataset, (rows) => {
      const { labels } = rows;
      const draw = balancedDraw(labels, ratio, 'larger');
      const { predictor, members } = trainMembers(learner ?? adaBoost(), rows, draw, size, run);
      // Among many classes, a calibration also reorders rows. Fitted to other draws than the model's own, it does so badly.
      if (labels.classes.length > 2) return { predictor, skewed: true, ...bagged(rows, members, false, run) };
      const steady = learner === undefined && size > STEADY_MEMBERS && Math.min(...labels.counts) >= STEADY_ROWS;
      return {
        predictor,
        skewed: true,
        ...(steady && { understudy: easyEnsemble({ members: STEADY_MEMBERS, ratio }) }),
      };
    }),
});
