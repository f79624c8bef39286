import { describe, expect, test } from 'vitest';
import { rbfSums } from '../../src/backend/rbf.js';
import { solveDual } from '../../src/models/svm/dual.js';
import { pointsOf } from '../../src/models/svm/points.js';
import { kernelSum } from '../reference/rbf.js';
import { addon, backends, sameBytes } from '../support/backends.js';
import { drawsFrom, toArrays } from '../support/shapes.js';

function cellsOf(rows, numeric, categorical, seed) {
  const { normal, uniform } = drawsFrom(seed);
  const columns = numeric + categorical;
  const cell = (_, at) => (at % columns < numeric ? normal() : Math.floor(3 * uniform()));
  return { data: Float32Array.from({ length: rows * columns }, cell), rows, columns };
}

describe('kernel sums', () => {
  test.each([
    [0, 5, 2, 0, 1],
    [1, 1, 1, 0, 1],
    [33, 47, 0, 3, 0.3],
    [70, 17, 5, 2, 40],
    [301, 2001, 30, 1, 1 / 30],
  ])(
    'of %i centers for %i queries match float64, with the same bytes everywhere',
    (size, rows, numeric, codes, gamma) => {
      const [centers, queries] = [cellsOf(size, numeric, codes, 1), cellsOf(rows, numeric, codes, 2)];
      const coefficients = Float32Array.from({ length: size }, drawsFrom(3).normal);
      const [first, ...others] = backends.map((backend) =>
        rbfSums(backend, pointsOf(centers, numeric, gamma), coefficients, pointsOf(queries, numeric, gamma)),
      );
      for (const other of others) expect(sameBytes(other, first)).toBe(true);
      for (const [row, query] of toArrays(queries).slice(-60).entries()) {
        const expected = kernelSum(toArrays(centers), coefficients, query, numeric, gamma);
        expect(first.slice(-60)[row]).toBeCloseTo(expected, 5);
      }
    },
  );

  test('a row’s kernel with its copy is exactly 1, however far out it lies', () => {
    const points = pointsOf({ data: Float32Array.of(1e12, -3.3, 777.7), rows: 1, columns: 3 }, 3, 1e6);
    for (const backend of backends) expect(rbfSums(backend, points, Float32Array.of(1), points)[0]).toBe(1);
  });
});

test('the solver meets the optimality conditions, as float64 sums check them', () => {
  const [rows, gamma] = [2500, 0.5];
  const cells = cellsOf(rows, 3, 1, 4);
  const arrays = toArrays(cells);
  const { normal } = drawsFrom(5);
  const signs = Float64Array.from(arrays, ([a, b]) => (a * a + b + 0.4 * normal() > 3 ? 1 : -1));
  const lower = signs.map((sign) => Math.min(sign, 0));
  const upper = signs.map((sign) => 8 * Math.max(sign, 0));
  const coefficients = new Float64Array(rows);
  const dual = { points: pointsOf(cells, 3, gamma), lower, upper, coefficients, slopes: signs.slice() };
  const { bias, converged } = solveDual(backends[0], dual, 1e-3);
  expect(converged).toBe(true);
  expect(coefficients.reduce((sum, value) => sum + value)).toBeCloseTo(0, 9);
  const vectors = arrays.filter((_, row) => coefficients[row] !== 0);
  const used = coefficients.filter((value) => value !== 0);
  const violations = arrays.map((query, row) => {
    const slope = signs[row] - bias - kernelSum(vectors, used, query, 3, gamma);
    if (coefficients[row] < lower[row] || coefficients[row] > upper[row]) return Infinity;
    return Math.max(coefficients[row] < upper[row] ? slope : 0, coefficients[row] > lower[row] ? -slope : 0);
  });
  expect(Math.max(...violations)).toBeLessThan(6e-4);
});

describe.skipIf(addon === undefined)('the binding', () => {
  const floats = (length) => new Float32Array(length);
  const valid = () => [backends[1], 3, 2, 1, floats(6), floats(2), floats(9), new Float64Array(3)];

  test.each([
    ['width', 1, 0],
    ['numeric', 2, 3],
    ['mismatch', 3, Number.NaN],
    ['centers', 4, floats(7)],
    ['centers', 4, new Float64Array(6)],
    ['coefficient', 5, floats(3)],
    ['queries', 6, floats(12)],
    ['sum', 7, new Float64Array(4)],
  ])('refuses wrong %s', (name, at, value) => {
    addon.rbfSums(...valid());
    expect(() => addon.rbfSums(...valid().with(at, value))).toThrow(name);
  });
});
