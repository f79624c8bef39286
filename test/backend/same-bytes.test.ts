import { expect, test } from 'vitest';
import { nearestNeighbors, randomOversample, randomUndersample, smote } from '../../src/index.js';
import { everywhere, sameBytes } from '../support/backends.js';
import { matrixOf } from '../support/shapes.js';

function expectSameEverywhere(call) {
  const [[, expected], ...others] = everywhere(call);
  for (const [where, arrays] of others) {
    for (const [index, array] of arrays.entries()) expect(sameBytes(array, expected[index]), where).toBe(true);
  }
}

// Large enough that the addon divides every phase among threads, with one size for each strategy of the search.
const inputs = [
  ['gaussian', 30, Float64Array],
  ['grid of tenths', 5, Float64Array],
  ['heavy tails (Cauchy)', 21, Float32Array],
  ['integer grid', 12, Int16Array],
];

test.each(inputs)('one seed gives the same bytes everywhere, on %s', (shape, columns, Type) => {
  const x = { data: new Type(matrixOf(shape, 12_000, columns).data), rows: 12_000, columns };
  const y = Int32Array.from({ length: x.rows }, (_, row) => (row % 4 === 0 ? 1 : row % 50 === 1 ? 2 : 0));
  for (const sampler of [smote(), randomOversample(), randomUndersample()]) {
    expectSameEverywhere((run) => {
      const result = sampler.resample({ x, y }, { ...run, seed: 7 });
      expect(result.report.backend).toBe(run.backend);
      return [result.x.data, result.y, ...Object.values(result.origin)];
    });
  }
});

test.each(['euclidean', 'cosine'])('%s neighbors are the same bytes everywhere', (metric) => {
  const x = matrixOf('grid of tenths', 3000, 24);
  expectSameEverywhere((run) => Object.values(nearestNeighbors(x, { k: 6, metric }, run)));
});
