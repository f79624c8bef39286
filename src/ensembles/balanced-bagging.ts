import { labelsFromCodes } from '../data/labels.js';
import { pick } from '../data/per-row.js';
import { bagged, bootstrap, type Draw, outOfBagOption } from '../models/bagging.js';
import { defineLearner, learnerOption } from '../models/learner.js';
import { decisionTree } from '../models/trees/decision-tree.js';
import { withoutWeightless } from '../models/weighting.js';
import { balancedDraw, ratioOption } from './balanced-draw.js';
import { membersOption, trainMembers } from './members.js';

/**
 * Bagging in which each member's bootstrap sample is then under-sampled, as in imbalanced-learn.
 *
 * @example
 * balancedBagging({ members: 30, learner: logisticRegression() }).fit({ x, y }, { seed: 7 });
 */
export const balancedBagging = /* @__PURE__ */ defineLearner({
  method: 'balancedBagging',
  options: {
    members: membersOption,
    learner: /* @__PURE__ */ learnerOption('What each member is. By default, a decision tree.'),
    ratio: ratioOption,
    outOfBag: outOfBagOption,
  },
  validationShare: ({ learner }) => learner?.validationShare,
  train: (dataset, { members: size, learner = decisionTree(), ratio, outOfBag }, run) =>
    withoutWeightless(dataset, (rows) => {
      const { classes, codes } = rows.labels;
      const resample = bootstrap(rows);
      const draw: Draw = (random) => {
        const sample = resample(random);
        return pick(sample, balancedDraw(labelsFromCodes(classes, pick(codes, sample)), ratio, 'none')(random));
      };
      const { predictor, members } = trainMembers(learner, rows, draw, size, run);
      return { predictor, skewed: true, ...bagged(rows, members, outOfBag, run) };
    }),
});
