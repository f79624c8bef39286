import * as tf from '@tensorflow/tfjs';
import { beforeAll, describe, expect, test } from 'vitest';
import * as core from '../../src/index.js';
import {
  balancedDataset,
  classWeight,
  epochDataset,
  expectedCostLoss,
  focalLoss,
  weightedCrossEntropy,
} from '../../src/tfjs/index.js';
import { drawsFrom } from '../support/shapes.js';

beforeAll(async () => {
  tf.enableProdMode();
  await tf.setBackend('cpu');
});

/** Two overlapping clouds, at 19:1. */
function clouds(rows, seed) {
  const { normal } = drawsFrom(seed);
  const y = Array.from({ length: rows }, (_, row) => (row % 20 === 0 ? 'fraud' : 'ok'));
  return { x: y.map((label) => [normal() + (label === 'fraud' ? 1.5 : 0), normal()]), y };
}

const train = clouds(600, 1);
const heldOut = clouds(2000, 2);
const oneHot = () => tf.tensor(train.y.map((label) => (label === 'fraud' ? [1, 0] : [0, 1])));

function modelOf(units, loss, activation?) {
  const model = tf.sequential({
    layers: [tf.layers.dense({ inputShape: [2], units, activation, kernelInitializer: 'zeros' })],
  });
  model.compile({ optimizer: tf.train.adam(0.1), loss });
  return model;
}

function scoreOf(model) {
  const outputs = model.predict(tf.tensor(heldOut.x)).arraySync();
  const predicted = outputs.map(([fraud, ok = 0]) => (fraud > ok ? 'fraud' : 'ok'));
  return core.balancedAccuracy(heldOut.y, predicted);
}

describe('a model trains', () => {
  const config = { epochs: 8, batchSize: 200, shuffle: false, verbose: 0 };
  const fitted = async (loss, more = {}) => {
    const model = modelOf(2, loss);
    await model.fit(tf.tensor(train.x), oneHot(), { ...config, ...more });
    return scoreOf(model);
  };
  const classWeights = core.classWeights(train.y);

  test('to ignore the rare class, with no remedy', async () =>
    expect(await fitted(weightedCrossEntropy(tf))).toBeLessThan(0.6));

  test.each([
    ['weighted cross-entropy', () => fitted(weightedCrossEntropy(tf, { classWeights }))],
    ['weighted focal loss', () => fitted(focalLoss(tf, { classWeights }))],
    ['focal loss and classWeight', () => fitted(focalLoss(tf), { classWeight: classWeight(train.y) })],
    ['logit adjustment', () => fitted(weightedCrossEntropy(tf, { counts: core.classCounts(train.y) }))],
    [
      'expected cost',
      () =>
        fitted(
          expectedCostLoss(
            tf,
            {
              classes: ['ok', 'fraud'],
              values: [
                [0, 1],
                [19, 0],
              ],
            },
            { classes: ['fraud', 'ok'] },
          ),
        ),
    ],
  ])('to find it, with %s', async (_, score) => expect(await score()).toBeGreaterThan(0.72));

  test.each([
    [2, {}],
    [1, { positive: 'fraud' }],
  ])('to find it, from a balanced dataset with %d outputs, and leaks no tensor', async (units, options) => {
    const model = modelOf(units, focalLoss(tf));
    const dataset = balancedDataset(tf, train, { batchSize: 100, seed: 1, ...options });
    await model.fitDataset(dataset, { epochs: 1, verbose: 0 });
    const { numTensors } = tf.memory();
    await model.fitDataset(dataset, { epochs: 3, verbose: 0 });
    expect(tf.memory().numTensors).toBe(numTensors);
    expect(scoreOf(model)).toBeGreaterThan(0.72);
  });
});

describe('losses', () => {
  const references = { ...core };
  const y = [2, 0, 1, 1];
  const rows = [
    [0.3, -1.2, 2],
    [-100, 100, 0],
    [0, 0, 0],
    [-100, 100, -100],
  ];
  const binaryY = [1, 0, 1, 0];
  const lone = [[-3.85], [100], [100], [-1]];
  const costs = [
    [0, 1, 4],
    [2, 0, 3],
    [9, 5, 0],
  ];

  test.each([
    ['weightedCrossEntropy', y, rows, [{ classWeights: [0.2, 1, 5] }]],
    ['weightedCrossEntropy', binaryY, lone, [{ classWeights: { 1: 9 } }]],
    ['focalLoss', y, rows, [{ gamma: 0.5, classWeights: { 2: 3 } }]],
    ['focalLoss', binaryY, lone, [{ alpha: 0.25 }]],
    ['focalLoss', binaryY, lone, [{ alpha: 0.25, classWeights: [1, 4], classes: [1, 0] }]],
    ['expectedCostLoss', y, rows, [costs]],
    [
      'expectedCostLoss',
      binaryY,
      lone,
      [
        [
          [0, 1],
          [7, 0],
        ],
      ],
    ],
  ])('%s has the value and gradient of its float64 form: %#', (name, labels, logits, rest) => {
    const loss = { weightedCrossEntropy, focalLoss, expectedCostLoss }[name](tf, ...rest);
    const targets = logits === lone ? tf.tensor(labels, [4, 1]) : tf.oneHot(labels, 3);
    expect(loss(targets, tf.tensor(logits)).shape).toEqual([4]);
    const { value, grad } = tf.valueAndGrad((z) => loss(targets, z).mean())(tf.tensor(logits));
    const expected = references[name](labels, logits, ...rest);
    expect(value.dataSync()[0]).toBeCloseTo(expected.value, 4);
    for (const [i, slope] of expected.gradient.flat().entries()) expect(grad.dataSync()[i]).toBeCloseTo(slope, 5);
  });

  test('mixed targets mix the losses, and a mask gives one loss for each image', () => {
    const loss = focalLoss(tf);
    const logits = tf.tensor([[1, -2]]);
    const [first, second, mixed] = [
      [1, 0],
      [0, 1],
      [0.25, 0.75],
    ].map((target) => loss(tf.tensor([target]), logits).dataSync()[0]);
    expect(mixed).toBeCloseTo(0.25 * first + 0.75 * second, 5);
    const mask = loss(tf.tensor([1, 0, 0, 1], [1, 1, 2, 2]), tf.tensor([1, -2, 1, -2], [1, 1, 2, 2]));
    expect(mask.arraySync()).toEqual([expect.closeTo((first + second) / 2, 5)]);
  });

  test('with one output, weights by label follow the positive class', () => {
    const loss = weightedCrossEntropy(tf, { classWeights: { fraud: 3, ok: 1 }, positive: 'fraud' });
    const [fraud, ok] = loss(tf.tensor([[1], [0]]), tf.zeros([2, 1])).dataSync();
    expect(fraud / ok).toBeCloseTo(3, 5);
  });

  test.each([1, 2])(
    'a model that ends in a sigmoid of %i outputs is refused, before a weight changes',
    async (units) => {
      const layers = [
        tf.layers.dense({ inputShape: [1], units, activation: 'sigmoid' }),
        tf.layers.reshape({ targetShape: [units] }),
      ];
      const model = tf.sequential({ layers });
      model.compile({ optimizer: 'sgd', loss: weightedCrossEntropy(tf) });
      const weights = () => model.getWeights().map((each) => each.arraySync());
      const before = weights();
      await expect(model.fit(tf.ones([4, 1]), tf.ones([4, units]))).rejects.toThrow('Remove its last sigmoid');
      expect(weights()).toEqual(before);
    },
  );

  test('logits that happen to lie between 0 and 1, after a hidden sigmoid, are taken', () => {
    const loss = weightedCrossEntropy(tf);
    const { value } = tf.valueAndGrad((z) => loss(tf.ones([1, 1]), tf.sigmoid(z).mul(0.5)).mean())(tf.zeros([1, 1]));
    expect(value.dataSync()[0]).toBeCloseTo(Math.log(1 + Math.exp(-0.25)), 5);
  });

  test('a model that ends in a softmax is refused', async () => {
    await expect(modelOf(2, focalLoss(tf), 'softmax').fit(tf.tensor(train.x), oneHot())).rejects.toThrow(
      'needs logits',
    );
  });
});

describe('datasets', () => {
  const y = [5, 5, 5, 5, 9, 9];
  const data = Uint8Array.from({ length: 24 }, (_, cell) => cell >> 2);
  const read = async (dataset) =>
    (await dataset.toArray()).map(({ xs, ys }) => ({ xs: xs.arraySync(), ys: ys.arraySync() }));

  test('each pass is the next epoch of the batches, with the rows’ shape and one-hot labels', async () => {
    const batches = core.labelShuffling(y, { batchSize: 3, seed: 1 });
    const dataset = balancedDataset(tf, { x: { data, shape: [6, 2, 2] }, y }, { batches, initialEpoch: 4 });
    expect(dataset.classes).toEqual([5, 9]);
    for (const epoch of [4, 5]) {
      const expected = Array.from(batches.epoch(epoch), (rows) => ({
        xs: Array.from(rows, (row) => Array(2).fill([row, row])),
        ys: Array.from(rows, (row) => (y[row] === 5 ? [1, 0] : [0, 1])),
      }));
      expect(await read(dataset)).toEqual(expected);
    }
  });

  test('arrays, a matrix and a tensor give the same batches', async () => {
    const tensor = tf.tensor(data, [6, 4]);
    const forms = [tensor.arraySync(), { data, rows: 6, columns: 4 }, tensor];
    const [first, ...others] = await Promise.all(
      forms.map((x) => read(balancedDataset(tf, { x, y }, { batchSize: 4, seed: 1, labels: 'index' }))),
    );
    expect(first[0].ys).toEqual(first[0].xs.map(([row]) => [Number(row >= 4)]));
    expect(others).toEqual([first, first]);
  });

  test('a loader may reuse its buffer', async () => {
    const block = { data: new Float32Array(1), shape: [1] };
    const dataset = epochDataset(tf, function* () {
      for (const value of [1, 2]) yield { xs: block, ys: { ...block, data: block.data.fill(value) } };
    });
    expect((await read(dataset)).map(({ xs }) => xs[0])).toEqual([1, 2]);
  });
});

test('classWeight covers every class, by index', () => {
  expect(classWeight(['b', 'b', 'b', 'a'])).toEqual({ 0: 2, 1: 2 / 3 });
  expect(classWeight(['b', 'b', 'b', 'a'], { positive: 'a' })).toEqual({ 0: 2 / 3, 1: 2 });
  expect(classWeight([0, 0, 2], { classes: [0, 1, 2], scheme: 'inverse' })).toEqual({ 0: 0.5, 1: 0, 2: 1 });
});

test.each([
  [() => focalLoss({ gamma: 2 }), 'focalLoss: the first argument must be TensorFlow.js'],
  [() => focalLoss(tf, { classWeights: [1, -1] }), 'classWeights gives class 1 -1'],
  [() => focalLoss(tf, { classWeights: [1, 2] })(tf.ones([1, 3]), tf.ones([1, 3])), 'classWeights has 2 entries'],
  [() => focalLoss(tf)(tf.ones([2, 1]), tf.ones([2, 3])), 'the targets have shape [2,1], and the logits [2,3]'],
  [() => balancedDataset(tf, { x: [[1], [2]], y: [0] }), 'y has 1 entry, but x has 2 rows'],
  [() => balancedDataset(tf, { x: [[1], [Number.NaN]], y: [0, 1] }), 'x[1] is NaN'],
  [() => balancedDataset(tf, { x: tf.tensor([[1], [Number.NaN]]), y: [0, 1] }), 'x has missing cells'],
  [() => balancedDataset(tf, { ...train, ignore: [0] }), 'every column of x would reach the model'],
  [() => balancedDataset(tf, { ...train, weight: [] }), 'the data has an unknown field, "weight"'],
  [() => balancedDataset(tf, { ...train, weights: [] }), 'would silently ignore'],
  [() => balancedDataset(tf, train, { batches: core.labelShuffling([0, 1], { batchSize: 2 }) }), 'made for 2 labels'],
])('refuses bad input: %#', (call, message) => expect(call).toThrow(message));
