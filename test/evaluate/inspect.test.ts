import { expect, test } from 'vitest';
import { inspect } from '../../src/index.js';
import { blobs } from '../support/labeled.js';
import { drawsFrom } from '../support/shapes.js';

test('rows are safe, borderline, rare or outlying by their five nearest', () => {
  // Clusters of six rows, far apart. A rare row's neighbors of its class are the others in its cluster.
  const rareInCluster = [6, 5, 4, 3, 2, 1, 0, 0, 0, 0];
  const x = rareInCluster.flatMap((_, cluster) => [0, 1, 2, 3, 4, 5].map((place) => [100 * cluster + place / 2]));
  const y = rareInCluster.flatMap((rare) => [0, 1, 2, 3, 4, 5].map((place) => place < rare));
  const { classes, imbalance } = inspect({ x, y });
  expect(classes[1]).toEqual({
    label: true,
    rows: 21,
    share: 0.35,
    overlap: { safe: 11 / 21, borderline: 7 / 21, rare: 2 / 21, outlying: 1 / 21 },
  });
  expect(imbalance).toBe(39 / 21);
});

test('IDs, leaks and constants are named, and honest columns are not', () => {
  const { uniform } = drawsFrom(9);
  const { x, y } = blobs([900, 100], 1.2);
  const records = x.map(([signal, noise], row) => ({
    signal,
    noise,
    cents: Math.floor(1e7 * uniform()),
    paid: Math.floor(50 * uniform()),
    city: `c${Math.floor(40 * uniform())}`,
    line: 5000 + 3 * row,
    token: `t${(row * 7919) % 1009}`,
    customerId: row % 200,
    country: 'NZ',
    review: y[row] + 0.9 * uniform(),
    refund: y[row] === 1 && uniform() < 0.7 ? 'yes' : null,
    fraud: y[row],
  }));
  const result = inspect({ x: records, y: 'fraud' });
  const suspects = result.columns.filter(({ suspect }) => suspect !== null).map(({ name, suspect }) => [name, suspect]);
  expect(Object.fromEntries(suspects)).toEqual({
    line: 'id',
    token: 'id',
    customerId: 'group',
    country: 'constant',
    review: 'leak',
    refund: 'leak',
  });
  // Two unit Gaussians 1.2 apart have a ROC AUC of Φ(1.2 ÷ √2) = 0.80.
  expect(result.columns[0].strength).toBeCloseTo(0.8, 1);
  expect(result.advice[0]).toContain('"review", "refund"');
  expect(result.advice.join(' ')).toContain('Always answering 0 is right 90% of the time');
  expect(JSON.parse(JSON.stringify(result))).toEqual(result);
  expect(inspect({ x: records, y: 'fraud' })).toEqual(result);
});

test('missing cells and contradictory copies are counted, whatever an ID says', () => {
  const { x, y } = blobs([30, 10], 1);
  const rows = [...x, [0, null, 1, null], [-0, Number.NaN, 1, undefined], [0, null, 1, null], x[0], [0, 0, 1, null]];
  const result = inspect({ x: rows.map((row, id) => [...row, id]), y: [...y, 0, 0, 1, y[0], 1] });
  expect(result.duplicates).toEqual({ rows: 3, contradictory: 3, examples: [[40, 42]] });
  expect(result.missing).toEqual({ cells: 7, rows: 4 });
});

test('one row, one class, and balanced classes each get an answer', () => {
  expect(inspect({ x: [[1]], y: ['a'] }).advice.at(-1)).toBe('Every label is "a", so there is nothing to learn.');
  expect(inspect(blobs([50, 50], 0)).advice).toEqual(['The classes are near balance, so no remedy should be needed.']);
});

test('a column without a single value is called empty', () => {
  const x = Array.from({ length: 40 }, (_, row) => ({ size: row % 7, note: null, site: 3, rare: row < 10 }));
  const { columns, advice } = inspect({ x, y: 'rare' });
  expect(columns.map(({ kind }) => kind)).toEqual(['numeric', 'empty', 'numeric']);
  expect(advice).toContain('Column "note" has no values. Check that it was read rightly, or list it in ignore.');
  expect(advice).toContain('Column "site" has only one value, and can be ignored.');
});
