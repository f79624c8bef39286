import { expect, test } from 'vitest';
import { calibrate, calibrationCurve, isotonicCalibration, plattScaling, priorCorrection } from '../../src/index.js';
import { expectClose } from '../support/close.js';
import { drawsFrom } from '../support/shapes.js';

const { uniform, normal } = drawsFrom(1);
const sigmoid = (z) => 1 / (1 + Math.exp(-z));
const scores = Array.from({ length: 20_000 }, normal);
const y = scores.map((score) => Number(uniform() < sigmoid(2 * score - 4)));

test('Platt scaling recovers the true sigmoid, from scores or from log-odds', () => {
  expectClose(plattScaling(y, scores), { slope: 2, intercept: -4 }, 0.15);
  expectClose(plattScaling(y, scores.map(sigmoid), { logOdds: true }), { slope: 2, intercept: -4 }, 0.15);
});

test.each([
  [1e-200, 0],
  [1e200, 0],
  [1, 1e6],
])('Platt scaling gives the same probabilities at a unit of %d and an offset of %d', (unit, offset) => {
  const moved = scores.map((score) => score * unit + offset);
  expectClose(
    calibrate(plattScaling(y, moved), moved.slice(0, 20)),
    calibrate(plattScaling(y, scores), scores.slice(0, 20)),
    1e-7,
  );
});

test('Platt scaling matches the mean of its targets on many rows, even beside an outlier', () => {
  const far = scores.with(y.indexOf(1), 1e6);
  const positives = y.filter(Boolean).length;
  const negatives = y.length - positives;
  const expected = (positives * (positives + 1)) / (positives + 2) + negatives / (negatives + 2);
  for (const given of [scores, far]) {
    expectClose(
      calibrate(plattScaling(y, given), given).reduce((a, b) => a + b),
      expected,
      1e-4,
    );
  }
});

test('Platt scaling reaches its softened targets on separable scores, and their mean on constant ones', () => {
  expectClose(calibrate(plattScaling([0, 0, 0, 1], [0, 0, 0, 1]), [0, 1]), [1 / 5, 2 / 3], 1e-6);
  expectClose(calibrate(plattScaling([0, 0, 0, 1], [7, 7, 7, 7]), [7]), [(3 / 5 + 2 / 3) / 4], 1e-6);
});

test('prior correction gives the posterior under the true shares', () => {
  // With unit Gaussians at 0 and 1, the log-odds are x − ½ plus those of the shares.
  const xs = [-2, 0, 3];
  const balanced = xs.map((x) => sigmoid(x - 0.5));
  const truth = xs.map((x) => sigmoid(x - 0.5 + Math.log(1 / 99)));
  expectClose(calibrate(priorCorrection({ trained: [1, 1], actual: [990, 10] }), balanced), truth);
  const named = priorCorrection({ trained: [5, 5], actual: { ok: 0.99, fraud: 0.01 }, positive: 'fraud' });
  expectClose(calibrate(named, balanced), truth);
  expectClose(
    calibrate(
      named,
      balanced.map((p) => [p, 1 - p]),
    ),
    truth.map((p) => [p, 1 - p]),
  );
});

test.each([plattScaling, isotonicCalibration])(
  'a matrix gets rows that sum to 1 and match the class shares, through JSON: %#',
  (fitTo) => {
    const labels = scores.map((score, row) => (y[row] ? 'c' : score + normal() > 1 ? 'b' : 'a'));
    const rows = scores.map((score) => [-score, score, score]);
    const calibrated = calibrate(JSON.parse(JSON.stringify(fitTo(labels, rows))), rows);
    expectClose(calibrated[0][0] + calibrated[0][1] + calibrated[0][2], 1);
    const means = [0, 1, 2].map((k) => calibrated.reduce((sum, row) => sum + row[k], 0) / rows.length);
    expectClose(
      means,
      [...'abc'].map((name) => labels.filter((label) => label === name).length / rows.length),
      0.01,
    );
  },
);

test('the calibration curve weighs its rows, and leaves out empty bins', () => {
  expectClose(calibrationCurve([0, 1, 1], [0.02, 0.1, 1], { weights: [3, 1, 2] }), {
    predicted: [0.04, 1],
    observed: [0.25, 1],
    counts: [4, 2],
  });
});

test.each([
  [() => plattScaling([0, 0], [1, 2]), 'needs both positive and negative rows'],
  [() => isotonicCalibration([0, 1], [1, 2], { weights: [0, 1] }), 'every row that counts is of class 1'],
  [() => calibrate({ method: 'platt', slope: null, intercept: 0, logOdds: false }, [1]), 'must be an undamaged result'],
  [() => calibrate({ method: 'isotonic', scores: [2, 1], probabilities: [0, 1] }, [1]), 'must be an undamaged result'],
  [() => calibrate(plattScaling([0, 1], [1, 2]), [[1, 2]]), 'scores has 2 columns, but the calibrator was made for 1'],
  [() => calibrate(priorCorrection({ trained: [1, 1], actual: [9, 1] }), [2]), 'a probability must be'],
  [() => calibrate(priorCorrection({ trained: [1, 1], actual: { a: 9, b: 1 } }), [0.5]), 'the option "positive"'],
  [() => priorCorrection({ trained: { a: 1, c: 1 }, actual: { a: 9, b: 1 } }), 'trained lacks the class "b"'],
])('refuses bad input: %#', (call, message) => expect(call).toThrow(message));
