import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { search } from '../../src/backend/search.js';
import { referenceSearch } from '../reference/search.js';
import { backends, sameBytes } from '../support/backends.js';
import { drawsFrom, matrixOf, shapes } from '../support/shapes.js';

function expectExact(request, strategies = ['automatic', 'walk', 'filter']) {
  const expected = referenceSearch(request);
  for (const backend of backends) {
    for (const strategy of strategies) {
      const found = search(backend, { ...request, strategy });
      const exact = sameBytes(found.indices, expected.indices) && sameBytes(found.distances, expected.distances);
      expect(exact, `${backend.simd}, ${strategy}`).toBe(true);
    }
  }
}

/** The first rows of one matrix as the rows, and the rest as queries, so that both follow one distribution. */
function divide({ data, rows, columns }, queryCount) {
  const cut = (rows - queryCount) * columns;
  return {
    rows: { data: data.slice(0, cut), rows: rows - queryCount, columns },
    queries: { data: data.slice(cut), rows: queryCount, columns },
  };
}

const around = (...edges) => fc.constantFrom(...edges.flatMap((edge) => [edge - 1, edge, edge + 1]));
// Tiles have 4 or 6 rows, panels 8 to 64, leaves 16 and blocks 192.
const rowCounts = fc.oneof(fc.integer({ min: 2, max: 70 }), around(4, 6, 8, 16, 24, 32, 64, 96, 192, 384));
const columnCounts = fc.oneof(fc.integer({ min: 1, max: 12 }), around(16, 32, 64));
const shapeNames = fc.constantFrom(...Object.keys(shapes));
const share = fc.oneof(
  fc.constantFrom(0, 1),
  fc.double({ min: 0, max: 0.05, noNaN: true }),
  fc.integer({ min: 0, max: 100 }).map((n) => n / 100),
);
const kFrom = (fraction, most) => 1 + Math.round(fraction * (most - 1));

describe('the search returns exactly the neighbors of the scalar oracle', () => {
  test('among the rows, for sizes around every tile edge and k from 1 to n − 1', () => {
    fc.assert(
      fc.property(shapeNames, rowCounts, columnCounts, share, fc.nat(1e6), (shape, rows, columns, fraction, seed) =>
        expectExact({ rows: matrixOf(shape, rows, columns, seed), k: kFrom(fraction, rows - 1) }),
      ),
      { seed: 1, numRuns: 250 },
    );
  });

  test('for separate queries, and k from 1 to n', () => {
    const queryCounts = fc.oneof(fc.constantFrom(0, 1), rowCounts);
    fc.assert(
      fc.property(shapeNames, rowCounts, queryCounts, columnCounts, share, (shape, rows, queries, columns, fraction) =>
        expectExact({ ...divide(matrixOf(shape, rows + queries, columns, rows), queries), k: kFrom(fraction, rows) }),
      ),
      { seed: 2, numRuns: 250 },
    );
  });

  test('for up to 1,000 columns', () => {
    const columns = fc.oneof(fc.integer({ min: 65, max: 1000 }), fc.constantFrom(127, 128, 129, 768, 999, 1000));
    fc.assert(
      fc.property(shapeNames, fc.integer({ min: 25, max: 200 }), columns, share, (shape, rows, width, fraction) =>
        expectExact({ rows: matrixOf(shape, rows, width, width), k: kFrom(fraction, rows - 1) }),
      ),
      { seed: 3, numRuns: 30 },
    );
  });

  test('with category columns, of few levels or many', () => {
    const mismatches = fc.constantFrom(0, 1e-9, 0.3, 1, 50, 1e30);
    const levels = fc.array(fc.constantFrom(1, 2, 5, 14, 15, 16, 17, 10_000), { minLength: 1, maxLength: 8 });
    fc.assert(
      fc.property(rowCounts, fc.nat(6), levels, mismatches, fc.boolean(), (rows, numeric, sizes, mismatch, self) => {
        const matrix = matrixOf('gaussian', rows + 40, numeric + sizes.length, rows);
        const { uniform } = drawsFrom(numeric + 1);
        for (let at = 0; at < matrix.data.length; at++) {
          const size = sizes[(at % matrix.columns) - numeric];
          if (size !== undefined) matrix.data[at] = Math.floor(uniform() ** 2 * size);
        }
        const categories = { columns: sizes.length, mismatch };
        expectExact({ ...(self ? { rows: matrix } : divide(matrix, 40)), k: Math.min(rows, 3), categories });
      }),
      { seed: 4, numRuns: 300 },
    );
  });

  test('when a query has a category that no row has', () => {
    const rows = matrixOf('gaussian', 60, 2);
    const queries = matrixOf('gaussian', 60, 2, 2);
    for (let row = 0; row < 60; row++) {
      rows.data[2 * row + 1] = row % 3;
      queries.data[2 * row + 1] = row % 20;
    }
    expectExact({ rows, queries, k: 2, categories: { columns: 1, mismatch: 1 } });
  });

  describe.each(Object.keys(shapes))('on %s', (shape) => {
    test.each([3, 30])('of %i columns, large enough for threads', (columns) => {
      expectExact({ rows: matrixOf(shape, 1500, columns), k: 5 });
      expectExact({ ...divide(matrixOf(shape, 2300, columns, 2), 300), k: 4 });
    });

    test('with k large enough that piles fill many times', () => {
      expectExact({ rows: matrixOf(shape, 700, 12), k: 17 });
      expectExact({ ...divide(matrixOf(shape, 1300, 12, 2), 100), k: 70 });
    });
  });

  test('when there are so many blocks that they meet in teams, the last of which is short', () => {
    const rows = matrixOf('gaussian', 9500, 4);
    const lists = (backend, strategy) => search({ ...backend, threads: 1 }, { rows, k: 3, strategy }).indices;
    for (const backend of backends) expect(sameBytes(lists(backend, 'filter'), lists(backend, 'walk'))).toBe(true);
  });

  test.each([1, 4, 20])('of the queries that have %i rows within a reach, and for the others that or a blank', (k) => {
    for (const shape of ['gaussian', 'integer grid', 'heavy tails (Cauchy)']) {
      const request = { ...divide(matrixOf(shape, 900, 12), 400), k };
      const expected = referenceSearch(request);
      const reach = expected.distances.filter((_, at) => at % k === k - 1).sort()[150];
      for (const backend of backends) {
        const { indices, distances } = search(backend, { ...request, reach, strategy: 'filter' });
        const isExact = (at) => indices[at] === expected.indices[at] && distances[at] === expected.distances[at];
        const mayBeBlank = (at) => expected.distances[at - (at % k) + k - 1] > reach;
        expect(distances.every((distance, at) => isExact(at) || (distance === Infinity && mayBeBlank(at)))).toBe(true);
        expect(distances).toContain(Infinity);
      }
    }
  });

  test('with thousands of copies of one row', () => {
    const rows = matrixOf('gaussian', 4000, 20);
    for (let row = 0; row < 4000; row++) if (row % 8 !== 0) rows.data.fill(0.25, row * 20, (row + 1) * 20);
    expectExact({ rows, k: 7 });
  });

  test.each([1e149, 1e-135, 1e-141, 1e-160, 1e-320])('with cells near %d', (size) => {
    const rows = matrixOf('gaussian', 300, 24);
    expectExact({ rows: { ...rows, data: rows.data.map((cell) => cell * size) }, k: 3 });
  });

  test('with zeros of both signs, which are equal but not identical', () => {
    const rows = matrixOf('gaussian', 300, 3);
    expectExact({ rows: { ...rows, data: rows.data.map((cell) => cell * 0) }, k: 2 });
  });

  // The bound is tight when every column of a pair rounds apart. Each pair here is almost two grid steps apart in
  // every column, at every offset from the grid, and has a rival that is farther by a hair.
  test('where rounding to the grid is at its worst', () => {
    const [groups, columns] = [150, 16];
    const { uniform } = drawsFrom(5);
    const data = new Float64Array(3 * groups * columns);
    for (let group = 0; group < groups; group++) {
      const base = uniform();
      const gap = 0.004 + 0.002 * uniform();
      data.fill(base - gap * (1 + 1e-9), 3 * group * columns);
      data.fill(base, (3 * group + 1) * columns);
      data.fill(base + gap, (3 * group + 2) * columns);
    }
    for (const k of [1, 2, 5]) expectExact({ rows: { data, rows: 3 * groups, columns }, k }, ['filter']);
  });
});
