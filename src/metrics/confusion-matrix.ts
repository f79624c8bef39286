import { countKeys } from '../core/buckets.js';
import { within } from '../core/errors.js';
import { readOptions } from '../core/options.js';
import type { LabelArray } from '../data/labels.js';
import { rowsOf } from '../data/scores.js';
import type { ClassMatrix } from '../weights/costs.js';
import { checkMatrixSize } from '../weights/derive-costs.js';
import { type LabelMetricOptions, labelOptions, type Pairs, readPairs, withoutIgnored } from './tally.js';

/** With this many classes, a pair of them is a key of 16 bits. */
const MOST_KEYED = 256;

const BLOCK_ROWS = 4096;

function countPairs({ classes: { length: size }, truth, guess }: Pairs): number[][] {
  const data = new Int32Array(size * size);
  const keys = new Uint16Array(Math.min(truth.length, BLOCK_ROWS));
  for (let first = 0; first < truth.length; first += BLOCK_ROWS) {
    const length = Math.min(BLOCK_ROWS, truth.length - first);
    for (let i = 0; i < length; i++) keys[i] = truth[first + i] * size + guess[first + i];
    countKeys(keys, length, data);
  }
  return rowsOf({ data, rows: size, columns: size });
}

function weighPairs({ classes, truth, guess, weights }: Pairs): number[][] {
  const values = classes.map(() => new Array<number>(classes.length).fill(0));
  for (let row = 0; row < truth.length; row++) values[truth[row]][guess[row]] += weights ? weights[row] : 1;
  return values;
}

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
    const pairs = readPairs(y, predicted, readOptions(labelOptions, options));
    const { classes, weights, ignored } = pairs;
    checkMatrixSize(classes.length);
    const values = weights === undefined && classes.length <= MOST_KEYED ? countPairs(pairs) : weighPairs(pairs);
    if (ignored < 0) return { classes, values };
    return {
      classes: withoutIgnored(classes, ignored),
      values: withoutIgnored(values, ignored).map((row) => withoutIgnored(row, ignored)),
    };
  });
}
