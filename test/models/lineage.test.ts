import { describe, expect, test } from 'vitest';
import {
  gradientBoosting,
  logisticRegression,
  pipeline,
  randomForest,
  randomOversample,
  randomUndersample,
  smote,
  smoteEnn,
  totalCost,
  tuneThreshold,
} from '../../src/index.js';
import { drawsFrom } from '../support/shapes.js';

/** One row in ten is rare, and lies a little apart. */
function draw(rows, seed) {
  const { normal } = drawsFrom(seed);
  const y = Array.from({ length: rows }, (_, row) => Number(row % 10 === 0));
  return { x: y.map((label) => [normal() + label, normal() + label, normal()]), y };
}

const [data, fresh] = [draw(2000, 1), draw(3000, 2)];
const rareShare = (model) =>
  model.predictProbabilities(fresh.x).data.reduce((sum, p, at) => sum + p * (at % 2), 0) / 3000;

describe("a learner that is fitted on a sampler's result", () => {
  const learners = [logisticRegression(), randomForest({ trees: 20 }), gradientBoosting({ rounds: 20 })];
  const pairs = [smote(), randomOversample(), randomUndersample()].flatMap((sampler) =>
    learners.map((learner) => [sampler.method, learner.method, sampler, learner]),
  );

  test.each(pairs)('after %s, %s gives the true share, and predicts as on the bare rows', (_, __, sampler, learner) => {
    const result = sampler.resample(data, { seed: 1 });
    const [model, bare] = [result, { x: result.x, y: result.y }].map((rows) => learner.fit(rows, { seed: 1 }));
    expect(Math.abs(rareShare(model) - 0.1)).toBeLessThan(0.02);
    expect(rareShare(bare)).toBeGreaterThan(0.115);
    const predicted = bare.predict(fresh.x);
    // Only a tie between the classes may fall the other way.
    const tied = bare.predictProbabilities(fresh.x).data;
    expect(
      model.predict(fresh.x).every((label, row) => label === predicted[row] || Math.abs(tied[2 * row] - 0.5) < 1e-9),
    ).toBe(true);
  });

  test('comes nearer to the true share after cleaning, and is the same on a worker', async () => {
    const result = smoteEnn().resample(data, { seed: 1 });
    const model = logisticRegression().fit(result, { seed: 1 });
    expect(rareShare(model)).toBeLessThan(0.2);
    expect(rareShare(logisticRegression().fit({ x: result.x, y: result.y }))).toBeGreaterThan(0.3);
    expect((await logisticRegression().fitAsync(result, { seed: 1 })).toJSON()).toEqual(model.toJSON());
  });

  test('weighs the costs in the data against the true shares', () => {
    const costs = [
      [0, 1],
      [3, 0],
    ];
    const [resampled, plain] = [smote().resample(data, { seed: 1 }), data].map((rows) =>
      totalCost(
        fresh.y,
        logisticRegression()
          .fit({ ...rows, costs }, { seed: 1 })
          .predict(fresh.x),
        costs,
      ),
    );
    expect(resampled).toBeLessThan(1.1 * plain);
  });

  test('copes with a class of one row, and with groups', () => {
    const small = { x: data.x.slice(0, 9), y: data.y.slice(0, 9) };
    for (const groups of [undefined, [0, 0, 0, 1, 1, 1, 2, 2, 2]]) {
      const model = logisticRegression().fit(smote().resample({ ...small, groups }, { seed: 1 }), { seed: 1 });
      expect(model.predictProbabilities(small.x).data.every((p) => p >= 0 && p <= 1)).toBe(true);
    }
  });

  test('says so when the rows were changed since', () => {
    const result = smote().resample(data, { seed: 1 });
    const model = logisticRegression().fit({ ...result, x: result.x.slice(1), y: result.y.slice(1) });
    expect(model.report.notes.join()).toMatch(/no longer match/);
  });

  test('refuses to tune a threshold', () => {
    const tuned = pipeline(logisticRegression(), tuneThreshold({ metric: 'f1' }));
    expect(() => tuned.fit(smote().resample(data))).toThrow(/sampler's result.*step of this pipeline/);
  });
});
