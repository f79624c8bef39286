import { bagged, outOfBagOption } from '../models/bagging.js';
import { defineLearner, learnerOption } from '../models/learner.js';
import { decisionTree } from '../models/trees/decision-tree.js';
import { balancedDraw, ratioOption } from './balanced-draw.js';
import { membersOption, trainMembers } from './members.js';

/**
 * Bagging on balanced bootstrap samples. Each class is drawn by itself, so that no member lacks a rare class, as it
 * may when a plain bootstrap sample is under-sampled afterward.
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
  train(dataset, { members: size, learner = decisionTree(), ratio, outOfBag }, run) {
    const draw = balancedDraw(dataset, ratio, 'all');
    const { predictor, members } = trainMembers(learner, dataset, draw, size, run);
    return { predictor, skewed: true, ...bagged(dataset, members, outOfBag, run) };
  },
});
