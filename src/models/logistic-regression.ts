import { defineLearner } from './learner.js';
import { fitLinear } from './linear/fit.js';
import { penaltiesOf, penaltyOptions } from './penalties.js';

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
  options: penaltyOptions,
  train: (dataset, settings, run) => ({
    ...fitLinear(dataset, 'log', penaltiesOf(dataset, settings), run),
    // Shifting the intercept would undo the weights only if the log odds were truly linear.
    skewed: settings.classWeights !== undefined,
  }),
});
