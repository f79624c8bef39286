import { expect, test } from 'vitest';
import { linearMargins, withLinearLoss } from '../../src/backend/linear.js';
import { rescaled } from '../../src/backend/scaling.js';
import { margin, rowLosses } from '../reference/linear.js';
import { drawsFrom, toArrays } from '../support/shapes.js';

function problemOf(size, outputs, numeric) {
  const { normal, uniform } = drawsFrom(numeric + 1);
  const [columns, stride] = [numeric + 1, numeric + 4];
  const cell = (_, at) => (at % columns < numeric ? normal() : numeric + Math.floor(3 * uniform()));
  const matrix = { data: Float32Array.from({ length: size * columns }, cell), rows: size, columns };
  const unchanged = Array.from({ length: columns }, (_, column) => [column, 0, 1, 0]);
  const rows = rescaled(matrix, new Float64Array(unchanged.flat()), 1e12);
  const codes = Int32Array.from({ length: size }, () => uniform() * Math.max(2, outputs));
  const rowWeights = Float64Array.from({ length: size }, uniform);
  const point = Float64Array.from({ length: outputs * stride }, normal);
  const marginsAt = (weights) =>
    toArrays(matrix).map((row) =>
      Array.from({ length: outputs }, (_, k) => margin(row, numeric, weights.subarray(k * stride, (k + 1) * stride))),
    );
  return { rows, numeric, codes, rowWeights, outputs, stride, point, marginsAt };
}

test.each([
  ['log', 1, 7, 1],
  ['log', 3, 4, 1],
  ['log', 9, 2, 2],
  ['hinge', 1, 0, 1],
  ['hinge', 1, 9, 2],
] as const)(
  'the %s loss of %i outputs over %i numbers, on one panel in %i, has the oracle’s value and slopes',
  (loss, outputs, numeric, every) => {
    const problem = problemOf(75, outputs, numeric);
    const { codes, rowWeights, point, marginsAt } = problem;
    const counts = (row) => Number((row >> 5) % every === 0);
    const oracle = (weights) =>
      marginsAt(weights).reduce(
        (sum, own, at) => sum + counts(at) * rowWeights[at] * rowLosses[loss](own, codes[at]),
        0,
      );

    const gradient = new Float64Array(point.length);
    const value = withLinearLoss(problem, (lossAt) => lossAt(point, gradient, every, loss === 'hinge' ? 1 : undefined));
    // Each row's part is in float32.
    expect(value / oracle(point)).toBeCloseTo(1, 6);
    for (const [at, slope] of gradient.entries()) {
      const moved = (by) => oracle(point.map((weight, i) => (i === at ? weight + by : weight)));
      expect(slope).toBeCloseTo((moved(1e-6) - moved(-1e-6)) / 2e-6, 5);
    }
  },
);

test.each([
  [1, 1, 3],
  [1001, 1, 8],
  [700, 3, 11],
])('the margins of %i rows for %i outputs over %i numbers are the oracle’s', (size, outputs, numeric) => {
  const problem = problemOf(size, outputs, numeric);
  const expected = problem.marginsAt(problem.point).flatMap((own) => (outputs === 1 ? [0, ...own] : own));
  const margins = linearMargins(problem, problem.point);
  expect(margins).toHaveLength(expected.length);
  expect(Math.max(...expected.map((value, at) => Math.abs(value - margins[at])))).toBeLessThan(1e-13);
});
