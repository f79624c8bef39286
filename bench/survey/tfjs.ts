/** TensorFlow.js runs on its WASM backend. A dataset is read for one epoch, and a loss gives its gradient. */
import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import { imageLoader } from 'counterweight/image';
import * as adapter from 'counterweight/tfjs';
import type { Subject } from '../surveyor/subject.js';
import { imagesOf } from './images.js';

function subject(name: string, more: Partial<Subject>, prepare: Subject['prepare']): Subject {
  return {
    name,
    usual: 2000,
    kinds: ['plain', 'wide', '1000-classes'],
    forms: ['matrix'],
    backends: ['native'],
    ...more,
    async prepare(...given) {
      await tf.setBackend('wasm');
      return prepare(...given);
    },
  };
}

const readAll = (dataset: tf.data.Dataset<tf.TensorContainer>) => dataset.forEachAsync(tf.dispose);

function loss(name: string, make: (classes: number) => adapter.LossFunction): Subject {
  return subject(`${name} of tensors`, { usual: 300, kinds: ['plain', '1000-classes'] }, (_, _run, { y }) => {
    const classes = 1 + y.reduce((a, b) => Math.max(a, b));
    const targets = tf.oneHot(tf.tensor1d(y, 'int32'), classes);
    const logits = tf.randomNormal([y.length, classes], 0, 1, 'float32', 1);
    const made = make(classes);
    const gradient = tf.grad((scores) => tf.mean(made(targets, scores)));
    return () => gradient(logits).dispose();
  });
}

const costsOf = (classes: number) =>
  Array.from({ length: classes }, (_, row) => Array.from({ length: classes }, (_, column) => Math.abs(row - column)));

export default [
  subject('balancedDataset', { forms: ['matrix', 'float32', 'arrays'] }, (data, { seed }) => {
    const { x, y } = data as Parameters<typeof adapter.balancedDataset>[1];
    return () => readAll(adapter.balancedDataset(tf, { x, y }, { seed }));
  }),
  subject('epochDataset', {}, (_, _run, { x, y }) => {
    const batch = { xs: { data: x.data, shape: [x.rows, x.columns] }, ys: { data: y, shape: [x.rows, 1] } };
    return () => readAll(adapter.epochDataset(tf, () => [batch]));
  }),
  subject('imageDataset', { usual: 250, kinds: ['plain'], forms: ['matrix', 'float32'] }, (_, { seed }, sample) => {
    const loader = imageLoader(imagesOf(sample), { seed });
    return () => readAll(adapter.imageDataset(tf, loader));
  }),
  subject(
    'classWeight for fit',
    { kinds: ['plain', '1000-classes'] },
    (_, _run, { y }) =>
      () =>
        adapter.classWeight(y),
  ),
  loss('weightedCrossEntropy', () => adapter.weightedCrossEntropy(tf, { classWeights: { 1: 5 } })),
  loss('focalLoss', () => adapter.focalLoss(tf)),
  loss('expectedCostLoss', (classes) => adapter.expectedCostLoss(tf, costsOf(classes))),
  subject(
    'ganOversample, 5 steps',
    { usual: 1000, kinds: ['plain', 'wide', 'categorical', '1000-classes'], forms: ['matrix', 'records'] },
    (data, run) => () => adapter.ganOversample(tf, { steps: 5 }).resample(data, run),
  ),
] satisfies Subject[];
