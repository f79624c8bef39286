import { expect, test } from 'vitest';
import {
  chain,
  editedNeighbors,
  mlsmote,
  nearMiss,
  randomOversample,
  randomUndersample,
  samplerFromJSON,
  smote,
  smoteEnn,
  smoteTomek,
  tomekLinks,
} from '../../src/index.js';
import { overlapping } from '../support/labeled.js';
import { newRows, sizes } from '../support/resampled.js';

const data = overlapping([80, 30, 15]);
const run = { seed: 4 };

test.each([
  [chain(smote(), editedNeighbors()), editedNeighbors()],
  [chain(smote(), nearMiss({ target: { counts: { 1: 40 } } })), nearMiss({ target: { counts: { 1: 40 } } })],
  [smoteEnn(), editedNeighbors({ classes: 'all' })],
  [smoteTomek(), tomekLinks({ classes: 'all' })],
])('chain %# equals its steps run by hand, with origins in the input', (whole, second) => {
  const grown = smote().resample(data, run);
  const byHand = second.resample(grown, run);
  const { x, y, origin } = whole.resample(data, run);
  expect(y.length).toBeLessThan(grown.y.length);
  expect([x, y]).toEqual([byHand.x, byHand.y]);
  for (const part of ['row', 'neighbor', 'step']) {
    expect([...origin[part]]).toEqual([...byHand.origin.row].map((row) => grown.origin[part][row]));
  }
});

test('random over- and under-sampling meet in the middle', () => {
  const both = chain(randomOversample({ target: { ratio: 0.5 } }), randomUndersample({ target: { ratio: 0.8 } }));
  const result = both.resample(data, run);
  expect(sizes(result)).toEqual([50, 40, 40]);
  expect(result.x).toEqual(Array.from(result.origin.row, (row) => data.x[row]));
  const distinct = (label) => new Set(result.origin.row.filter((row) => data.y[row] === label)).size;
  expect([0, 1, 2].map(distinct)).toEqual([50, 30, 15]);
});

test('smoteEnn cleans a class that is still the smallest', () => {
  const [, rare] = smoteEnn({ target: { ratio: 0.5 } }).resample(overlapping([100, 20]), run).report.classes;
  expect(rare.after).toBeLessThan(50);
});

test('a copy of a blend keeps its parents, and a blend of blends names only its seed', () => {
  const half = smote({ target: { ratio: 0.5 } });
  const copies = newRows(chain(half, randomOversample()).resample(data, run), 125);
  const blends = newRows(half.resample(data, run), 125);
  for (const made of copies)
    expect(made.neighbor < 0 ? [{ ...made, cells: data.x[made.seed] }] : blends).toContainEqual(made);
  const twice = newRows(chain(half, smote()).resample(data, run), 125).filter(({ neighbor }) => neighbor < 0);
  expect(twice.some(({ cells, seed }) => cells[0] !== data.x[seed][0])).toBe(true);
});

test('nesting changes nothing, and a description nests too', () => {
  const [a, b, c] = [0.4, 0.7, 1].map((ratio) => smote({ target: { ratio } }));
  const nested = chain(chain(a, b), c);
  expect(nested.resample(data, run)).toEqual(chain(a, b, c).resample(data, run));
  expect(nested.toJSON().options.steps[0].options.steps[1]).toEqual({
    method: 'smote',
    options: { k: 5, target: { ratio: 0.7 }, scale: 'none' },
  });
  expect(samplerFromJSON(nested.toJSON()).resample(data, run)).toEqual(nested.resample(data, run));
});

test('a sampler is not changed by what happens to its options later', () => {
  const counts = new Map([[2, 20]]);
  const sampler = smote({ target: { counts } });
  counts.set(2, 70);
  expect(sampler.resample(data).y.length).toBe(130);
});

test.each([
  [() => smote({ categorical_features: [1] }), /It goes with the data/],
  [() => chain(), /one or more samplers/],
  [() => chain(smote), /step 0 must be a sampler of classes, but got a function. Call it first/],
  [() => chain(smote(), mlsmote()), /step 1 must be a sampler of classes, but got mlsmote/],
  [() => samplerFromJSON({ method: 'smoet', options: {} }), /Did you mean "smote"/],
  [() => samplerFromJSON({ method: 'constructor', options: {} }), /no sampler named "constructor"/],
  [() => samplerFromJSON('smote'), /must be \{ method, options \}/],
])('refuses bad step or description %#', (call, message) => expect(call).toThrow(message));

test('a chain whose middle stage is large enough to be freed early leaves its input and its result whole', () => {
  const x = { data: Float64Array.from({ length: 2.4e6 }, (_, at) => at), rows: 1200, columns: 2000 };
  const y = Array.from({ length: 1200 }, (_, row) => Number(row < 20));
  const steps = [randomOversample({ target: { ratio: 0.5 } }), randomUndersample(), randomOversample()];
  const result = chain(...steps).resample({ x, y }, { seed: 1 });
  expect(result.x.rows).toBe(1180);
  expect(result.origin.row.every((row, at) => result.x.data[2000 * at + 7] === 2000 * row + 7)).toBe(true);
  expect(x.data.length).toBe(2.4e6);
});
