import { within } from '../core/errors.js';
import { type Given, readOptions } from '../core/options.js';
import type { LabelArray } from '../data/labels.js';
import type { Scores } from '../data/scores.js';
import { alignCosts, type Costs, costRows, readCosts } from '../weights/costs.js';
import { softmax } from './logistic.js';
import { type Loss, lossOptions, readLossInput, reduceLoss } from './loss.js';

/**
 * The cost of each prediction times its probability, summed, from logits. It is not convex, so Newton steps need
 * `minHessian`.
 *
 * @example
 * const { value, gradient, hessian } = expectedCostLoss(y, logits, [[0, 1], [20, 0]]);
 */
export function expectedCostLoss<Logits extends Scores>(
  y: LabelArray,
  logits: Logits,
  costs: Costs,
  options?: Given<typeof lossOptions>,
): Loss<Logits> {
  return within('expectedCostLoss', () => {
    const settings = readOptions(lossOptions, options);
    const table = readCosts(costs);
    const input = readLossInput(y, logits, { ...settings, classes: settings.classes ?? table.classes });
    const listed = table.classes ? settings.classes : input.labels.classes;
    const { data, start } = costRows(
      alignCosts(table, listed, input.logits.columns),
      input.labels,
      input.kept,
      y.length,
    );
    return reduceLoss(logits, input, settings, (rowLogits, row, gradient, hessian) => {
      const at = start(row);
      const shares = hessian;
      softmax(rowLogits, shares);
      let cost = 0;
      for (let k = 0; k < shares.length; k++) cost += shares[k] * data[at + k];
      for (let k = 0; k < shares.length; k++) {
        gradient[k] = shares[k] * (data[at + k] - cost);
        hessian[k] = gradient[k] * (1 - 2 * shares[k]);
      }
      return cost;
    });
  });
}
