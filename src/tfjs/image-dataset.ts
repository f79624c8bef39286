import { shardOptions } from '../batches/batches.js';
import { fail, show, within } from '../core/errors.js';
import { type Given, readOptions } from '../core/options.js';
import { holdsIntegers } from '../data/matrix.js';
import type { Pixels } from '../image/batch.js';
import type { ImageLoader } from '../image/loader.js';
import { epochDataset, epochOptions, type TrainingDataset } from './epoch-dataset.js';
import { checkTf, type Tf } from './tf.js';

const options = { ...shardOptions, ...epochOptions };

function unitFloats(data: Pixels): Pixels {
  if (!holdsIntegers(data)) return data;
  const floats = new Float32Array(data.length);
  for (let at = 0; at < data.length; at++) floats[at] = data[at] / 255;
  return floats;
}

/**
 * A loader's batches as a dataset, with a new epoch on each pass. Bytes are divided by 255, so give the trained model
 * floats from 0 to 1. The targets have a column for each of `loader.classes`.
 *
 * @example
 * await model.fitDataset(imageDataset(tf, imageLoader(images, { augment: randAugment() })), { epochs: 10 });
 */
export function imageDataset(tf: Tf, loader: ImageLoader, given?: Given<typeof options>): TrainingDataset {
  return within('imageDataset', () => {
    checkTf(tf);
    if (!Array.isArray(Object(loader).strengths)) {
      fail('INVALID_OPTION', `the second argument must be the result of imageLoader(…), but got ${show(loader)}.`);
    }
    const { initialEpoch, ...shard } = readOptions(options, given);
    // Refuses a bad shard now, and not in the middle of `fitDataset`.
    loader.epoch(initialEpoch, shard);
    function* batchesOf(epoch: number) {
      for (const { data, shape, labels } of loader.epoch(epoch, shard)) {
        yield { xs: { data: unitFloats(data), shape }, ys: { data: labels, shape: [shape[0], loader.classes.length] } };
      }
    }
    return epochDataset(tf, batchesOf, { initialEpoch });
  });
}
