import { expect, test } from 'vitest';
import { nearestNeighbors } from '../../src/index.js';

// The sizes have a deviation of 2, so a differing color adds 4.
const x = [
  { size: 0, color: 'red' },
  { size: 0, color: 'blue' },
  { size: 4, color: 'red' },
  { size: 4, color: null },
];

test('queries are matched to x by name and by category', () => {
  const queries = [
    { color: 'red', size: 1 },
    { color: 'green', size: 4 },
    { color: null, size: null },
  ];
  const { indices, distances } = nearestNeighbors(x, { k: 2, queries });
  expect([...indices]).toEqual([0, 1, 2, 3, 3, 0]);
  expect([...distances]).toEqual([1, 5, 4, 4, 4, 8].map(Math.sqrt));
});

test('a scale comes from x, and holds for the queries too', () => {
  const rows = [0, 10, 20, 30, 1000].map((cell) => [cell]);
  expect([...nearestNeighbors(rows, { k: 1, queries: [[-40]], scale: 'robust' }).distances]).toEqual([2]);
  expect([...nearestNeighbors([[0], [20]], { k: 1, queries: [[-40]], scale: 'standard' }).distances]).toEqual([4]);
});

test.each([
  [{ queries: [{ size: 1, colour: 'red' }] }, 'queries has no column "color"'],
  [{ queries: [{ size: 1, color: 3 }] }, 'column "color" is categorical in x, but numeric in queries'],
  [{ metric: 'cosine' }, 'categories, which have no cosine'],
])('refuses %j', (options, message) => expect(() => nearestNeighbors(x, { k: 1, ...options })).toThrow(message));
