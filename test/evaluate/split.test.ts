import { expect, test } from 'vitest';
import { logisticRegression, smote, split } from '../../src/index.js';
import { blobs } from '../support/labeled.js';

const { x, y } = blobs([90, 10], 2);
const records = x.map(([amount], row) => ({
  amount,
  day: new Date(2024, 0, 100 - row),
  user: `u${row % 20}`,
  fraud: y[row] === 1,
}));

test('each part has its share of each class, in the caller’s form and order', () => {
  const data = { x: { data: Float32Array.from(x.flat()), rows: 100, columns: 4 }, y: Uint8Array.from(y) };
  const { train, test, rows } = split(data, { test: 0.2, seed: 1 });
  expect([train.y, test.y].map((labels) => labels.filter(Boolean).length)).toEqual([8, 2]);
  expect(test.x).toEqual({ data: Float32Array.from(rows.test.flatMap((row) => x[row])), rows: 20, columns: 4 });
  expect([...rows.train, ...rows.test].sort((a, b) => a - b)).toEqual([...y.keys()]);
  expect(split(data, { test: 0.2 }, { seed: 1 }).rows).toEqual(rows);
});

test('groups stay whole, and the label and group columns never become features', () => {
  const { train, test } = split({ x: records, y: 'fraud', groups: 'user', ignore: ['day'] }, { seed: 1 });
  expect(test.groups.filter((user) => train.groups.includes(user))).toEqual([]);
  expect(
    logisticRegression()
      .fit(train)
      .columns.map(({ name }) => name),
  ).toEqual(['amount']);
});

test('by time, the latest rows are held out, and the column of times is ignored', () => {
  const { train, rows } = split({ x: records, y: 'fraud' }, { time: 'day', test: 0.1, gap: 5 });
  expect(rows).toEqual({ test: [...y.keys()].slice(0, 10), train: [...y.keys()].slice(15) });
  expect(train.ignore).toEqual(['day', 'fraud']);
});

test('numbers to predict are split without strata', () => {
  expect(split({ x, y: x.map(([cell]) => cell) }).test.y).toHaveLength(25);
});

test('a part that lacks a class gets a note', () => {
  expect(split(blobs([20, 1], 1)).notes).toEqual(['the test part has no row of class 1.']);
});

test('a sampler’s result, and a misspelled column of times, are refused', () => {
  expect(() => split(smote().resample({ x, y }))).toThrow("split: the data is a sampler's result");
  expect(() => split({ x: records, y: 'fraud' }, { time: 'Day' })).toThrow(
    'time names column "Day", but x has no such column. Did you mean "day"?',
  );
});
