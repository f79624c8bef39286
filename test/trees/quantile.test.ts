import fc from 'fast-check';
import { expect, test } from 'vitest';
import { weightedQuantile } from '../../src/trees/quantile.js';

test('a weighted quantile is the plain quantile of so many copies', () => {
  const rows = fc.array(fc.tuple(fc.integer({ min: -8, max: 8 }), fc.integer({ min: 1, max: 4 })), {
    minLength: 1,
    size: 'medium',
  });
  const property = fc.property(rows, fc.constantFrom(0.125, 0.5, 0.875), (pairs, share) => {
    const copies = Float64Array.from(pairs.flatMap(([value, weight]) => new Array(weight).fill(value))).sort();
    const [values, weights] = [0, 1].map((side) => Float64Array.from(pairs, (pair) => pair[side]));
    expect(weightedQuantile(values, weights, share)).toBe(copies[Math.ceil(share * copies.length) - 1]);
  });
  fc.assert(property, { seed: 1 });
});
