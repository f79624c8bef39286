/**
 * npm run build && npx tsx examples/augment-images.ts [FOLDER]
 *
 * Trains one model on class-balanced batches of long-tailed Fashion-MNIST (100:1), with and without augmentation, for
 * the same number of steps, and compares their balanced accuracy on the test set.
 */
import * as tf from '@tensorflow/tfjs';
import { compose, horizontalFlip, imageLoader, randAugment, randomCrop, remix } from 'counterweight/image';
import { imageDataset } from 'counterweight/tfjs';
import { loadLongTailed } from './fashion-mnist.js';
import { trainAndScore } from './image-classifier.js';

const SEEDS = [1, 2, 3];

const AUGMENTATIONS = {
  none: undefined,
  'flip and crop': compose(horizontalFlip(), randomCrop({ padding: 1 })),
  randAugment: randAugment(),
  remix: remix(),
};

const { train, test } = loadLongTailed(process.argv[2]);

for (const [name, augment] of Object.entries(AUGMENTATIONS)) {
  const scores: number[] = [];
  for (const seed of SEEDS) {
    const loader = imageLoader({ ...train.x, labels: train.y }, { batchSize: 128, seed, augment });
    // This model takes gray levels up to 255, where the dataset gives them up to 1.
    const dataset = imageDataset(tf, loader).map(({ xs, ys }) => ({ xs: tf.mul(xs, 255), ys }));
    scores.push(await trainAndScore(dataset, test, { epochs: 5, seed }));
  }
  const mean = scores.reduce((a, b) => a + b) / scores.length;
  console.log(`${name}: ${scores.map((score) => score.toFixed(3)).join(', ')}; mean ${mean.toFixed(3)}`);
}
