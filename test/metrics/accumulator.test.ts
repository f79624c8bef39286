import { expect, test } from 'vitest';
import {
  averagePrecision,
  bestThreshold,
  brier,
  classificationReport,
  f1,
  labelAccumulator,
  logLoss,
  rocAuc,
  scoreAccumulator,
} from '../../src/index.js';
import { drawsFrom } from '../support/shapes.js';

const { uniform, normal } = drawsFrom(1);
const y = Array.from({ length: 20_000 }, () => Number(uniform() < 0.05));
const scores = y.map((label) => 1 / (1 + Math.exp(-3 * (normal() + 2 * label - 1))));
const weights = y.map(() => Math.floor(4 * uniform()));

/** Three uneven parts, one of them sent as JSON. */
function merged(make, outputs) {
  const part = (from, to) =>
    make().add(y.slice(from, to), outputs.slice(from, to), { weights: weights.slice(from, to) });
  return make()
    .merge(JSON.parse(JSON.stringify(part(5000, y.length))))
    .merge(part(0, 1))
    .merge(make())
    .merge(part(1, 5000));
}

test('merged labels give what all the rows give at once', () => {
  const predicted = scores.map((score) => Math.floor(3 * score));
  expect(merged(labelAccumulator, predicted).measure(classificationReport)).toEqual(
    classificationReport(y, predicted, { weights }),
  );
});

test.each([
  [52, 1e-12],
  [undefined, 1e-3],
])('merged scores of %s bits are within a relative %d', (bits, tolerance) => {
  const seen = merged(() => scoreAccumulator({ bits }), scores);
  for (const metric of [rocAuc, averagePrecision, brier, logLoss]) {
    expect(Math.abs(seen.measure(metric) / metric(y, scores, { weights }) - 1)).toBeLessThan(tolerance);
  }
});

test.each([0, -5])(
  'a threshold from rounded scores holds on the real ones, and memory is bounded: offset %d',
  (offset) => {
    const shifted = scores.map((score) => score + offset);
    const seen = scoreAccumulator({ bits: 4 }).add(y, shifted);
    const { threshold, value } = seen.measure(bestThreshold);
    expect(
      f1(
        y,
        shifted.map((score) => Number(score >= threshold)),
      ),
    ).toBe(value);
    expect(seen.toJSON().y.length).toBeLessThan(1000);
  },
);

test('a refused call changes nothing', () => {
  const seen = scoreAccumulator().add([0, 1], [0.25, 0.5]);
  const before = seen.toJSON();
  expect(() => seen.add([0, 1], [0.1, Number.NaN])).toThrow('scoreAccumulator: scores[1] is NaN');
  expect(() => seen.add([0, 1], [0.1, 0.2], { weights: [1, -1] })).toThrow('weights[1] is -1');
  expect(() => seen.add(['a'], [0.1])).toThrow('an earlier label was 0');
  expect(() => seen.merge(labelAccumulator())).toThrow('merge takes another scoreAccumulator');
  expect(() => seen.merge({ ...before, outputs: [0.1] })).toThrow('scores has 1 row');
  expect(seen.toJSON()).toEqual(before);
  expect(() => labelAccumulator().measure(f1)).toThrow('nothing has been added yet');
});
