import { within } from '../core/errors.js';
import { type Given, readOptions } from '../core/options.js';
import { classesOfColumns } from '../data/classes.js';
import type { LabelArray } from '../data/labels.js';
import type { Scores } from '../data/scores.js';
import { type Costs, costRows, readCosts } from '../weights/costs.js';
import { softmax } from './logistic.js';
import { type Loss, lossOptions, readLossInput, reduceLoss } from './loss.js';

/**
 * The cost of each prediction times its probability, summed, from logits. It is not convex, so Newton steps need
 * `minHessian`. The logits' columns are in the order of the costs'.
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
    const input = readLossInput(y, logits, table.classes ?? settings.classes, settings.positive);
    const classes = classesOfColumns([], table.table.columns, input.labels.classes, 'costs');
    const { data, start } = costRows({ ...table, classes }, input.labels);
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
