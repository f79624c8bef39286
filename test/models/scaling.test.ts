import { expect, test } from 'vitest';
import { fitScaling, standardize } from '../../src/models/scaling.js';
import { drawsFrom } from '../support/shapes.js';

test.each([1, 2, 1500])('%i rows are standardized as the formula says, with their categories last', (rows) => {
  const { normal, uniform } = drawsFrom(rows);
  const columns = [{ name: 0, levels: ['a', 'b'] }, { name: 1 }, { name: 2, levels: ['c'] }, { name: 3 }, { name: 4 }];
  const orMissing = (cell) => (uniform() < 0.3 ? Number.NaN : cell);
  const cells = Array.from({ length: rows }, (_, row) => [row % 2, 1e9 + normal(), 0, normal(), 7].map(orMissing));
  const x = { data: new Float64Array(cells.flat()), rows, columns: 5 };
  const standardized = (column) => {
    const present = cells.map((row) => row[column]).filter((cell) => !Number.isNaN(cell));
    const mean = present.reduce((sum, cell) => sum + (cell - present[0]), 0) / present.length + present[0];
    const deviation = Math.sqrt(present.reduce((sum, cell) => sum + (cell - mean) ** 2, 0) / rows);
    return cells.map((row) => (row[column] - mean) / deviation || 0);
  };
  const inputs = (column, first, missing) => cells.map((row) => first + row[column] || missing);
  const expected = [standardized(1), standardized(3), standardized(4), inputs(0, 3, 5), inputs(2, 6, 7)];
  const { data } = standardize(x, fitScaling(x, columns));
  expect(Math.max(...data.map((cell, at) => Math.abs(cell - expected[at % 5][Math.floor(at / 5)])))).toBeLessThan(1e-6);
});
