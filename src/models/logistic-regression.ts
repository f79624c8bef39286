import { defineLearner } from './learner.js';
import { fitLinear } from './linear/fit.js';
import { penaltyOption } from './penalty.js';
import { checkWeighting, trainWeighted, weightingOptions } from './weighting.js';

/**
 * Logistic regression with an L2 penalty, multinomial for more than two classes.
 *
 * It standardizes numbers, gives each category a weight of its own, and reads a missing number as its column's mean.
 *
 * @example
 * logisticRegression({ classWeights: 'balanced' }).fit({ x: records, y: 'churned' });
 */
export const logisticRegression = /* @__PURE__ */ defineLearner({
  method: 'logisticRegression',
  options: { c: penaltyOption, ...weightingOptions },
  check: checkWeighting,
  train: (dataset, settings, run) =>
    trainWeighted(dataset, settings, (rows) => fitLinear(rows, 'log', settings.c, run)),
});
