import { fail } from '../core/errors.js';
import { integer, type Settings, structured } from '../core/options.js';
import type { LabelArray } from '../data/labels.js';
import { type Batches, batchOptions } from './batches.js';
import { classBalancedBatches } from './class-balanced.js';

/** For whatever feeds a model: class-balanced batches by default, or the caller's own. */
export const batchChoiceOptions = {
  batchSize: integer({ about: 'The rows in a class-balanced batch. By default, 32.', min: 1 }),
  seed: batchOptions.seed,
  batches: structured<Batches | undefined>({
    about: 'Other batches over the same labels, in place of "batchSize" and "seed".',
    expected: 'the result of labelShuffling(y, …) or another batch method',
    accepts: (value) => typeof Object(value).epoch === 'function',
  }),
};

export function chooseBatches(
  y: LabelArray,
  { batches, batchSize, seed }: Settings<typeof batchChoiceOptions>,
): Batches {
  if (batches === undefined) return classBalancedBatches(y, { batchSize: batchSize ?? 32, seed });
  if ((batchSize ?? seed) !== undefined) {
    fail('INVALID_OPTION', 'option "batches" has its own "batchSize" and "seed". Leave these out.');
  }
  if (batches.rows !== y.length) {
    fail('INVALID_OPTION', `"batches" was made for ${batches.rows} labels, but y has ${y.length}.`);
  }
  return batches;
}
