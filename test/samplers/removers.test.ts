import { describe, expect, test } from 'vitest';
import { startRun } from '../../src/backend/run.js';
import { readDataset } from '../../src/data/dataset.js';
import { rowsByClass } from '../../src/data/labels.js';
import {
  clusterCentroids,
  condensedNeighbors,
  editedNeighbors,
  nearMiss,
  randomUndersample,
  tomekLinks,
} from '../../src/index.js';
import { startStore } from '../../src/samplers/clean/store.js';
import { overlapping } from '../support/labeled.js';
import { distance, range, removedRows } from '../support/resampled.js';

const coarse = ({ x, y }, fineness) => ({ x: x.map((row) => row.map((cell) => Math.round(fineness * cell))), y });
const squared = (a, b) => a.reduce((sum, cell, column) => sum + (cell - b[column]) ** 2, 0);

describe('randomUndersample', () => {
  const x = [
    ...range(80).map((row) => ({ at: row % 4 ? row : 1000 + row, side: row % 4 ? 'near' : 'far' })),
    ...range(8).map(() => ({ at: 0, side: 'near' })),
  ];
  const y = range(88).map((row) => row >= 80);
  const farKept = (options, seed) =>
    randomUndersample(options)
      .resample({ x, y }, { seed })
      .x.filter(({ side }) => side === 'far').length;

  test('keeps every row equally often', () => {
    const kept = range(400).flatMap((seed) => [...randomUndersample().resample({ x, y }, { seed }).origin.row]);
    for (const row of range(80)) expect(Math.abs(kept.filter((each) => each === row).length - 40)).toBeLessThan(24);
  });

  test('with replacement, repeats rows as often as independent draws do', () => {
    const sampler = randomUndersample({ replacement: true, target: { counts: { false: 60 } } });
    const drawn = range(200).map((seed) => sampler.resample({ x, y }, { seed }).origin.row.filter((row) => row < 80));
    expect(new Set(drawn.map(({ length }) => length))).toEqual(new Set([60]));
    const distinct = drawn.reduce((sum, rows) => sum + new Set(rows).size, 0) / 200;
    expect(distinct).toBeCloseTo(80 * (1 - (79 / 80) ** 60), 0);
  });

  test.each([{ stratify: 'side' }, { clusters: 2 }, { stratify: 'side', replacement: true }])(
    'with %j, keeps the shares exactly',
    (options) => {
      expect(range(20).map((seed) => farKept(options, seed))).toEqual(Array(20).fill(2));
    },
  );

  test('refuses strata that it cannot make', () => {
    expect(() => randomUndersample({ stratify: 'side', clusters: 2 })).toThrow('not both');
    expect(() => farKept({ stratify: 'Side' }, 1)).toThrow(
      'stratify names column "Side", but the columns that are not set aside are "at", "side"',
    );
  });
});

test('clusterCentroids gives each cluster its mean and mode, or its nearest member', () => {
  const x = [
    [0, 'a'],
    [1, 'b'],
    [5, 'b'],
    [1000, 'c'],
    [1001, 'c'],
    [1005, 'c'],
    [50, 'z'],
    [60, 'z'],
  ];
  const y = [0, 0, 0, 0, 0, 0, 1, 1];
  const { x: made, origin } = clusterCentroids().resample({ x, y }, { seed: 1 });
  expect(new Set(made.slice(2))).toEqual(
    new Set([
      [2, 'b'],
      [1002, 'c'],
    ]),
  );
  expect([...origin.row].sort()).toEqual([1, 4, 6, 7]);
  expect([...clusterCentroids({ keep: 'nearest' }).resample({ x, y }, { seed: 1 }).origin.row]).toEqual([1, 4, 6, 7]);
});

test('nearMiss of version 2 finds the farthest rows among categories too', () => {
  const { x, y } = overlapping([80, 20], 2);
  const rows = x.map(([a, b], row) => [a, `${row % 3}x`, b > 0]);
  const mean = x.reduce((sum, [a]) => sum + a, 0) / 100;
  const mismatch = x.reduce((sum, [a]) => sum + (a - mean) ** 2, 0) / 100;
  const between = (p, q) => Math.sqrt((p[0] - q[0]) ** 2 + mismatch * (Number(p[1] !== q[1]) + Number(p[2] !== q[2])));
  const score = (row) =>
    rows
      .filter((_, at) => y[at])
      .map((rare) => between(rows[row], rare))
      .sort((a, b) => b - a)
      .slice(0, 3)
      .reduce((a, b) => a + b);
  const worst = range(100)
    .filter((row) => !y[row])
    .sort((a, b) => score(a) - score(b))
    .slice(20);
  expect(removedRows(nearMiss({ version: 2 }).resample({ x: rows, y }), 100)).toEqual(worst.sort((a, b) => a - b));
});

test.each([1, 3, 8, 1e6])(
  'tomekLinks follows the definition on a grid of fineness %i, where distances tie',
  (fineness) => {
    const { x, y } = coarse(overlapping([150, 60, 30]), fineness);
    const nearest = x.map((row, a) => Math.min(...x.map((other, b) => (a === b ? Infinity : squared(row, other)))));
    const isLink = (a, b) => y[a] !== y[b] && squared(x[a], x[b]) === nearest[a] && nearest[a] === nearest[b];
    const linked = range(240).filter((a) => range(240).some((b) => isLink(a, b)));
    expect(removedRows(tomekLinks({ classes: 'all' }).resample({ x, y }), 240)).toEqual(linked);
  },
);

test('tomekLinks finds a link behind any number of rows that tie', () => {
  // The copies are nearest to one another, so only the last row of class 0 links with the rare row.
  const x = [...Array(100).fill([-1]), [1], [0], [50]];
  const y = [...Array(101).fill(0), 1, 1];
  expect(removedRows(tomekLinks({ classes: 'all' }).resample({ x, y }), 103)).toEqual([100, 101]);
});

test('tomekLinks links every row where all are equally far apart', () => {
  const y = range(200).map((row) => Number(row % 50 === 0));
  const { notes } = tomekLinks().resample({ x: y.map((_, row) => [`name ${row}`]), y }).report;
  expect(notes).toEqual([expect.stringContaining('would have removed every row')]);
});

test('editedNeighbors by majority keeps a row whose vote is tied, whatever its label', () => {
  const x = [0, 1, 2, 3, 100, 101, 102].map((cell) => [cell]);
  for (const [a, b] of ['ab', 'ba']) {
    const result = editedNeighbors({ k: 2, vote: 'majority', classes: 'all' }).resample({
      x,
      y: [a, a, b, b, a, a, b],
    });
    expect(removedRows(result, 7)).toEqual([6]);
  }
});

test.each([
  ['two classes', overlapping([500, 60], 3), {}],
  ['three classes, all cleaned', overlapping([200, 150, 100], 2), { classes: 'all' }],
  ['contradictory duplicates', coarse(overlapping([300, 100], 2), 2), {}],
])('condensedNeighbors keeps a set that classifies every row rightly: %s', (_, { x, y }, options) => {
  const result = condensedNeighbors(options).resample({ x, y }, { seed: 1 });
  const removed = removedRows(result, y.length);
  expect(removed.length).toBeGreaterThan(y.length / 4);
  for (const row of removed) {
    const nearest = (own) =>
      Math.min(...result.x.filter((_, at) => (result.y[at] === y[row]) === own).map((kept) => distance(kept, x[row])));
    expect(nearest(true) < nearest(false) || nearest(true) === 0).toBe(true);
  }
});

test.each([
  [2, [300, 60]],
  [3, [300, 60]],
  [5, [200, 150, 1]],
  [5, [300, 1]],
])('condensedNeighbors with k = %i keeps what showing the rows one at a time keeps: %j', (k, classSizes) => {
  const { x, y } = overlapping(classSizes, 2);
  const run = startRun({ seed: 1 });
  const { labels } = readDataset({ x, y });
  const cleaned = classSizes.map((_, code) => code < classSizes.length - 1);
  const isStored = startStore(labels, cleaned, 1, run);
  const order = rowsByClass(labels).flatMap((rows, code) => [...run.random.fork('order', code).shuffle(rows)]);
  const isRight = (row) =>
    range(y.length)
      .filter((other) => isStored[other])
      .sort((a, b) => squared(x[row], x[a]) - squared(x[row], x[b]))
      .slice(0, k)
      .filter((other) => y[other] === y[row]).length >
    k / 2;
  for (let grew = true; grew; ) {
    grew = false;
    for (const row of order) if (!isStored[row] && !isRight(row)) [isStored[row], grew] = [1, true];
  }
  const removed = removedRows(condensedNeighbors({ k }).resample({ x, y }, { seed: 1 }), y.length);
  expect(removed).toEqual(range(y.length).filter((row) => !isStored[row]));
  expect(removed.length).toBeGreaterThan(y.length / 10);
});
