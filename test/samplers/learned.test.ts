/** The samplers that fit a model. */
import { describe, expect, test } from 'vitest';
import { customLearner, instanceHardness, svm, svmSmote } from '../../src/index.js';
import { blobs } from '../support/labeled.js';

describe('svmSmote', () => {
  const data = blobs([400, 80], 2.5, 1, 2);
  const { origin } = svmSmote().resample(data, { seed: 1 });
  const seeds = origin.row.subarray(480);

  function foreignAround(row) {
    const distance = (other) => Math.hypot(...data.x[row].map((cell, at) => cell - data.x[other][at]));
    const others = [...data.y.keys()].filter((other) => other !== row).sort((a, b) => distance(a) - distance(b));
    return others.slice(0, 10).filter((other) => data.y[other] === 0).length;
  }

  test('seeds the support vectors of the class that are not noise, and no other row', () => {
    const { means, scales, machines } = svm().fit(data).toJSON().predictor;
    const firsts = machines[0].vectors.filter((_, at) => at % 2 === 0).map(Math.fround);
    const isVector = (row) => firsts.includes(Math.fround((data.x[row][0] - means[0]) * scales[0]));
    const expected = [...data.y.keys()].filter((row) => data.y[row] === 1 && isVector(row) && foreignAround(row) < 10);
    expect([...new Set(seeds)]).toEqual(expected);
    expect(expected.length).toBeLessThan(60);
  });

  test('steps toward a neighbor from a crowded seed, and at most half as far away from any other', () => {
    const steps = (crowded) => origin.step.subarray(480).filter((_, at) => foreignAround(seeds[at]) >= 5 === crowded);
    const span = (values) => [Math.min(...values), Math.max(...values)];
    expect(span(steps(true))).toEqual([expect.closeTo(0.025, 1), expect.closeTo(0.975, 1)]);
    expect(span(steps(false))).toEqual([expect.closeTo(-0.49, 1), expect.closeTo(-0.01, 1)]);
    expect(Math.min(...steps(true)) >= 0 && Math.max(...steps(false)) <= 0).toBe(true);
  });

  test('falls back on SMOTE where every support vector is noise', () => {
    const x = Array.from({ length: 90 }, (_, row) => [row]);
    const { report } = svmSmote({ k: 2 }).resample({ x, y: x.map(([row]) => Number(row % 30 === 15)) });
    expect(report.notes).toEqual([expect.stringContaining('in class 1, so plain SMOTE is used')]);
  });
});

describe('instanceHardness', () => {
  test('keeps the rows whose own class scores highest when they are held out', () => {
    const x = Array.from({ length: 30 }, (_, row) => [row]);
    const y = x.map(([row]) => (row % 6 === 0 ? 'rare' : 'usual'));
    const learner = customLearner({
      fit: (train) => ({
        predictProbabilities: ({ data }) =>
          Array.from(data, (row) => (train.x.data.includes(row) ? [1, 0] : [1 - row / 32, row / 32])),
      }),
    });
    const { origin } = instanceHardness({ learner }).resample({ x, y });
    expect([...origin.row]).toEqual([0, 6, 12, 18, 24, 25, 26, 27, 28, 29]);
  });

  test('by default drops the rows that lie among the other class', () => {
    const data = blobs([300, 100], 2);
    const { x, y } = instanceHardness().resample(data, { seed: 1 });
    const deep = (rows, labels) => rows.filter(([first], row) => labels[row] === 0 && first > 1).length;
    expect(deep(data.x, data.y)).toBeGreaterThan(30);
    expect(deep(x, y)).toBe(0);
  });
});
