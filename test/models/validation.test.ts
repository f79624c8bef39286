import { expect, test } from 'vitest';
import {
  balancedBagging,
  easyEnsemble,
  gradientBoosting,
  pipeline,
  randomForest,
  randomOversample,
  randomUndersample,
  smote,
} from '../../src/index.js';
import { weightsLike } from '../../src/models/validation.js';
import { drawsFrom } from '../support/shapes.js';

const { uniform } = drawsFrom(5);
const y = Array.from({ length: 600 }, (_, row) => Number(row % 5 === 0));
const noise = { x: y.map(() => Array.from({ length: 6 }, uniform)), y };
const stopping = gradientBoosting({ rounds: 60, earlyStopping: 5, minLeafRows: 3, validationShare: 0.3 });

test.each([smote(), randomOversample(), randomUndersample()])(
  'on noise, boosting stops at once after $method',
  (sampler) => {
    expect(pipeline(sampler, stopping).fit(noise, { seed: 1 }).report.rounds).toBeLessThan(12);
  },
);

test.each([
  balancedBagging({ members: 3, learner: stopping }),
  pipeline(randomOversample(), easyEnsemble({ members: 3, learner: stopping })),
])('on noise, members stop at once in $method, though rows are copied', (learner) => {
  const { members } = learner.fit(noise, { seed: 1 }).toJSON().predictor;
  expect(Math.max(...members.map(({ trees }) => trees.length))).toBeLessThan(12);
});

test('with a signal, boosting after a sampler goes on', () => {
  const x = noise.x.map(([first, ...rest], row) => [first + y[row], ...rest]);
  expect(pipeline(smote(), stopping).fit({ x, y }, { seed: 1 }).report.rounds).toBeGreaterThan(30);
});

test('held-out rows take the class weights of the training rows', () => {
  const rows = (codes, weights) => ({ labels: { classes: [0, 1], codes }, weights });
  expect([...weightsLike(rows([0, 0, 1], [1, 3, 6]), rows([0, 1, 1], [5, 1, 2]))]).toEqual([4, 2, 4]);
});

test('a pipeline reports no out-of-bag score of resampled rows', () => {
  const { report } = pipeline(randomOversample(), randomForest({ trees: 5, outOfBag: true })).fit(noise, { seed: 1 });
  expect(report.outOfBag).toBeUndefined();
  expect(report.notes.join()).toMatch(/out-of-bag/);
});
