import { within } from '../core/errors.js';
import { readOptions } from '../core/options.js';
import type { LabelArray } from '../data/labels.js';
import { rowsOf } from '../data/scores.js';
import type { ClassMatrix } from '../weights/costs.js';
import { checkMatrixSize } from '../weights/derive-costs.js';
import { type LabelMetricOptions, labelOptions, readPairs, withoutIgnored } from './tally.js';

/**
 * The rows, or their summed weights, for each true class (a row) and predicted class (a column).
 *
 * @example
 * confusionMatrix(['a', 'a', 'b'], ['a', 'b', 'b']); // { classes: ['a', 'b'], values: [[1, 1], [0, 1]] }
 */
export function confusionMatrix<Y extends LabelArray>(
  y: Y,
  predicted: LabelArray,
  options?: LabelMetricOptions,
): ClassMatrix<Y[number]> {
  return within('confusionMatrix', () => {
    const { classes, truth, guess, weights, ignored } = readPairs(y, predicted, readOptions(labelOptions, options));
    const size = classes.length;
    checkMatrixSize(size);
    const data = new Float64Array(size * size);
    for (let row = 0; row < truth.length; row++) data[truth[row] * size + guess[row]] += weights ? weights[row] : 1;
    const values = withoutIgnored(rowsOf({ data, rows: size, columns: size }), ignored);
    return { classes: withoutIgnored(classes, ignored), values: values.map((row) => withoutIgnored(row, ignored)) };
  });
}
