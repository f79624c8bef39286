import { describe, expect, test } from 'vitest';
import {
  balancedForest,
  compare,
  crossValidate,
  decisionTree,
  gradientBoosting,
  loadModel,
  logisticRegression,
  pipeline,
  smote,
  totalCost,
  tuneThreshold,
} from '../../src/index.js';
import { drawsFrom } from '../support/shapes.js';

const run = { seed: 3 };
const boosting = gradientBoosting({ rounds: 30, maxLeaves: 4, minLeafRows: 100, learningRate: 0.2 });

/** Blocking a payment costs 5, and passing a fraud costs its amount, which says nothing of whether it is one. */
function payments(rows, seed) {
  const { uniform, normal } = drawsFrom(seed);
  const x = Array.from({ length: rows }, () => [normal(), 1.5 * normal()]);
  const chances = x.map(([risk]) => 1 / (1 + Math.exp(2.5 - risk)));
  const y = chances.map((chance) => (uniform() < chance ? 'fraud' : 'fair'));
  const amounts = x.map(([, size]) => 20 * Math.exp(size));
  const vectors = y.map((label, row) => (label === 'fraud' ? [0, amounts[row]] : [5, 0]));
  const best = chances.map((chance, row) => (chance * amounts[row] > 5 * (1 - chance) ? 'fraud' : 'fair'));
  return { data: { x, y, costs: { classes: ['fraud', 'fair'], vectors } }, best };
}

describe('with a cost vector for each row', () => {
  const { data } = payments(6000, 1);
  const { data: fresh, best } = payments(6000, 2);
  const costOf = (predicted) => totalCost(fresh.y, predicted, fresh.costs, { classes: fresh.costs.classes });

  test.each([
    boosting,
    logisticRegression(),
    pipeline(smote(), boosting),
    balancedForest({ trees: 30, minLeafRows: 30 }),
  ])('$method comes near the least possible cost, and keeps honest probabilities', (learner) => {
    const model = loadModel(JSON.stringify(learner.fit(data, run)));
    expect(costOf(model.predict(fresh.x))).toBeLessThan(1.2 * costOf(best));
    const { data: chances } = model.predictProbabilities(fresh.x);
    const frauds = fresh.y.filter((label) => label === 'fraud').length;
    expect(chances.reduce((sum, chance, at) => sum + chance * (at % 2), 0) / frauds).toBeCloseTo(1, 0.6);
  });

  test('the mean cost of each class does worse', () => {
    const mean = 20 * Math.exp(1.5 ** 2 / 2);
    const byClass = logisticRegression({ classWeights: { fair: 5, fraud: mean } }).fit({ x: data.x, y: data.y }, run);
    expect(costOf(byClass.predict(fresh.x))).toBeGreaterThan(1.3 * costOf(best));
  });

  test('compare refuses them', () => {
    expect(() => compare(data)).toThrow('would overrule every remedy');
  });

  test('each fold takes the vectors of its own rows', () => {
    const { heldOut } = crossValidate(logisticRegression(), fresh, { folds: 3, ...run });
    expect(costOf(heldOut.predicted)).toBeLessThan(1.2 * costOf(best));
  });

  test.each([
    [
      decisionTree({
        costs: [
          [0, 1],
          [2, 0],
        ],
      }),
      {},
      'set the decision rule',
    ],
    [pipeline(decisionTree({ maxDepth: 1 }), tuneThreshold({ positive: 'fraud' })), {}, 'set the decision rule'],
    [boosting, { costs: { vectors: [[0, 1]] } }, 'costs has 1 vector, but y has 6,000 rows'],
    [boosting, { costs: { vectors: data.y.map(() => [2, 2]) } }, 'no mistake costs anything'],
    [gradientBoosting({ loss: 'squared' }), {}, 'costs need classes'],
  ])('misuse %# is refused', (learner, changes, message) => {
    expect(() => learner.fit({ ...data, ...changes }, run)).toThrow(message);
  });
});

test('among three classes, the rule knows which mistake is the dear one', () => {
  // The rows say nothing, and the classes are even and weigh the same, so only the columns of the costs differ.
  const y = Array.from({ length: 900 }, (_, row) => row % 3);
  const matrix = [
    [0, 9, 1],
    [9, 0, 1],
    [5, 5, 0],
  ];
  const x = y.map(() => [0]);
  const byVectors = decisionTree().fit({ x, y, costs: { vectors: y.map((label) => matrix[label]) } }, run);
  expect(byVectors.predict([[0]])).toEqual([2]);
  expect(decisionTree().fit({ x, y, costs: matrix }, run).toJSON()).toEqual(byVectors.toJSON());
});

test('among three classes, rows that say nothing all get the guess that is cheapest overall', () => {
  // Guessing 0, 1 or 2 costs 3.2, 0.8 or 9 a row.
  const costs = [
    [0, 1, 10],
    [1, 0, 10],
    [30, 1, 0],
  ];
  const y = Array.from({ length: 600 }, (_, row) => [0, 0, 0, 0, 0, 0, 0, 1, 1, 2][row % 10]);
  // With these seeds, the scores seem by chance to tell more of the costs than of the classes.
  for (const seed of [25, 33, 42, 44]) {
    const { normal } = drawsFrom(seed);
    const x = y.map(() => [normal(), normal()]);
    const model = gradientBoosting({ rounds: 5 }).fit({ x, y, costs }, { seed });
    const fresh = y.map(() => [normal(), normal()]);
    expect(totalCost(y, model.predict(fresh), costs) / y.length, `seed ${seed}`).toBeLessThan(0.9);
  }
});
