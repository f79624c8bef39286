import { describe, expect, test } from 'vitest';
import { CounterweightError, nearestNeighbors } from '../../src/index.js';
import offsetCase from '../fixtures/cases/large-offset.json';
import { backendNames } from '../support/backends.js';
import { matrixOf, toArrays } from '../support/shapes.js';

describe.each(backendNames)('on %s', (backend) => {
  const find = (x, options) => {
    const { indices, distances } = nearestNeighbors(x, options, { backend });
    return { indices: [...indices], distances: [...distances] };
  };

  test('distances are not squared, and the nearest comes first', () => {
    const x = { data: Int8Array.of(0, 0, 3, 4, 9, 12), rows: 3, columns: 2 };
    expect(find(x, { k: 2 })).toEqual({ indices: [1, 2, 0, 2, 1, 0], distances: [5, 15, 5, 10, 10, 15] });
  });

  test('a row is left out of its own list by index, so its copies stay in', () => {
    expect(find([[1], [1], [1], [2]], { k: 2 }).indices).toEqual([1, 2, 0, 2, 0, 1, 0, 1]);
  });

  test('a query may have any row, even when the queries are x itself', () => {
    const x = { data: Float64Array.of(5, 6), rows: 2, columns: 1 };
    expect(find(x, { k: 2, queries: x })).toEqual({ indices: [0, 1, 1, 0], distances: [0, 1, 0, 1] });
    expect(find(x, { k: 1, queries: [] })).toEqual({ indices: [], distances: [] });
  });

  test('a large offset changes no neighbor', () => {
    const moved = offsetCase.x.map(([first, ...rest]) => [first + 1.7e9, ...rest]);
    expect(find(moved, { k: 5 }).indices).toEqual(find(offsetCase.x, { k: 5 }).indices);
  });

  test('a missing cell counts as the median of the rows searched, and the input is not changed', () => {
    const x = { data: Float64Array.of(0, 2, Number.NaN, 4, 100), rows: 5, columns: 1 };
    expect(find(x, { k: 2, queries: [[null], [1000]] })).toEqual({
      indices: [2, 1, 4, 3],
      distances: [0, 1, 900, 996],
    });
    expect(x.data[2]).toBeNaN();
  });

  test('cosine distance is one less the cosine of the angle', () => {
    const x = toArrays(matrixOf('rows of every size', 300, 17));
    const dot = (a, b) => a.reduce((sum, cell, column) => sum + cell * b[column], 0);
    const { indices, distances } = find(x, { k: 4, metric: 'cosine' });
    for (const [query, a] of x.entries()) {
      const all = x.map((b, row) => ({ row, distance: 1 - dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) }));
      const nearest = all.filter(({ row }) => row !== query).sort((p, q) => p.distance - q.distance);
      for (let rank = 0; rank < 4; rank++) {
        expect(indices[4 * query + rank]).toBe(nearest[rank].row);
        expect(distances[4 * query + rank]).toBeCloseTo(nearest[rank].distance, 13);
      }
    }
  });

  test('under cosine, a row of zeros is at 1 from any direction, and a tiny row keeps its own', () => {
    expect(find([[0], [1e-200], [-7]], { k: 3, queries: [[1e150]], metric: 'cosine' })).toEqual({
      indices: [1, 0, 2],
      distances: [0, 1, 2],
    });
  });

  const matrix = (...cells) => ({ data: Float64Array.from(cells), rows: cells.length, columns: 1 });
  test.each([
    [[[1], [2, 3]], {}, 'INVALID_DATA', 'row 1 has 2 columns, but row 0 has 1.'],
    [[[1], [Infinity]], {}, 'INVALID_DATA', 'row 1, column 0 is Infinity'],
    [matrix(1, 2, -1e151), {}, 'INVALID_DATA', 'row 2, column 0 is -1e+151'],
    [{ ...matrix(0, 0), data: Float32Array.of(1, -Infinity) }, {}, 'INVALID_DATA', 'row 1, column 0 is -Infinity'],
    [{ ...matrix(1, 2), rows: 3 }, {}, 'INVALID_DATA', 'holds 2 cells, which is not 3 rows of 1 column'],
    [{ ...matrix(1, 2), data: [1, 2] }, {}, 'INVALID_DATA', 'x.data must be a typed array'],
    [[], {}, 'INVALID_DATA', 'x has no rows'],
    [[[], []], {}, 'INVALID_DATA', 'x has no columns'],
    [null, {}, 'INVALID_DATA', 'but got null'],
    [matrix(1, 2), { k: 1, queries: [[1, 2]] }, 'INVALID_DATA', 'queries has 2 columns, but x has 1'],
    [matrix(1, 2), { k: 1, queries: [[1], [Infinity]] }, 'INVALID_DATA', 'row 1 of queries, column 0'],
    [matrix(1, 2), { k: 2 }, 'INVALID_OPTION', 'k is 2, but each row has only 1 other'],
    [matrix(1, 2), { k: 0 }, 'INVALID_OPTION', 'option "k" must be a whole number, at least 1, but got 0'],
    [matrix(1, 2), { n_neighbors: 1 }, 'INVALID_OPTION', 'Did you mean "k"?'],
    [matrix(1, 2), { metric: 'l1' }, 'INVALID_OPTION', 'must be one of "euclidean", "cosine"'],
    [{ data: new Int8Array(2e6), rows: 2e6, columns: 1 }, { k: 1e6 }, 'TOO_LARGE', 'but this machine has'],
  ])('bad input is refused with its cause: case %#', (x, options, code, message) => {
    expect(() => find(x, options)).toThrow(CounterweightError);
    expect(() => find(x, options)).toThrow(expect.objectContaining({ code, method: 'nearestNeighbors' }));
    expect(() => find(x, options)).toThrow(message);
  });
});
