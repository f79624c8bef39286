import { expect, test } from 'vitest';
import { nearestOverall } from '../../src/neighbors/nearest-overall.js';
import { backends } from '../support/backends.js';
import { matrixOf, toArrays } from '../support/shapes.js';

const [ROWS, RARE, AMOUNT] = [10_000, 400, 500];

/** Only the rows that an even sample takes are near, so the bound from it is too low. */
function misleading() {
  const points = matrixOf('gaussian', ROWS + RARE, 12);
  return { ...points, data: points.data.map((cell, at) => (at % 120 < 12 || at >= 12 * ROWS ? cell : cell + 1)) };
}

test.each([
  ['ordinary rows', matrixOf('gaussian', ROWS + RARE, 12)],
  ['rows that tie', matrixOf('integer grid', ROWS + RARE, 12)],
  ['rows that mislead a sample', misleading()],
])('the least sums among many %s are those of a plain loop', (_, points) => {
  const x = toArrays(points);
  const rows = Int32Array.from({ length: ROWS }, (_, row) => row);
  const among = Int32Array.from({ length: RARE }, (_, at) => ROWS + at);
  const sums = x.slice(0, ROWS).map((cells) => {
    const squares = new Float64Array(RARE);
    for (let at = 0; at < RARE; at++) {
      for (let column = 0; column < 12; column++) squares[at] += (cells[column] - x[ROWS + at][column]) ** 2;
    }
    return squares
      .sort()
      .subarray(0, 3)
      .reduce((sum, square) => sum + Math.sqrt(square), 0);
  });
  const expected = rows
    .toSorted((a, b) => sums[a] - sums[b] || a - b)
    .slice(0, AMOUNT)
    .sort();
  for (const backend of backends) expect(nearestOverall(backend, { points }, among, 3, rows, AMOUNT)).toEqual(expected);
});
