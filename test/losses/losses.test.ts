import { describe, expect, test } from 'vitest';
import { adjustLogits, expectedCostLoss, focalLoss, weightedCrossEntropy } from '../../src/index.js';

const softmax = (row) => row.map((z) => Math.exp(z) / row.reduce((sum, other) => sum + Math.exp(other), 0));
const sum = (values) => values.reduce((a, b) => a + b);

const y = [2, 0, 1, 1];
const logits = [
  [0.3, -1.2, 2],
  [-4, 1.5, 0.2],
  [0, 0, 0],
  [1, 3.5, -2],
];
const binaryY = [1, 0, 1, 0];
const binaryLogits = [[-3.85], [0.4], [2], [-1]];
const weights = [1, 2, 0.5, 3];
const costs = [
  [0, 1, 4],
  [2, 0, 3],
  [9, 5, 0],
];
const vectors = [
  [5, 1],
  [0, 2],
  [80, 1],
  [0, 2],
];

const losses = {
  'binary cross-entropy': [binaryLogits, (z) => weightedCrossEntropy(binaryY, z, { classWeights: [1, 9], weights })],
  'cross-entropy': [logits, (z) => weightedCrossEntropy(y, z, { classWeights: 'balanced', weights })],
  'binary focal': [binaryLogits, (z) => focalLoss(binaryY, z, { alpha: 0.25 })],
  'binary focal, first class positive': [binaryLogits, (z) => focalLoss(binaryY, z, { positive: 0, gamma: 0.3 })],
  focal: [logits, (z) => focalLoss(y, z, { weights, reduction: 'sum' })],
  'focal, γ below 1': [logits, (z) => focalLoss(y, z, { gamma: 0.5 })],
  'expected cost': [logits, (z) => expectedCostLoss(y, z, costs, { weights })],
  'binary expected cost, by row': [binaryLogits, (z) => expectedCostLoss(binaryY, z, { vectors })],
};

describe.each(Object.entries(losses))('%s', (_, [at, loss]) => {
  test('derivatives agree with finite differences', () => {
    const { gradient, hessian } = loss(at);
    const step = 1e-5;
    for (const [row, cells] of at.entries()) {
      for (const [k, z] of cells.entries()) {
        const [above, below] = [z + step, z - step].map((moved) => loss(at.with(row, cells.with(k, moved))));
        expect(gradient[row][k]).toBeCloseTo((above.value - below.value) / (2 * step), 8);
        expect(hessian[row][k]).toBeCloseTo((above.gradient[row][k] - below.gradient[row][k]) / (2 * step), 8);
      }
    }
  });

  test.each([100, -100, 1000, -1e150])('stays finite at logits of ±%d', (size) => {
    for (const hot of [0, 1, 2]) {
      const { value, gradient, hessian } = loss(at.map((cells) => cells.map((_, k) => (k === hot ? size : -size))));
      expect([value, gradient, hessian].flat(2).every(Number.isFinite)).toBe(true);
    }
  });
});

test('a sure mistake keeps its whole loss and gradient', () => {
  const { value, gradient } = focalLoss([1], [-100]);
  expect([value, gradient[0]]).toEqual([100, -1]);
});

test('the weighted mean divides by the summed weights', () => {
  const byClass = [0.2, 1, 5];
  const terms = y.map((label, row) => -byClass[label] * Math.log(softmax(logits[row])[label]));
  const expected = sum(terms) / sum(y.map((label) => byClass[label]));
  expect(weightedCrossEntropy(y, logits, { classWeights: byClass }).value).toBeCloseTo(expected, 14);
});

test('focal loss and expected cost follow their definitions', () => {
  const right = y.map((label, row) => softmax(logits[row])[label]);
  expect(focalLoss(y, logits).value).toBeCloseTo(sum(right.map((p) => -((1 - p) ** 2) * Math.log(p))) / 4, 14);
  expect(focalLoss([1, 0], [0, 0], { alpha: 0.25, weights: [1, 0] }).value).toBeCloseTo(0.25 * 0.25 * Math.LN2, 15);
  const paid = y.map((label, row) => sum(softmax(logits[row]).map((p, k) => p * costs[label][k])));
  expect(expectedCostLoss(y, logits, costs).value).toBeCloseTo(sum(paid) / 4, 14);
});

test('focal loss curves downward near a logit of −3.85, unless floored', () => {
  expect(focalLoss([1], [-3.85]).hessian[0]).toBeCloseTo(-0.047, 3);
  expect(focalLoss([1], [-3.85], { minHessian: 1e-6 }).hessian[0]).toBe(1e-6);
});

test('a batch may lack classes, and labels may be strings', () => {
  const expected = -Math.log(softmax(logits[0])[2]);
  expect(weightedCrossEntropy([2], [logits[0]]).value).toBeCloseTo(expected, 14);
  const options = { classes: ['c', 'b', 'a'], classWeights: new Map([['b', 4]]) };
  expect(weightedCrossEntropy(['a'], [logits[0]], options).value).toBeCloseTo(expected, 14);
});

test('derivatives come in the form of the logits', () => {
  const matrix = { data: Float32Array.of(0, 0), rows: 1, columns: 2 };
  expect(weightedCrossEntropy([1], matrix).gradient).toEqual({ ...matrix, data: Float64Array.of(0.5, -0.5) });
  expect(weightedCrossEntropy([true], [0]).gradient).toEqual(Float64Array.of(-0.5));
});

test('logit adjustment turns the class shares into equal ones, and training adds them back', () => {
  const shares = [0.7, 0.2, 0.1];
  for (const z of adjustLogits([shares.map(Math.log)], [70, 20, 10])[0]) expect(z).toBeCloseTo(0, 14);
  expect(adjustLogits([[0, 0, 0]], [70, 20, 10], { training: true, tau: 2 })[0][2]).toBeCloseTo(Math.log(0.01), 14);
  expect(adjustLogits([0], { fraud: 1, ok: 9 }, { positive: 'fraud' })[0]).toBeCloseTo(Math.log(9), 14);
});

test.each([
  [() => focalLoss([0, 1], [0]), 'focalLoss: logits has 1 row, but y has 2'],
  [() => focalLoss([0, 1], [0, Number.NaN]), 'logits[1] is NaN'],
  [() => focalLoss(y, logits, { alpha: 0.25 }), 'use "classWeights"'],
  [() => focalLoss(y, [0, 0, 0, 0]), 'Give a logit for each class'],
  [() => focalLoss([1, 2, 3, 3], logits), 'y holds 3, but the classes are 0, 1, 2'],
  [() => focalLoss(['a', 'b'], [0, 0]), 'the option "positive"'],
  [() => expectedCostLoss(binaryY, binaryLogits, costs), 'costs has 3 columns'],
  [() => adjustLogits(logits, [1, 2]), 'logits has 3 columns, but counts has 2 classes'],
  [() => adjustLogits(logits, [1, 0, 2]), 'counts gives class 1 0'],
])('refuses bad input: %#', (call, message) => expect(call).toThrow(message));
