import { expect, test } from 'vitest';
import { sortNumbers } from '../../src/core/sort.js';
import { drawsFrom } from '../support/shapes.js';

const { uniform, normal } = drawsFrom(1);

test.each(
  Object.entries({
    normal,
    'every magnitude and sign': () => normal() * 10 ** (600 * uniform() - 300),
    'apart only in the last bits': () => (uniform() < 0.5 ? -1 : 1) * (1 + 1e-9 * uniform()),
    'few values, with both zeros': () => Math.round(normal()),
    subnormal: () => normal() * 1e-320,
    'extremes among equals': () => [Number.MAX_VALUE, -Number.MAX_VALUE][Math.floor(500 * uniform())] ?? 0.5,
  }),
)('sorts numbers, and their cargo with them: %s', (_, draw) => {
  for (const length of [0, 1, 17, 300, 20_000]) {
    const given = Float64Array.from({ length }, draw);
    const values = given.slice();
    const rows = given.map((_, row) => row);
    sortNumbers(values, rows);
    expect(given.toSorted().every((value, i) => value === values[i] && value === given[rows[i]])).toBe(true);
    expect(new Set(rows).size).toBe(length);
  }
});
