import { describe, expect, test } from 'vitest';
import {
  adaBoost,
  decisionTree,
  focalLoss,
  gradientBoosting,
  loadModel,
  randomForest,
  totalCost,
} from '../../src/index.js';
import { votingTrees } from '../../src/models/trees/predictor.js';
import fixture from '../fixtures/trees.json';
import { backendNames } from '../support/backends.js';
import { expectClose } from '../support/close.js';
import { blobs, columnMeans } from '../support/labeled.js';
import { labeled, payments } from '../support/mixed.js';
import { drawsFrom } from '../support/shapes.js';

const range = (length) => Array.from({ length }, (_, at) => at);
const uncalibrated = (model) => loadModel({ ...model.toJSON(), calibration: null });

describe('agrees with LightGBM and scikit-learn', () => {
  const { x, gappy, two, three, amount, weights, recorded } = fixture;
  const boosting = { rounds: 8, maxLeaves: 5, minLeafRows: 1, minLeafHessian: 1 };

  test.each([
    ['log, two', gradientBoosting(boosting), gappy, two],
    ['log, three', gradientBoosting(boosting), gappy, three],
    ['log, l2', gradientBoosting({ ...boosting, l2: 3 }), gappy, two],
    ['tree, two', decisionTree({ maxDepth: 3, minLeafRows: 5 }), x, two],
    ['tree, three', decisionTree({ maxLeaves: 7, minLeafRows: 5 }), x, three],
    ['ada, two', adaBoost({ rounds: 12 }), x, two],
    ['ada, three', adaBoost({ rounds: 12, learningRate: 0.5 }), x, three],
    ['exponential', gradientBoosting({ loss: 'exponential', rounds: 1, maxDepth: 1 }), x, two],
  ])('%s', (name, learner, rows, y) => {
    const model = uncalibrated(learner.fit({ x: rows, y, weights }, { seed: 1 }));
    expectClose(model.predictProbabilities(rows.slice(0, 40)).data, recorded[name], 1e-6);
  });

  test.each(['squared_error', 'absolute_error', 'huber', 'quantile'])('%s', (name) => {
    const model = gradientBoosting({ loss: name.split('_')[0], rounds: 5, maxDepth: 2 }).fit({ x, y: amount, weights });
    expectClose(loadModel(JSON.stringify(model)).predict(x.slice(0, 40)), recorded[name], 1e-6);
  });
});

describe('a decision tree', () => {
  test('learns exclusive or, where no first split gains anything', () => {
    const x = range(4).map((at) => [at & 1, at >> 1]);
    expect(
      decisionTree()
        .fit({ x, y: [0, 1, 1, 0] })
        .predict(x),
    ).toEqual([0, 1, 1, 0]);
  });

  test('parts any subset of categories in one split, and reads an unseen one as missing', () => {
    const x = [...'abcdefabcdef', null].map((letter) => ({ letter }));
    const y = x.map(({ letter }) => [null, 'b', 'e'].includes(letter));
    const model = decisionTree({ maxDepth: 1 }).fit({ x, y });
    expect(model.predict([...x, { letter: 'new' }])).toEqual([...y, true]);
  });

  test('splits on whether a cell is missing, and otherwise sends one with most of the rows', () => {
    const stump = decisionTree({ maxDepth: 1 });
    const gaps = stump.fit({ x: [[1], [null], [3], [null]], y: [0, 1, 0, 1] });
    expect(gaps.predict([[-1e150], [1e150], [null]])).toEqual([0, 0, 1]);
    for (const y of [
      [0, 1, 1],
      [1, 1, 0],
    ])
      expect(stump.fit({ x: [[1], [2], [3]], y }).predict([[null]])).toEqual([1]);
  });

  test('tells adjacent floats apart, at any offset', () => {
    const x = range(8).map((at) => [2 ** 52 + at]);
    const y = range(8).map((at) => at % 2);
    expect(decisionTree().fit({ x, y }).predict(x)).toEqual(y);
  });

  test('gives the commonest of many categories a bin, and the rare values of a mostly constant column', () => {
    const x = range(4000).map((at) => ({ shop: at < 400 ? `z${at % 2}` : `a${at}`, refund: at % 10 > 0 ? 0 : at }));
    for (const y of [x.map(({ shop }) => shop === 'z1'), x.map(({ refund }) => refund > 3950)]) {
      const wrong = decisionTree({ maxDepth: 1 })
        .fit({ x, y })
        .predict(x)
        .filter((guess, at) => guess !== y[at]);
      expect(wrong.length).toBeLessThanOrEqual(1);
    }
  });

  test('takes a weight as so many copies of the row, and 0 as none', () => {
    const { x, y } = blobs([80, 40], 1);
    const weights = y.map((_, at) => at % 4);
    const copies = weights.flatMap((weight, at) => new Array(weight).fill(at));
    const tree = decisionTree({ maxDepth: 2 });
    const copied = tree.fit({ x: copies.map((at) => x[at]), y: copies.map((at) => y[at]) }, { seed: 1 });
    expectClose(
      tree.fit({ x, y, weights }, { seed: 1 }).predictProbabilities(x).data,
      copied.predictProbabilities(x).data,
    );
  });
});

describe('costs', () => {
  const [train, fresh] = [payments(3000, 1), payments(4000, 2)];
  const costs = {
    classes: ['ok', 'fraud'],
    values: [
      [0, 1],
      [9, 0],
    ],
  };

  test.each([gradientBoosting, randomForest, adaBoost, decisionTree])(
    'lower the cost, and leave probabilities honest: %#',
    (make) => {
      const [plain, costed] = [{}, { costs }].map((more) =>
        make({ minLeafRows: 40, ...more }).fit(labeled(train), { seed: 1 }),
      );
      const cost = (model) =>
        totalCost(
          fresh.map(({ label }) => label),
          model.predict(fresh),
          costs,
        );
      expect(cost(costed)).toBeLessThan(0.75 * cost(plain));
      expect(costed.decision).toEqual({
        costs: [
          [0, 9],
          [1, 0],
        ],
      });
      expect(Math.abs(columnMeans(costed.predictProbabilities(fresh))[0] - 0.12)).toBeLessThan(0.02);
    },
  );

  test('may come as a Matrix, and weights as a Map, and both are described as JSON', () => {
    const matrix = { data: Float64Array.of(0, 1, 5, 0), rows: 2, columns: 2 };
    expect(decisionTree({ costs: matrix }).toJSON().options.costs).toEqual([
      [0, 1],
      [5, 0],
    ]);
    expect(decisionTree({ classWeights: new Map([[true, 3]]) }).toJSON().options.classWeights).toEqual({ true: 3 });
  });
});

describe('gradient boosting', () => {
  const { x, y } = blobs([900, 100], 1.5);

  test('stops early at the best round, on the path that it would have taken anyway', () => {
    const train = (options) => gradientBoosting(options).fit({ x, y }, { seed: 1 });
    const stopped = train({ rounds: 300, earlyStopping: 10 });
    expect(stopped.report.rounds).toBeLessThan(60);
    expect(stopped.toJSON().predictor).toEqual(
      train({ rounds: stopped.report.rounds, earlyStopping: 300 }).toJSON().predictor,
    );
  });

  test.each([[[900, 100]], [[700, 200, 100]]])('lowers focal loss round by round, and calibrates it: %j', (sizes) => {
    const data = blobs(sizes, 1.5);
    const models = [1, 10, 30].map((rounds) =>
      gradientBoosting({ loss: 'focal', rounds, maxLeaves: 4 }).fit(data, { seed: 1 }),
    );
    const losses = models.map((model) => {
      const scores = uncalibrated(model).predictProbabilities(data.x);
      return focalLoss(data.y, { ...scores, data: scores.data.map(Math.log) }).value;
    });
    expect(losses[1]).toBeLessThan(0.8 * losses[0]);
    expect(losses[2]).toBeLessThan(0.9 * losses[1]);
    expectClose(
      columnMeans(models[2].predictProbabilities(data.x)),
      sizes.map((size) => size / 1000),
      0.015,
    );
  });

  test('draws rows and columns by the seed, and still learns', () => {
    for (const options of [{ subsample: 0.5 }, { featuresPerSplit: 0.5 }]) {
      const [first, second] = [1, 2].map((seed) =>
        gradientBoosting({ ...options, rounds: 30, maxLeaves: 4 }).fit({ x, y }, { seed }),
      );
      expect(first.predictProbabilities(x)).not.toEqual(second.predictProbabilities(x));
      expect(first.importances[0]).toBeGreaterThan(0.6);
      expect(columnMeans(first.predictProbabilities(x))[1]).toBeCloseTo(0.1, 1);
    }
  });

  test.each([0.1, 0.8])('predicts the %f quantile', (quantile) => {
    const { uniform } = drawsFrom(1);
    const rows = range(3000).map(() => [uniform()]);
    const targets = rows.map(([cell]) => 10 * cell * uniform());
    const learner = gradientBoosting({ loss: 'quantile', quantile, maxLeaves: 4, subsample: 0.7, earlyStopping: 20 });
    expectClose(
      learner.fit({ x: rows, y: targets }, { seed: 1 }).predict([[0.3], [0.8]]),
      [3 * quantile, 8 * quantile],
      0.45,
    );
  });

  test('fits targets of any scale', () => {
    for (const scale of [1e-100, 1e140]) {
      const model = gradientBoosting({ loss: 'squared' }).fit({ x, y: x.map(([first]) => scale * Number(first > 0)) });
      expect(model.predict([[2, 0, 0, 0]])[0] / scale).toBeCloseTo(1, 2);
    }
  });

  test('says so when the data is too small for the leaves that were asked for', () => {
    const data = blobs([20, 10], 3);
    expect(gradientBoosting({ minLeafRows: 20 }).fit(data).report.notes[0]).toMatch(/lower minLeafRows/);
    expect(() => gradientBoosting({ minLeafRows: 20 }).fit(data, { strict: true })).toThrow(/strict/);
  });
});

test('importances sum to 1, and favor the columns that matter', () => {
  for (const make of [decisionTree, randomForest, adaBoost, gradientBoosting]) {
    const { importances } = make({ maxDepth: 2 }).fit(blobs([300, 300], 2), { seed: 1 });
    expect(importances.reduce((sum, share) => sum + share)).toBeCloseTo(1, 9);
    expect(importances[0]).toBeGreaterThan(0.5);
  }
});

test.each([
  [() => randomForest({ n_estimators: 5 }), /randomForest: unknown option "n_estimators". Did you mean "trees"/],
  [() => randomForest().fit([[1], [2]], [0, 1]), /as one object: fit\(\{ x, y \}\)/],
  [() => randomForest({ seed: 5 }), /with the run options/],
  [() => decisionTree({ featuresPerSplit: 2.5 }), /a whole number of columns, a share/],
  [() => gradientBoosting({ gamma: 1 }), /"gamma" needs the loss "focal"/],
  [() => gradientBoosting({ loss: 'huber', classWeights: 'balanced' }), /"classWeights" needs classes/],
  [
    () =>
      adaBoost({
        costs: [
          [0, 1],
          [2, 0],
        ],
        classWeights: 'balanced',
      }),
    /Leave out "classWeights"/,
  ],
  [() => adaBoost({ costs: { vectors: [[0, 1]] } }), /fit\(\{ x, y, costs: \{ vectors/],
  [
    () =>
      adaBoost({
        costs: {
          classes: [0, 2],
          values: [
            [0, 1],
            [2, 0],
          ],
        },
      }).fit(blobs([5, 5], 1)),
    /costs lacks the class 1/,
  ],
  [() => gradientBoosting({ loss: 'exponential' }).fit(blobs([5, 5, 5], 1)), /suits two classes/],
  [() => gradientBoosting({ loss: 'squared' }).fit({ x: [[1], [2]], y: [1, null] }), /y\[1\] is null/],
  [
    () =>
      gradientBoosting({ loss: 'squared' })
        .fit({ x: [[1], [2]], y: [1, 2] })
        .predictProbabilities([[1]]),
    /Use predict/,
  ],
  [() => decisionTree().fit({ x: [[1], [2]], y: [1, 1] }), /at least two classes/],
  [() => decisionTree().fit({ x: [[1], [2]], y: [0, 1], weights: [0, 0] }), /add up to 0/],
  [() => decisionTree().fit({ x: range(5001).map((at) => [at]), y: range(5001) }), /at most 5000/],
])('refuses mistake %#', (call, message) => expect(call).toThrow(message));

describe('with many classes', () => {
  const y = Array.from({ length: 1200 }, (_, row) => row % 300);
  const x = y.map((label, row) => [label % 20, `group ${Math.floor(label / 20)}`, row % 7]);

  test('a tree learns them all, alike on every backend, and saves what it scores with', () => {
    const models = backendNames.map((backend) => decisionTree().fit({ x, y }, { seed: 1, backend }));
    for (const model of models) {
      expect(model.predict(x)).toEqual(y);
      expect(JSON.stringify(model)).toBe(JSON.stringify(models[0]));
    }
    expect(loadModel(JSON.stringify(models[0])).predict(x)).toEqual(y);
  });

  test('leaves hold the weighted shares of their classes', () => {
    const weights = y.map((label) => 1 + (label % 3));
    const { data } = decisionTree()
      .fit({ x: y.map((label) => [label % 2]), y, weights })
      .predictProbabilities([[1]]);
    for (const [label, share] of data.entries()) expect(share).toBeCloseTo(((label % 2) * weights[label]) / 300, 12);
  });

  test('a forest that no JSON text can hold says so', () => {
    const leaves = { leaves: new Float64Array(0), sparse: { ends: new Int32Array(1), slots: new Int32Array(0) } };
    const trees = new Array(60_000).fill({ nodes: [], columns: [], cuts: [], missing: [], ...leaves });
    expect(() => votingTrees(trees, 5000).toJSON()).toThrow('60,000 leaves of 5,000 values each');
  });
});

test('gradient boosting with its defaults learns from a few dozen rows', () => {
  const x = Array.from({ length: 30 }, (_, row) => [row]);
  const y = x.map(([cell]) => cell >= 24);
  expect(gradientBoosting().fit({ x, y }, { seed: 1 }).predict(x)).toEqual(y);
});
