import type { data, Tensor } from '@tensorflow/tfjs';
import { fail, show, within } from '../core/errors.js';
import { type Given, integer, readOptions } from '../core/options.js';
import type { NumericArray } from '../data/matrix.js';
import { checkTf, type Tf } from './tf.js';

/** Numbers with a shape whose first axis is the rows, such as images: `[n, height, width, channels]`. */
export interface ShapedArray {
  readonly data: NumericArray;
  readonly shape: readonly number[];
}

/** What `model.fitDataset` takes. */
export type TrainingDataset = data.Dataset<{ xs: Tensor; ys: Tensor }>;

export const epochOptions = {
  initialEpoch: integer({ about: 'The number of the first epoch, to resume training.', default: 0, min: 0 }),
};

/**
 * A dataset that asks `batchesOf` for the next epoch on each pass over it, and makes float32 tensors of the batches.
 *
 * @example
 * const dataset = epochDataset(tf, function* (epoch) {
 *   for (const rows of batches.epoch(epoch)) yield { xs: loadImages(rows), ys: loadLabels(rows) };
 * });
 */
export function epochDataset(
  tf: Tf,
  batchesOf: (epoch: number) => Iterable<{ readonly xs: ShapedArray; readonly ys: ShapedArray }>,
  options?: Given<typeof epochOptions>,
): TrainingDataset {
  return within('epochDataset', () => {
    checkTf(tf);
    if (typeof batchesOf !== 'function') {
      fail('INVALID_OPTION', `the second argument must be a function of the epoch, but got ${show(batchesOf)}.`);
    }
    let epoch = readOptions(epochOptions, options).initialEpoch;
    // Always a copy: a tensor may keep the array that it is given, and the caller may reuse it.
    const tensorOf = ({ data, shape }: ShapedArray) => tf.tensor(new Float32Array(data), [...shape]);
    return tf.data.generator(function* () {
      for (const { xs, ys } of batchesOf(epoch++)) yield { xs: tensorOf(xs), ys: tensorOf(ys) };
    });
  });
}
