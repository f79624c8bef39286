import { describe, expect, test } from 'vitest';
import * as cw from '../../src/index.js';
import { drawsFrom } from '../support/shapes.js';

const { uniform } = drawsFrom(1);
const mask = (labels) => Array.from({ length: 60 }, (_, row) => labels[row % labels.length]);
const weights = mask([1]).map(uniform);
const flat = mask([1]).map(uniform);
const table = flat.map((share) => [share / 3, (2 * share) / 3, 1 - share]);
const two = mask([0, 255, 1, 0]);
const three = mask([2, 0, 255, 1, 0]);
const labeled = (y, values) => values.filter((_, row) => y[row] !== 255);

test.each([
  ['rocAuc', cw.rocAuc, {}],
  ['averagePrecision', cw.averagePrecision, {}],
  ['brier', cw.brier, {}],
  ['logLoss', cw.logLoss, {}],
  ['rocCurve', cw.rocCurve, { positive: 1 }],
  ['precisionAtK', cw.precisionAtK, { positive: 1, k: 5 }],
  ['bestThreshold', cw.bestThreshold, { positive: 1 }],
  ['calibrationCurve', cw.calibrationCurve, { positive: 1, strategy: 'quantile' }],
  ['plattScaling', cw.plattScaling, {}],
  ['isotonicCalibration', cw.isotonicCalibration, {}],
])('%s with an ignored label is as without its rows', (_, metric, options) => {
  for (const [y, scores] of [
    [two, flat],
    [three, table],
  ]) {
    expect(metric(y, scores, { ...options, weights, ignore: 255 })).toEqual(
      metric(labeled(y, y), labeled(y, scores), { ...options, weights: labeled(y, weights) }),
    );
  }
});

test('an ignored background may have a column or none', () => {
  const y = mask([0, 1, 2]);
  const own = (values) => values.filter((_, row) => y[row] > 0);
  expect(cw.logLoss(y, table, { ignore: 0 })).toBe(cw.logLoss(own(y), own(table), { classes: [0, 1, 2] }));
  const pairs = flat.map((share) => [share, 1 - share]);
  expect(cw.logLoss(y, pairs, { ignore: 0 })).toBe(cw.logLoss(own(y), own(pairs)));
  expect(() => cw.rocAuc([9, 9], [0, 1], { ignore: 9 })).toThrow('every label in y is 9, which is ignored');
});

test('cost vectors stay with their rows', () => {
  const vectors = two.map((label, row) => (label === 1 ? [5 * weights[row], 0] : [0, weights[row]]));
  expect(cw.bestThreshold(two, flat, { costs: { vectors }, ignore: 255 })).toEqual(
    cw.bestThreshold(labeled(two, two), labeled(two, flat), { costs: { vectors: labeled(two, vectors) } }),
  );
});

describe.each([
  ['weightedCrossEntropy', (y, logits, _, options) => cw.weightedCrossEntropy(y, logits, options)],
  ['focalLoss', (y, logits, _, options) => cw.focalLoss(y, logits, options)],
  ['expectedCostLoss', (y, logits, vectors, options) => cw.expectedCostLoss(y, logits, { vectors }, options)],
])('%s', (_, loss) => {
  const options = { classWeights: 'balanced', minHessian: 0.1, ignore: 255 };

  test('gives ignored rows no part, and derivatives of 0', () => {
    const masked = loss(three, table, table, { ...options, weights });
    const [y, logits, own] = [three, table, weights].map((values) => labeled(three, values));
    const plain = loss(y, logits, logits, { ...options, weights: own });
    expect(masked.value).toBe(plain.value);
    for (const part of ['gradient', 'hessian']) {
      expect(labeled(three, masked[part])).toEqual(plain[part]);
      expect(masked[part].filter((_, row) => three[row] === 255).flat()).toEqual(Array(36).fill(0));
    }
  });

  test('of a mask with no label at all is 0', () => {
    expect(loss([255], [[1, 2]], [[0, 1]], options)).toEqual({ value: 0, gradient: [[0, 0]], hessian: [[0, 0]] });
    expect(loss([255], [1], [[0, 1]], options).value).toBe(0);
  });
});
