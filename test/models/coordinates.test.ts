import { expect, test } from 'vitest';
import { descendCoordinates } from '../../src/models/linear/coordinates.js';
import { margin, rowLosses } from '../reference/linear.js';
import { drawsFrom, toArrays } from '../support/shapes.js';

test.each([0.02, 1])('at a penalty of %d, descent in the dual ends where the primal has no slope', (penalty) => {
  const { normal, uniform } = drawsFrom(1);
  const [rows, numeric, columns] = [20, 15, 16];
  const cell = (_, at) => (at % columns < numeric ? normal() : numeric + Math.floor(3 * uniform()));
  const cells = { data: Float32Array.from({ length: rows * columns }, cell), rows, columns };
  const codes = Int32Array.from({ length: rows }, (_, row) => Number(row < 5));
  const penalties = Float64Array.from(codes, (code) => penalty * (1 + code));
  const weights = new Float64Array(numeric + 4);
  descendCoordinates({ cells, numeric, codes, penalties }, 1, weights);

  const objective = (point) =>
    toArrays(cells).reduce(
      (sum, row, at) => sum + penalties[at] * rowLosses.hinge([margin(row, numeric, point)], codes[at]),
      point.subarray(0, -1).reduce((sum, weight) => sum + (weight * weight) / 2, 0),
    );
  for (const at of weights.keys()) {
    const moved = (by) => objective(weights.with(at, weights[at] + by));
    expect((moved(1e-6) - moved(-1e-6)) / 2e-6).toBeCloseTo(0, 3);
  }
});
