import { describe, expect, test } from 'vitest';
import {
  adasyn,
  balancedAccuracy,
  customLearner,
  decisionTree,
  easyEnsemble,
  f1,
  gradientBoosting,
  instanceHardness,
  learnerFromJSON,
  loadModel,
  logisticRegression,
  nearMiss,
  pipeline,
  precision,
  randomForest,
  randomOversample,
  randomUndersample,
  recall,
  reweight,
  smote,
  smoteEnn,
  svm,
  totalCost,
  tuneThreshold,
} from '../../src/index.js';
import { everywhere } from '../support/backends.js';
import { blobs, columnMeans } from '../support/labeled.js';

const train = blobs([900, 100], 1.5);
const fresh = blobs([4500, 500], 1.5, 2);
const logistic = logisticRegression();
const plain = logistic.fit(train);
const tuned = (goal, data = train, ...before) =>
  pipeline(...before, logistic, tuneThreshold(goal)).fit(data, { seed: 1 });

describe.each([
  ['logistic regression', logistic],
  ['an SVM', svm()],
])('%s', (_, learner) => {
  const found = recall(fresh.y, learner.fit(train, { seed: 1 }).predict(fresh.x));

  test.each([smote(), randomOversample(), randomUndersample(), reweight()])(
    'after $method has honest probabilities, and predict keeps the remedy',
    (remedy) => {
      const model = pipeline(remedy, learner).fit(train, { seed: 1 });
      expect(Math.abs(columnMeans(model.predictProbabilities(fresh.x))[1] - 0.1)).toBeLessThan(0.012);
      expect(recall(fresh.y, model.predict(fresh.x))).toBeGreaterThan(found + 0.2);
    },
  );
});

describe.each([
  gradientBoosting({ rounds: 30 }),
  randomForest({ trees: 20 }),
  decisionTree(),
  easyEnsemble({ members: 2 }),
])('$method', (learner) => {
  test.each([smote(), smoteEnn(), adasyn(), nearMiss(), randomUndersample(), reweight()])(
    'after $method has a mean probability near the true share',
    (remedy) => {
      const model = pipeline(remedy, learner).fit(train, { seed: 1 });
      expect(Math.abs(columnMeans(model.predictProbabilities(fresh.x))[1] - 0.1)).toBeLessThan(0.015);
    },
  );
});

test('with three classes, each mean probability is near its true share', () => {
  const model = pipeline(smote(), logistic).fit(blobs([800, 150, 50], 2), { seed: 1 });
  const means = columnMeans(model.predictProbabilities(blobs([3200, 600, 200], 2, 2).x));
  for (const [code, share] of [0.8, 0.15, 0.05].entries()) expect(Math.abs(means[code] - share)).toBeLessThan(0.012);
});

test('a whole pipeline is the same bytes everywhere, and predicts the same once loaded', () => {
  const learner = pipeline(smote({ target: { ratio: 0.5 } }), svm(), tuneThreshold());
  const data = blobs([200, 30], 1.5);
  const models = everywhere((run) => learner.fit(data, { ...run, seed: 3 }));
  const file = JSON.stringify(models[0][1]);
  for (const [where, model] of models) expect(JSON.stringify(model) === file, where).toBe(true);
  expect(loadModel(file).predict(fresh.x)).toEqual(models[0][1].predict(fresh.x));
});

describe('tuneThreshold', () => {
  test('raises F1 on new rows, and leaves the probabilities alone', () => {
    const model = tuned({ metric: 'f1' });
    expect(f1(fresh.y, model.predict(fresh.x))).toBeGreaterThan(f1(fresh.y, plain.predict(fresh.x)) + 0.04);
    expect(model.predictProbabilities(fresh.x)).toEqual(plain.predictProbabilities(fresh.x));
  });

  test('after a sampler, reads honest probabilities and meets a floor on precision', () => {
    const model = tuned({ minPrecision: 0.6 }, train, smote());
    expect(Math.abs(columnMeans(model.predictProbabilities(fresh.x))[1] - 0.1)).toBeLessThan(0.012);
    expect(Math.abs(precision(fresh.y, model.predict(fresh.x)) - 0.6)).toBeLessThan(0.08);
  });

  test('by costs comes near the Bayes threshold, in whichever order the classes are listed', () => {
    const named = { x: fresh.x, y: fresh.y.map((label) => ['ok', 'fraud'][label]) };
    const { decision } = tuned(
      {
        costs: {
          classes: ['ok', 'fraud'],
          values: [
            [0, 1],
            [9, 0],
          ],
        },
      },
      named,
    );
    expect(decision.positive).toBe(0);
    expect(Math.abs(decision.threshold - 1 / (1 + 9))).toBeLessThan(0.035);
  });

  test('is chosen on held-out rows, so a learner that memorizes gains nothing from it', () => {
    const memorizer = customLearner({
      fit({ x, y }) {
        const known = new Map(Array.from(y, (label, row) => [x.data[4 * row], label]));
        const chance = (cell) => known.get(cell) ?? 0.2 / (1 + Math.exp(-cell));
        return {
          predictProbabilities: ({ data }) =>
            Array.from(
              data.filter((_, at) => at % 4 === 0),
              (cell) => [1 - chance(cell), chance(cell)],
            ),
        };
      },
    });
    const model = pipeline(memorizer, tuneThreshold()).fit(train, { seed: 1 });
    expect(model.decision.threshold).toBeLessThan(0.2);
  });

  test('with three classes, serves a metric or a cost matrix', () => {
    const [data, other] = [blobs([800, 150, 50], 1.5), blobs([3200, 600, 200], 1.5, 2)];
    const usual = logistic.fit(data).predict(other.x);
    const balanced = tuned({ metric: 'balancedAccuracy' }, data).predict(other.x);
    expect(balancedAccuracy(other.y, balanced)).toBeGreaterThan(balancedAccuracy(other.y, usual) + 0.1);
    const costs = [
      [0, 1, 1],
      [2, 0, 1],
      [30, 30, 0],
    ];
    expect(totalCost(other.y, tuned({ costs }, data).predict(other.x), costs)).toBeLessThan(
      0.6 * totalCost(other.y, usual, costs),
    );
    expect(() => tuned({ minRecall: 0.5 }, data)).toThrow('need two classes');
  });
});

test('a description, through JSON, gives the same pipeline', () => {
  const steps = [instanceHardness({ learner: logistic, target: { ratio: 0.2 } }), reweight(), svm({ c: 2 })];
  const learner = pipeline(
    ...steps,
    tuneThreshold({
      costs: [
        [0, 1],
        [5, 0],
      ],
    }),
  );
  const copy = learnerFromJSON(JSON.parse(JSON.stringify(learner)));
  expect(JSON.stringify(copy.fit(train, { seed: 1 }))).toBe(JSON.stringify(learner.fit(train, { seed: 1 })));
  expect(() => learnerFromJSON({ method: 'smote', options: {} })).toThrow('there is no learner named "smote"');
});

test('a target of counts shrinks in proportion inside a fold', () => {
  const sizes = [];
  const counter = customLearner({
    fit({ y }) {
      sizes.push([0, 1].map((code) => y.filter((label) => label === code).length));
      return { predictProbabilities: ({ rows }) => Array(rows).fill([0.5, 0.5]) };
    },
  });
  pipeline(randomUndersample({ target: { counts: { 0: 200, 1: 100 } } }), counter).fit(train);
  expect(sizes).toEqual([[200, 100], ...Array(5).fill([160, 80])]);
});

test('a pipeline inside another stands for its steps', () => {
  const nested = pipeline(pipeline(smote(), logistic), tuneThreshold()).fit(train, { seed: 1 });
  expect(nested.decision).toEqual(tuned({}, train, smote()).decision);
});

test.each([
  [() => pipeline(), 'but got none'],
  [() => pipeline(smote()), 'but got smote'],
  [() => pipeline(logistic, smote()), 'in that order, but got logisticRegression, smote'],
  [() => pipeline(tuneThreshold(), logistic), 'in that order'],
  [() => pipeline(smote, logistic), 'Call it first'],
  [() => tuneThreshold({ metric: 'recall' }), 'tuneThreshold: metric "recall" needs "minPrecision"'],
  [() => tuneThreshold({ costs: { vectors: [[0, 1]] } }), 'only a cost matrix'],
  [() => tuned({ positive: 'yes' }), 'the positive class is "yes", but the classes are 0, 1'],
])('a wrong pipeline is refused (%#)', (make, message) => {
  expect(make).toThrow(message);
});
