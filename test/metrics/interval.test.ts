import { expect, test } from 'vitest';
import {
  accuracy,
  confidenceInterval,
  f1,
  macroAbsoluteError,
  precision,
  recall,
  rocAuc,
  totalCost,
} from '../../src/index.js';
import { drawsFrom } from '../support/shapes.js';

test('agrees with the binomial interval for a share', () => {
  const y = Array.from({ length: 400 }, (_, row) => row % 2);
  const { value, low, high } = confidenceInterval(
    accuracy,
    y,
    y.map((label, row) => (row < 80 ? 1 - label : label)),
    { seed: 1 },
  );
  const margin = 1.96 * Math.sqrt((0.8 * 0.2) / 400);
  expect([value, low, high]).toEqual([0.8, expect.closeTo(0.8 - margin, 2), expect.closeTo(0.8 + margin, 2)]);
});

test('covers the true precision about as often as it claims, which fixed class sizes do not', () => {
  const covered = (stratified) => {
    const { uniform } = drawsFrom(1);
    let hits = 0;
    for (let seed = 0; seed < 200; seed++) {
      const y = Int32Array.from({ length: 300 }, () => uniform() < 0.1);
      const predicted = y.map((label) => uniform() < (label ? 0.9 : 0.15));
      const { low, high } = confidenceInterval(precision, y, predicted, {
        level: 0.8,
        resamples: 100,
        stratified,
        seed,
      });
      hits += Number(low <= 0.4 && 0.4 <= high);
    }
    return hits / 200;
  };
  expect(Math.abs(covered(false) - 0.8)).toBeLessThan(0.07);
  expect(covered(true)).toBeLessThan(0.7);
});

test('a lone rare row stays in every resample, and proves nothing', () => {
  const y = ['fraud', ...Array(30).fill('ok')];
  const frauds = (labels) => Math.min(1, labels.filter((label) => label === 'fraud').length);
  expect(confidenceInterval(frauds, y, y, { resamples: 50 }).low).toBe(1);
  expect(confidenceInterval(recall, y, y, { positive: 'fraud', resamples: 200, seed: 1 })).toMatchObject({
    low: 0,
    high: 1,
  });
});

test.each(['weights', 'vectors'])('%s are resampled with their rows', (name) => {
  const y = Array.from({ length: 40 }, (_, row) => row % 3);
  const strays = (labels, _, options) => labels.filter((label, row) => label !== options[name][row]).length;
  expect(confidenceInterval(strays, y, y, { [name]: y, resamples: 50 }).high).toBe(0);
});

// Wilson's bounds, z² ÷ (m + z²) from the end, are 0.43, 0.28 and 0.07.
test.each([5, 10, 50])(
  '%i hits or misses in as many rows leave about the doubt that Wilson’s interval does',
  (size) => {
    const y = Array.from({ length: 200 }, (_, row) => row < size);
    const doubt = 1.96 ** 2 / (size + 1.96 ** 2);
    const all = confidenceInterval(recall, y, y, { seed: 1 });
    const none = confidenceInterval(recall, y, Array(200).fill(false), { seed: 1 });
    expect([all.high, none.low]).toEqual([1, 0]);
    for (const width of [1 - all.low, none.high]) expect(Math.abs(width / doubt - 1)).toBeLessThan(0.45);
  },
);

test('covers the true ROC AUC with five positive rows', () => {
  const { normal } = drawsFrom(1);
  const y = Int32Array.from({ length: 60 }, (_, row) => Number(row < 5));
  // Normal scores 2 apart give an AUC of Φ(√2).
  const covers = (seed) => {
    const scores = Float64Array.from(y, (label) => normal() + 2 * label);
    const { low, high } = confidenceInterval(rocAuc, y, scores, { resamples: 100, seed });
    return low <= 0.9214 && 0.9214 <= high;
  };
  expect([...Array(100).keys()].filter(covers).length).toBeGreaterThanOrEqual(92);
});

test('a seed fixes the interval, for any form of scores', () => {
  const y = [0, 1, 0, 1, 0, 0, 1, 0];
  const data = Float64Array.of(1, 5, 2, 3, 4, 6, 7, 0);
  const first = confidenceInterval(rocAuc, y, data, { resamples: 40 });
  expect(confidenceInterval(rocAuc, y, { data, rows: 8, columns: 1 }, { resamples: 40, seed: first.seed })).toEqual(
    first,
  );
});

test('refuses what is not a metric that gives a number', () => {
  expect(() => confidenceInterval('f1', [0, 1], [0, 1])).toThrow('must be a metric');
  expect(() => confidenceInterval(f1, [0, 1], [0, 1], { average: 'none' })).toThrow('must give a number');
  expect(() => confidenceInterval(f1, [0, 1], [0, 1], { level: 95 })).toThrow('option "level"');
});

test('agrees with the binomial interval where every row has a class of its own', () => {
  const y = Array.from({ length: 400 }, (_, row) => `person ${row}`);
  const predicted = y.map((label, row) => (row < 80 ? 'nobody' : label));
  const { low, high } = confidenceInterval(accuracy, y, predicted, { seed: 1 });
  expect(Math.abs((high - low) / 2 - 1.96 * Math.sqrt((0.8 * 0.2) / 400))).toBeLessThan(0.005);
  const holds = (labels, _, { positive }) => Number(labels.includes(positive));
  expect(confidenceInterval(holds, y, y, { positive: y[7], resamples: 20 }).low).toBe(1);
});

test.each([0, 0.5])('agrees with the normal interval for a continuous target, at an offset of %d', (offset) => {
  const y = Array.from({ length: 400 }, (_, row) => 37 * row + offset);
  // The errors are 0 and 2 in turn, so their mean is 1 and their deviation 1.
  const predicted = y.map((value, row) => value + 2 * (row % 2));
  const { low, high } = confidenceInterval(macroAbsoluteError, y, predicted, { bins: 2, seed: 1 });
  expect(Math.abs((high - low) / 2 - 1.96 / Math.sqrt(400))).toBeLessThan(0.012);
});

test('takes a metric whose third argument is cost vectors', () => {
  // A mistake costs 1 on each of the 100 rows that have one, and nothing on the others.
  const y = Array.from({ length: 400 }, (_, row) => row % 2);
  const predicted = y.map((label, row) => (row < 100 ? 1 - label : label));
  const vectors = y.map((label, row) => (row < 100 ? [label, 1 - label] : [0, 0]));
  const { value, low, high } = confidenceInterval(totalCost, y, predicted, { vectors, seed: 1 });
  expect(value).toBe(100);
  for (const reach of [value - low, high - value]) expect(Math.abs(reach - 1.96 * Math.sqrt(75))).toBeLessThan(3);
});

test('estimates of an amount that takes few values get no made-up misses', () => {
  const y = Array.from({ length: 300 }, (_, row) => 1000 * (row % 5));
  const estimates = y.map((amount, row) => amount + (row % 2 ? 0.25 : -0.75));
  const worstError = (truth, guess) => Math.max(...truth.map((amount, row) => Math.abs(amount - guess[row])));
  expect(confidenceInterval(worstError, y, estimates, { resamples: 50, seed: 1 }).high).toBe(0.75);
});
