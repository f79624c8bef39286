/** Small inputs on which other libraries go wrong. Each file states its right result. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  adasyn,
  borderlineSmote,
  editedNeighbors,
  instanceHardness,
  kmeansSmote,
  nearMiss,
  randomOversample,
  smote,
  svmSmote,
  tomekLinks,
} from '../../src/index.js';
import { newRows, range, removedRows, sizes } from '../support/resampled.js';

function load(name: string) {
  const { x, y } = JSON.parse(readFileSync(new URL(`../fixtures/cases/${name}.json`, import.meta.url), 'utf8'));
  return { x, y };
}

const flat = (Type, { x, y }) => ({ x: { data: Type.from(x.flat()), rows: x.length, columns: x[0].length }, y });

test.each([
  ['adasyn-off-count', adasyn(), [60, 60], /^$/],
  ['adasyn-rounds-to-zero', adasyn(), [33, 33], /^$/],
  ['adasyn-separable', adasyn(), [30, 30], /no row was hard in class 1/],
  ['borderline-noop', borderlineSmote(), [30, 30], /no row was on the border in class 1/],
  [
    'enn-wipes-class',
    editedNeighbors(),
    [12, 6],
    /cleaning stopped for class 0, because it would have removed every row/,
  ],
  ['float-multiclass', smote({ target: { ratio: 0.5 } }), [30, 15, 15], /^$/],
  ['float-truncation', randomOversample({ target: { ratio: 0.57 } }), [100, 57], /^$/],
  ['kmeans-identical', kmeansSmote(), [12, 12], /^$/],
  ['kmeans-no-cluster', kmeansSmote(), [100, 100], /no cluster was rich enough in class 1/],
  ['nearmiss3-short', nearMiss({ version: 3 }), [20, 20], /shortlisted only \d+ rows of class 0/],
  ['singleton-class', smote(), [20, 20], /class 1 has only one row, so it is copied/],
  ['svmsmote-short', svmSmote(), [60, 60], /^$/],
  ['iht-string-labels', instanceHardness(), [12, 12], /^$/],
  ['too-few-for-k', smote(), [20, 20], /class 1 has only 4 rows, so k is 3/],
])('%s', (name, sampler, expected, note) => {
  const result = sampler.resample(load(name), { seed: 1 });
  expect(sizes(result)).toEqual(expected);
  expect(result.report.notes.join(' ')).toMatch(note);
  expect(result.x.flat().every(Number.isFinite)).toBe(true);
});

test('int-truncation', () => {
  const data = flat(Int32Array, load('int-truncation'));
  const cells = range(30).flatMap((seed) => {
    const { x } = smote().resample(data, { seed });
    return range(x.rows)
      .slice(data.y.length)
      .map((row) => x.data[2 * row]);
  });
  expect(cells.reduce((a, b) => a + b) / cells.length).toBeCloseTo(0.5, 1);
});

test('uint8-wrap', () => {
  const { x, origin } = smote().resample(flat(Uint8Array, load('uint8-wrap')), { seed: 1 });
  for (const row of range(x.rows).slice(106)) {
    expect((x.data[row] - x.data[origin.row[row]]) * (x.data[row] - x.data[origin.neighbor[row]])).toBeLessThanOrEqual(
      0,
    );
  }
  expect(x.rows).toBe(200);
});

test('nan-in-majority', () => {
  const result = smote().resample(load('nan-in-majority'));
  expect([sizes(result), result.x[3], result.report.missing]).toEqual([[20, 20], [null, -0.151], 1]);
});

test('smotenc-int-matrix', () => {
  const { x } = smote().resample({ ...flat(Int32Array, load('smotenc-int-matrix')), categorical: [1] });
  expect(
    range(x.rows)
      .slice(46)
      .map((row) => x.data[2 * row + 1]),
  ).toEqual(Array(34).fill(2));
});

test('smotenc-zero-std-two-levels', () => {
  const made = newRows(smote({ k: 3 }).resample({ ...load('smotenc-zero-std-two-levels'), categorical: [1] }), 50);
  expect(new Set(made.map(({ cells }) => cells[1]))).toEqual(new Set([2, 3]));
});

test('tomek-duplicate', () => {
  const { x, y } = load('tomek-duplicate');
  const rotations = range(7).map((shift) => range(7).map((at) => (at + shift) % 7));
  for (const order of [...rotations, ...rotations.map((rows) => rows.toReversed())]) {
    const data = { x: order.map((row) => x[row]), y: order.map((row) => y[row]) };
    expect(removedRows(tomekLinks().resample(data), 7).map((at) => order[at])).toEqual([0]);
    expect(
      removedRows(tomekLinks({ classes: 'all' }).resample(data), 7)
        .map((at) => order[at])
        .sort(),
    ).toEqual([0, 1]);
  }
});
