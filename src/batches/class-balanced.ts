import { count, fail } from '../core/errors.js';
import { integer } from '../core/options.js';
import { batchesPerEpochOption, defineBatches } from './batches.js';
import { evenBatches } from './schedules.js';

const options = {
  classesPerBatch: integer({ about: 'How many classes share a batch. By default, as many as fit.', min: 1 }),
  batchesPerEpoch: batchesPerEpochOption,
};

/**
 * Class-aware sampling (Shen, Lin and Huang 2016): each batch takes classes from a shuffled list, then rows from each
 * one's own shuffled list. Rare rows repeat; a class repeats none until it has used all.
 *
 * @example
 * for (const rows of classBalancedBatches(y, { batchSize: 64, seed: 7 }).epoch(0)) train(rows);
 */
export const classBalancedBatches = /* @__PURE__ */ defineBatches(
  'classBalancedBatches',
  options,
  ({ classes, codes }, { batchSize, classesPerBatch, batchesPerEpoch = Math.ceil(codes.length / batchSize) }) => {
    if (classesPerBatch !== undefined && classesPerBatch > Math.min(classes.length, batchSize)) {
      const limits = `y has ${count(classes.length, 'class', 'classes')} and a batch has ${count(batchSize, 'row')}`;
      fail('INVALID_OPTION', `"classesPerBatch" is ${classesPerBatch}, but ${limits}.`);
    }
    return evenBatches(batchesPerEpoch * batchSize, classes.length, classesPerBatch);
  },
);
