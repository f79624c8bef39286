import { describe, expect, test } from 'vitest';
import { startRun } from '../../src/backend/run.js';
import { Random } from '../../src/core/random.js';
import { readDataset } from '../../src/data/dataset.js';
import {
  adasyn,
  borderlineSmote,
  clusterCentroids,
  oneSidedSelection,
  randomOversample,
  samplerFromJSON,
  smote,
} from '../../src/index.js';
import { spaceOf, squaredDistance } from '../../src/neighbors/space.js';
import { valueDifferences } from '../../src/neighbors/value-difference.js';
import { startStore } from '../../src/samplers/clean/store.js';
import { sparsities } from '../../src/samplers/over/kmeans-smote.js';
import recorded from '../fixtures/samplers.json';
import { distance, newRows, range, removedRows } from '../support/resampled.js';

const ascending = (rows) => [...new Set(rows)].sort((a, b) => a - b);

/** With this many new rows, every seed blends with each of its neighbors. */
function expectNeighbors(data, label, neighbors) {
  const made = newRows(smote({ target: { counts: { [label]: 6000 } } }).resample(data, { seed: 1 }), data.y.length);
  const seeds = range(data.y.length).filter((row) => data.y[row] === label);
  const used = seeds.map((row) => ascending(made.filter(({ seed }) => seed === row).map(({ neighbor }) => neighbor)));
  expect(used).toEqual(neighbors.map(ascending));
}

describe.each(Object.entries(recorded.sets))(`${recorded.peer} on %s`, (_, peer) => {
  const { x, y, rare } = peer;
  const own = range(y.length).filter((row) => y[row] === rare);

  test.each(peer.cleaned)('$method $options keeps the same rows', ({ method, options, removed }) => {
    expect(removed.length).toBeGreaterThan(0);
    expect(removedRows(samplerFromJSON({ method, options }).resample({ x, y }), y.length)).toEqual(removed);
  });

  test('smote blends with the same neighbors', () => expectNeighbors({ x, y }, rare, peer.neighbors));

  test.each([1, 2])('borderlineSmote of kind %i seeds the same rows in danger', (kind) => {
    const made = newRows(borderlineSmote({ kind }).resample({ x, y }), y.length);
    expect(ascending(made.map(({ seed }) => seed))).toEqual(peer.danger);
  });

  test('adasyn gives each row the same quota, but for rounding', () => {
    const made = newRows(adasyn({ target: { counts: { [rare]: 5000 } } }).resample({ x, y }), y.length);
    for (const [at, row] of own.entries()) {
      const quota = made.filter(({ seed }) => seed === row).length;
      expect(Math.abs(quota - peer.quotas[at])).toBeLessThanOrEqual(Math.min(1, peer.quotas[at]));
    }
  });

  test('kmeansSmote weighs clusters alike', () => {
    const groups = [Int32Array.from(own.slice(0, 8)), Int32Array.from(own.slice(8))];
    const [a, b] = sparsities(spaceOf(readDataset({ x, y }).features, 'none'), groups, undefined, Random.from(1));
    expect(a / b / (peer.sparsities[0] / peer.sparsities[1])).toBeCloseTo(1, 6);
  });

  test('clusterCentroids fits about as closely', () => {
    const result = clusterCentroids().resample({ x, y }, { seed: 1 });
    const centroids = result.x.filter((_, row) => result.y[row] === 0);
    const squares = x
      .filter((_, row) => y[row] === 0)
      .map((row) => Math.min(...centroids.map((at) => distance(row, at))) ** 2);
    expect(squares.reduce((a, b) => a + b)).toBeLessThan(1.25 * peer.inertia);
  });

  test('jitter has the same spread', () => {
    const result = randomOversample({ jitter: 1, target: { counts: { [rare]: 10_000 } } }).resample(
      { x, y },
      { seed: 1 },
    );
    const made = newRows(result, y.length);
    for (const [column, spread] of peer.jitter.entries()) {
      const squares = made.reduce((sum, { cells, seed }) => sum + (cells[column] - x[seed][column]) ** 2, 0);
      expect(Math.sqrt(squares / made.length) / spread).toBeCloseTo(1, 1);
    }
  });

  test.each(peer.oneSided)('oneSidedSelection from row $start keeps the same rows', ({ start, removed }) => {
    const { labels } = readDataset({ x, y });
    const seed = range(5000).find((seed) => startStore(labels, [true, false], 1, startRun({ seed }))[start] === 1);
    expect(removedRows(oneSidedSelection().resample({ x, y }, { seed }), y.length)).toEqual(removed);
  });
});

describe(`${recorded.peer} on categories`, () => {
  const { x, y, neighbors, valueDifferences: distances } = recorded.categories;

  test('SMOTE-NC blends with the same neighbors', () =>
    expectNeighbors({ x, y, categorical: [3, 4, 5, 6] }, 1, neighbors));

  test('value differences are the same, up to a constant factor', () => {
    const dataset = readDataset({ x, y, ignore: [0, 1, 2], categorical: [3, 4, 5, 6] });
    const space = valueDifferences(dataset)(Int32Array.from(range(y.length).filter((row) => y[row] === 1)));
    for (const [row, expected] of distances.entries())
      expect(2 * squaredDistance(space, 0, row)).toBeCloseTo(expected, 12);
  });
});
