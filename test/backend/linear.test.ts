import { expect, test } from 'vitest';
import { withLinearLoss } from '../../src/backend/linear.js';
import { margin, rowLosses } from '../reference/linear.js';
import { drawsFrom, toArrays } from '../support/shapes.js';

test.each([
  ['log', 1, 7],
  ['log', 3, 4],
  ['hinge', 1, 0],
  ['hinge', 4, 9],
] as const)('the %s loss of %i outputs over %i numbers has the oracle’s value and slopes', (loss, outputs, numeric) => {
  const { normal, uniform } = drawsFrom(numeric + 1);
  const [size, columns, stride] = [75, numeric + 1, numeric + 4];
  const cell = (_, at) => (at % columns < numeric ? normal() : numeric + Math.floor(3 * uniform()));
  const rows = { data: Float32Array.from({ length: size * columns }, cell), rows: size, columns };
  const codes = Int32Array.from({ length: size }, () => uniform() * Math.max(2, outputs));
  const rowWeights = Float64Array.from({ length: size }, uniform);
  const point = Float64Array.from({ length: outputs * stride }, normal);
  const oracle = (weights) =>
    toArrays(rows).reduce((sum, row, at) => {
      const margins = Array.from({ length: outputs }, (_, k) =>
        margin(row, numeric, weights.subarray(k * stride, (k + 1) * stride)),
      );
      return sum + rowWeights[at] * rowLosses[loss](margins, codes[at]);
    }, 0);

  const gradient = new Float64Array(point.length);
  const value = withLinearLoss({ loss, rows, numeric, codes, rowWeights, outputs, stride }, (lossAt) =>
    lossAt(point, gradient),
  );
  expect(value).toBeCloseTo(oracle(point), 9);
  for (const [at, slope] of gradient.entries()) {
    const moved = (by) => oracle(point.map((weight, i) => (i === at ? weight + by : weight)));
    expect(slope).toBeCloseTo((moved(1e-6) - moved(-1e-6)) / 2e-6, 5);
  }
});
