/** The draws and the averaging that make an ensemble, each against its chance or its formula. */
import { expect, test } from 'vitest';
import { startRun } from '../../src/backend/run.js';
import { customLearner, easyEnsemble, gradientBoosting, loadModel, randomForest } from '../../src/index.js';
import { readTrainingData } from '../../src/models/learner.js';
import { expectClose } from '../support/close.js';
import { range } from '../support/resampled.js';

const uncalibrated = (model) => loadModel({ ...model.toJSON(), calibration: null });

test('easyEnsemble averages its members, each fitted on as many common rows as rare ones', () => {
  const sizes = [];
  const learner = customLearner({
    fit({ y }) {
      const chance = [0.1, 0.2, 0.9][sizes.length];
      sizes.push([0, 1].map((code) => y.filter((each) => each === code).length));
      return { predictProbabilities: ({ rows }) => Array(rows).fill([1 - chance, chance]) };
    },
  });
  const [ensemble, run] = [easyEnsemble({ learner, members: 3 }), startRun({ seed: 1 })];
  const dataset = readTrainingData(
    ensemble,
    { x: range(100).map((row) => [row]), y: range(100).map((row) => row < 12) },
    run,
  );
  const { predictor } = ensemble.train(dataset, run);
  expect(sizes).toEqual(Array(3).fill([12, 12]));
  expectClose(predictor.score(dataset.features.matrix, run.backend).subarray(0, 2), [0.6, 0.4]);
});

test('a random forest knows a lone row in the 1 − 1/e of its trees whose bootstrap holds it', () => {
  const x = range(200).map((row) => [row]);
  const model = randomForest({ trees: 2000 }).fit({ x, y: x.map(([row]) => row === 100) }, { seed: 1 });
  expect(Math.abs(uncalibrated(model).predictProbabilities([[100]]).data[1] - (1 - 1 / Math.E))).toBeLessThan(0.035);
});

test('boosting with subsample sees a row in that share of its rounds', () => {
  // A round that holds the one high row gives it a leaf, and so moves it by the learning rate of what is left.
  const x = range(200).map((row) => [Number(row === 0)]);
  const options = { loss: 'squared', rounds: 1000, learningRate: 0.001, minLeafRows: 1, subsample: 0.3 } as const;
  const [high] = gradientBoosting(options)
    .fit({ x, y: x.flat() }, { seed: 1 })
    .predict([[1]]);
  const rounds = Math.log((1 - high) / (1 - 1 / 200)) / Math.log(1 - 0.001);
  expect(Math.abs(rounds - 300)).toBeLessThan(45);
});

test.each([1, 2, 4])(
  'boosting with %i of 4 features a split meets the best one in that share of its stumps',
  (featuresPerSplit) => {
    const x = range(160).map((row) => [0, 1, 2, 3].map((bit) => (row >> bit) & 1));
    const y = x.map(([a, b, c, d]) => a + (b + c + d) / 10);
    const learner = gradientBoosting({
      loss: 'squared',
      rounds: 1000,
      learningRate: 0.001,
      maxDepth: 1,
      featuresPerSplit,
    });
    const [low, high] = learner.fit({ x, y }, { seed: 1 }).predict([x[0], x[1]]);
    const rounds = Math.log(1 - (high - low)) / Math.log(1 - 0.001);
    expect(Math.abs(rounds - 250 * featuresPerSplit)).toBeLessThan(45);
  },
);
