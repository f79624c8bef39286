import { tableFromJSON } from 'apache-arrow';
import { describe, expect, test } from 'vitest';
import { mlsmote, samplerFromJSON, smogn, smoter } from '../../src/index.js';
import { everywhere } from '../support/backends.js';
import { newRows, range, sizes } from '../support/resampled.js';

describe('mlsmote', () => {
  // The ratios are 1, 1.2 and 4, with a mean of 2.07, so only "rare" is rare.
  const y = [
    ...range(9).map((row) => (row < 8 ? ['a', 'b'] : ['a'])),
    ['rare', 'a', 'b'],
    ['rare', 'a', 'b'],
    ['a', 'rare'],
    [],
  ];
  const x = y.map((labels, row) => ({ size: row + 0.5, labels }));
  const data = { x, y: 'labels' };

  test('blends each row of a rare label with another that has it', () => {
    const result = mlsmote({ k: 2, perRow: 2 }).resample(data, { seed: 1 });
    const made = newRows(result, 13);
    expect(made.map(({ seed }) => seed)).toEqual([9, 9, 10, 10, 11, 11]);
    for (const { cells, label, seed, neighbor, step } of made) {
      expect([9, 10, 11].filter((row) => row !== seed)).toContain(neighbor);
      expect(cells).toEqual({ size: seed + 0.5 + step * (neighbor - seed), labels: label });
    }
    expect(result.report.classes).toEqual([
      { label: 'a', before: 12, after: 18 },
      { label: 'b', before: 10, after: 16 },
      { label: 'rare', before: 3, after: 9 },
    ]);
  });

  test.each([
    ['ranking', 2, ['a', 'b', 'rare']],
    ['ranking', 1, ['a', 'rare']],
    ['union', 1, ['a', 'b', 'rare']],
    ['intersection', 2, ['a', 'rare']],
  ])('labels by %s among %i neighbors', (labels, k, expected) => {
    expect(mlsmote({ k, labels }).resample(data).y.at(-1)).toEqual(expected);
  });

  test('copies a lone row, and leaves even labels alone, with notes', () => {
    const lone = mlsmote().resample({ x: [[1], [2], [3]], y: [[0], [0], [0, 1]] });
    expect([lone.x[3], lone.y[3], lone.report.notes]).toEqual([
      [3],
      [0, 1],
      ['label 1 has only one row, so it is copied.'],
    ]);
    const even = mlsmote().resample({ x: range(21).map((row) => [row]), y: range(21).map((row) => [row % 7]) });
    expect([even.y.length, even.report.notes.length]).toEqual([21, 1]);
  });

  test.each([
    [['a', 'b'], /needs an array of its labels/],
    [
      [
        [0, 1, 0],
        [1, 0, 0],
      ],
      /holds 0 twice. List the labels that a row has/,
    ],
    [[['a'], [1]], /all strings or all whole numbers/],
  ])('refuses the labels %j', (y, message) => expect(() => mlsmote().resample({ x: [[1], [2]], y })).toThrow(message));
});

describe.each([smoter, smogn].map((create) => [create.definition.method, create]))('%s', (_, create) => {
  const values = range(100).map((row) => (row < 90 ? row : 10 * row));
  const x = values.map((value, row) => [value / 2, Math.sin(row)]);

  test('balances the rare range against the usual one, at the same total', () => {
    const result = create({ above: 500 }).resample({ x, y: values }, { seed: 1 });
    expect([sizes(result), result.y.filter((value) => value > 500).length]).toEqual([[0, 50, 50], 50]);
    for (const { cells, label, neighbor } of newRows(result, 60))
      expect(Math.abs(label - 2 * cells[0])).toBeLessThan(neighbor < 0 ? 4 : 1e-9);
    expect(sizes(create({ below: 5, above: 500, ratio: 0.4, undersample: false }).resample({ x, y: values }))).toEqual([
      34, 85, 34,
    ]);
  });

  test('finds the rare range from a box plot', () => {
    // The median is 49.5 and the upper whisker 89. No value lies below the lower one.
    const rare = (relevance) =>
      create({ relevance })
        .resample({ x, y: values })
        .report.classes.map(({ before }) => before);
    expect([rare(0.5), rare(0.896)]).toEqual([
      [0, 70, 30],
      [0, 82, 18],
    ]);
    const even = create().resample({ x, y: range(100) });
    expect([even.x, even.report.notes.length]).toEqual([x, 1]);
  });

  test('writes new targets into a table, and keeps integers whole', () => {
    const records = x.map(([a, b], row) => ({ a, b, price: values[row] }));
    for (const table of [records, tableFromJSON(records)]) {
      const result = create().resample({ x: table, y: 'price' }, { seed: 1 });
      expect([...result.x].map(({ price }) => price)).toEqual(result.y);
      expect([result.y.every(Number.isInteger), result.y.every((value) => values.includes(value))]).toEqual([
        true,
        false,
      ]);
    }
  });

  test('gives the same result everywhere, and from its description', () => {
    const copy = samplerFromJSON(create().toJSON());
    const expected = create().resample({ x, y: values }, { seed: 2 });
    for (const [, result] of everywhere((run) => copy.resample({ x, y: values }, { ...run, seed: 2 }))) {
      expect([result.x, result.y]).toEqual([expected.x, expected.y]);
    }
  });

  test('refuses what is no number, and limits that leave nothing usual', () => {
    expect(() => create().resample({ x, y: values.with(3, null) })).toThrow(
      'y[3] is null, but a target must be a number',
    );
    expect(() => create({ below: 2, above: 1 })).toThrow('every value would be rare');
    expect(() => create({ above: -1 }).resample({ x, y: values })).toThrow('leave no usual value');
  });
});

test('smogn blends near neighbors, and jitters where the neighbor is far', () => {
  const cells = [...range(40), 100, 101, 200, 201, 300, 301, 1e4];
  const data = { x: cells.map((cell) => [cell]), y: cells };
  const made = newRows(smogn({ k: 1, above: 50, undersample: false }).resample(data, { seed: 1 }), 47);
  expect(made.map(({ neighbor }) => neighbor < 0)).toEqual(made.map(({ seed }) => seed === 46));
  expect(made.at(-1).cells[0]).not.toBe(1e4);
});
