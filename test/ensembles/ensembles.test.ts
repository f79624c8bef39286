import { describe, expect, test } from 'vitest';
import { startRun } from '../../src/backend/run.js';
import {
  balancedBagging,
  balancedForest,
  customLearner,
  easyEnsemble,
  gradientBoosting,
  logisticRegression,
  randomForest,
  recall,
  rusBoost,
} from '../../src/index.js';
import { readTrainingData } from '../../src/models/learner.js';
import noise from '../fixtures/cases/brf-oob.json';
import { blobs, columnMeans } from '../support/labeled.js';

const [train, fresh] = [blobs([5880, 120], 2), blobs([19600, 400], 2, 2)];

test.each([easyEnsemble(), balancedForest(), balancedBagging(), rusBoost()])(
  '$method predicts as if the classes were balanced, with the probabilities of their true shares',
  (learner) => {
    const model = learner.fit(train, { seed: 1 });
    expect(recall(fresh.y, model.predict(fresh.x))).toBeGreaterThan(0.65);
    expect(Math.abs(columnMeans(model.predictProbabilities(fresh.x))[1] / 0.02 - 1)).toBeLessThan(0.2);
  },
);

test('RUSBoost goes on past weak rounds', () => {
  expect(rusBoost().fit(train, { seed: 1 }).report.rounds).toBe(50);
});

test.each([balancedForest, balancedBagging, randomForest])('out of bag, pure noise scores as chance: %#', (make) => {
  const scores = [1, 2, 3].map(
    (seed) => make({ outOfBag: true }).fit({ x: noise.x, y: noise.y }, { seed }).report.outOfBag,
  );
  for (const { balancedAccuracy } of scores) expect(Math.abs(balancedAccuracy - 0.5)).toBeLessThan(0.12);
});

test('the out-of-bag score foretells the score on new rows', () => {
  const model = balancedForest({ outOfBag: true }).fit(train, { seed: 1 });
  const actual = recall(fresh.y, model.predict(fresh.x), { average: 'macro' });
  expect(model.report.outOfBag.rows).toBe(6000);
  expect(Math.abs(model.report.outOfBag.balancedAccuracy - actual)).toBeLessThan(0.05);
});

test('a member depends on its number, and not on how many there are', () => {
  const parts = (learner) => learner.fit(train, { seed: 1 }).toJSON().predictor;
  expect(parts(balancedForest({ trees: 7 })).trees.slice(0, 3)).toEqual(parts(balancedForest({ trees: 3 })).trees);
  const learner = logisticRegression();
  for (const make of [easyEnsemble, balancedBagging]) {
    expect(parts(make({ learner, members: 4 })).members.slice(0, 2)).toEqual(
      parts(make({ learner, members: 2 })).members,
    );
  }
});

describe('a learner of the user’s own', () => {
  const data = {
    x: Array.from({ length: 330 }, (_, at) => [at]),
    y: Array.from({ length: 330 }, (_, at) => at >= 300),
  };
  const own = (predictProbabilities, seen = []) =>
    customLearner({
      fit({ x, y }) {
        seen.push([0, 1].map((code) => [...x.data.filter((_, at) => y[at] === code)]));
        return { predictProbabilities };
      },
    });
  const byCut = ({ data: cells }) => [...cells].map((cell) => (cell < 300 ? [0.9, 0.1] : [0.2, 0.8]));

  test('gets the whole rare class, and a fresh draw with replacement of the other', () => {
    const seen = [];
    const model = easyEnsemble({ learner: own(byCut, seen), members: 3, ratio: 0.25 }).fit(data, { seed: 1 });
    for (const [common, rare] of seen.slice(0, 3)) {
      expect([common.length, rare.length, new Set(rare).size]).toEqual([120, 30, 30]);
      expect(new Set(common).size).toBeLessThan(120);
    }
    expect(seen[0][0]).not.toEqual(seen[1][0]);
    expect(model.predict([[5], [320]])).toEqual([false, true]);
  });

  test('can be neither saved nor described', () => {
    const learner = balancedBagging({ learner: own(byCut) });
    for (const value of [learner, learner.fit(data)]) expect(() => JSON.stringify(value)).toThrow(/JSON cannot hold/);
  });

  test.each([
    [
      () =>
        own(() => [[1, 0]])
          .fit(data)
          .predict(data.x),
      /have 1 row of 2 columns, but need 330 of 2/,
    ],
    [
      () =>
        own(() => [[2, -1]])
          .fit(data)
          .predict([[1]]),
      /at least 0 and sum to 1/,
    ],
    [() => customLearner({ fit: async () => ({}) }).fit(data), /but gave a Promise/],
    [() => customLearner({}), /an object with a fit method/],
    [() => easyEnsemble({ learner: { fit() {} } }), /customLearner\(\{ fit \}\)/],
    [() => easyEnsemble({ learner: gradientBoosting({ loss: 'squared' }) }), /a learner of classes/],
  ])('is refused for mistake %#', (call, message) => expect(call).toThrow(message));
});

test('with many classes, easyEnsemble scores its under-sampled classes out of bag', () => {
  const y = Array.from({ length: 300 }, (_, row) => (row < 10 ? 0 : 1 + (row % 2)));
  const run = startRun({ seed: 1 });
  const learner = easyEnsemble({ members: 4 });
  const dataset = readTrainingData(learner, { x: y.map((code, row) => [code + Math.sin(row)]), y }, run);
  const scores = learner.train(dataset, run).outOfBag(Int32Array.from(y.keys()));
  expect(y.map((_, row) => Number.isNaN(scores[3 * row]))).toEqual(y.map((code) => code === 0));
});

test('on large classes, easyEnsemble calibrates on fewer members, and still matches the true share', () => {
  const y = Array.from({ length: 10_000 }, (_, row) => Number(row % 10 === 0));
  const x = y.map((code, row) => [code / 2 + Math.sin(row * row), code / 2 + Math.cos(3 * row * row)]);
  const { data } = easyEnsemble().fit({ x, y }, { seed: 1 }).predictProbabilities(x);
  expect(y.reduce((sum, _, row) => sum + data[2 * row + 1], 0) / y.length).toBeCloseTo(0.1, 2);
});
