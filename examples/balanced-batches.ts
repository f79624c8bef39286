/**
 * npm run build && npx tsx examples/balanced-batches.ts [FOLDER]
 *
 * Trains one model on long-tailed Fashion-MNIST (100:1) from plainly shuffled and from class-balanced batches, for the
 * same number of steps, and compares their balanced accuracy on the test set.
 */
import * as tf from '@tensorflow/tfjs';
import { type Batches, classBalancedBatches, classCounts, weightedBatches } from 'counterweight';
import { balancedDataset } from 'counterweight/tfjs';
import { loadLongTailed } from './fashion-mnist.js';
import { trainAndScore } from './image-classifier.js';

const SEEDS = [1, 2, 3];
const batchSize = 128;
const epochs = 5;

const { train, test } = loadLongTailed(process.argv[2]);
console.log(`Training images in each class: ${[...classCounts(train.y).values()].join(', ')}`);

let gain = 0;
for (const seed of SEEDS) {
  const score = (batches: Batches) => trainAndScore(balancedDataset(tf, train, { batches }), test, { epochs, seed });
  const shuffled = await score(weightedBatches(train.y, { batchSize, seed, temperature: 1 }));
  const balanced = await score(classBalancedBatches(train.y, { batchSize, seed }));
  console.log(`Seed ${seed}: ${shuffled.toFixed(3)} shuffled, ${balanced.toFixed(3)} balanced`);
  gain += (balanced - shuffled) / SEEDS.length;
}
console.log(`Mean gain in balanced accuracy: ${gain.toFixed(3)}`);
