import { describe, expect, test } from 'vitest';
import { readDataset, subsetDataset } from '../../src/data/dataset.js';
import { randomOversample, smote } from '../../src/index.js';

const people = [
  { id: 'a', age: 30, city: 'Oslo', paid: true, spend: 1.5, left: 'no' },
  { id: 'b', age: 41, city: 'Lima', paid: false, spend: null, left: 'no' },
  { id: 'c', city: ' ', age: 25, paid: true, spend: 2.5, left: 'no' },
  { id: 'd', age: 52, city: 'Oslo', spend: 4, left: 'no' },
  { id: 'e', age: 60, city: 'Pune', paid: false, spend: 9.25, left: 'yes' },
  { id: 'f', age: 67n, city: 'Pune', paid: false, spend: 7, left: 'yes' },
];
const table = { x: people, y: 'left', ignore: ['id'] };

describe('reading records', () => {
  test('describes each column, and holds categories as codes into their sorted levels', () => {
    const { features, y, labelColumn } = readDataset(table);
    expect(features.columns).toEqual([
      { name: 'age', kind: 'numeric', integer: true },
      { name: 'city', kind: 'categorical', levels: ['Lima', 'Oslo', 'Pune'] },
      { name: 'paid', kind: 'categorical', levels: [false, true] },
      { name: 'spend', kind: 'numeric', integer: false },
    ]);
    expect([...features.matrix.data.subarray(0, 16)]).toEqual(
      [
        [30, 1, 1, 1.5],
        [41, 0, 0, NaN],
        [25, NaN, 1, 2.5],
        [52, 1, NaN, 4],
      ].flat(),
    );
    expect(features.missing).toBe(3);
    expect([y, labelColumn]).toEqual([['no', 'no', 'no', 'no', 'yes', 'yes'], 'left']);
  });

  test('takes weights and groups from columns, which are then no features', () => {
    const { features, weights, groups } = readDataset({ x: people, y: 'left', weights: 'age', groups: 'id' });
    expect(features.columns.map(({ name }) => name)).toEqual(['city', 'paid', 'spend']);
    expect([weights, groups]).toEqual([[30, 41, 25, 52, 60, 67], [...'abcdef']]);
  });

  test('categorical takes names or numbers, and admits numbers held as strings', () => {
    const x = [
      { zip: '02134', floor: 3 },
      { zip: '10001', floor: 1 },
    ];
    expect(readDataset({ x, y: [0, 1], categorical: ['zip', 1] }).features.columns).toEqual([
      { name: 'zip', kind: 'categorical', levels: ['02134', '10001'] },
      { name: 'floor', kind: 'categorical', levels: [1, 3] },
    ]);
  });

  test('a subset keeps the meaning of every code', () => {
    const whole = readDataset({ ...table, weights: [1, 2, 3, 4, 5, 6] });
    const { features, labels, y, weights } = subsetDataset(whole, Int32Array.of(5, 4, 5));
    expect([...features.matrix.data]).toEqual([67, 2, 0, 7, 60, 2, 0, 9.25, 67, 2, 0, 7]);
    expect([features.missing, features.columns]).toEqual([0, whole.features.columns]);
    expect([labels.classes, [...labels.counts], y, weights]).toEqual([
      ['no', 'yes'],
      [0, 3],
      ['yes', 'yes', 'yes'],
      [6, 5, 6],
    ]);
  });

  const column = (...cells) => ({ x: cells.map((a) => ({ a })), y: cells.map((_, row) => row % 2) });
  test.each([
    [column('12.5', '3'), /column "a" holds numbers as strings, such as "12.5". Convert them/],
    [column('12.5', '?', 'N/A'), /holds numbers as strings/],
    [column(1, 'n/a'), /column "a" mixes types: row 1 holds "n\/a", and row 0 a number/],
    [column(1, new Date(0)), /row 1, column "a" is a Date.*list it in ignore/],
    [column(1, Infinity), /row 1, column "a" is Infinity/],
    [column(1, 2n ** 60n), /a bigint must lie within/],
    [{ ...table, y: 'Left' }, /y names column "Left", but x has no such column. Did you mean "left"/],
    [{ ...table, ignore: ['nothing'] }, /ignore names column "nothing".*The columns are "id", "age"/],
    [{ ...table, ignore: 'id' }, /ignore must be an array/],
    [{ ...table, y: 'paid' }, /paid\[3\] is undefined, a missing label/],
    [{ x: [{ a: 0 }, { a: 1 }], y: 'a' }, /no columns left/],
    [{ x: [{ a: 0 }, null], y: [0, 1] }, /row 1 must be a record/],
    [{ x: [[1], [2]], y: 'a' }, /only records and Arrow tables have names/],
    [{ x: [[1], [2]], y: [0, 1], categorical: [1] }, /numbered from 0 to 0/],
    [{ x: Array.from({ length: 5000 }, (_, row) => ({ [`k${row}`]: 1 })), y: 'k0' }, /5,000 different keys/],
  ])('refuses bad table %#, and names the cause', (data, message) => {
    expect(() => readDataset(data)).toThrow(message);
  });
});

describe('writing back', () => {
  test('new records hold the label, rounded integers and nothing in ignored columns', () => {
    const { x, y, origin } = smote().resample(table, { seed: 1 });
    expect(x.slice(0, 6)).toEqual(people);
    expect(x[0]).not.toBe(people[0]);
    for (const row of [6, 7]) {
      const [seed, neighbor] = [people[origin.row[row]], people[origin.neighbor[row]]];
      const between = (key) => Number(seed[key]) + origin.step[row] * (Number(neighbor[key]) - Number(seed[key]));
      const age = seed.age.constructor(Math.round(between('age')));
      expect(x[row]).toEqual({ id: null, age, city: 'Pune', paid: false, spend: between('spend'), left: y[row] });
    }
  });

  test('a copy keeps its ignored columns', () => {
    expect(randomOversample().resample(table).x.slice(6)).toEqual(people.slice(4));
  });

  test('a result is data again, and its label column is still no feature', () => {
    const { columns } = readDataset(smote().resample(table)).features;
    expect(columns.map(({ name }) => name)).toEqual(['age', 'city', 'paid', 'spend']);
  });

  test('resampling a result keeps its label column filled', () => {
    const { x, y } = smote({ target: { counts: { yes: 9 } } }).resample(smote().resample(table));
    expect([x.map(({ left }) => left), x.at(-1).id]).toEqual([y, null]);
  });

  test('__proto__ is a column like any other', () => {
    const x = [1.5, 2, 3, 4, 5.5].map((cell) => JSON.parse(`{"__proto__": ${cell}, "constructor": "a"}`));
    const made = smote().resample({ x, y: [0, 0, 0, 1, 1] }).x[5];
    expect(Object.getPrototypeOf(made)).toBe(Object.prototype);
    expect(Object.entries(made)).toEqual([
      ['__proto__', expect.closeTo(4.75, -0.2)],
      ['constructor', 'a'],
    ]);
  });

  test('arrays and matrices take categorical and ignored columns by number', () => {
    const rows = [
      [1, 1, 7],
      [2, 2, 7],
      [3, 3, 7],
      [4, 10, 9],
      [5, 20, 9],
    ];
    const roles = { y: [0, 0, 0, 1, 1], ignore: [0], categorical: [2] };
    const { x, origin } = smote().resample({ x: rows, ...roles }, { seed: 3 });
    const blend = origin.row[5] === 3 ? 10 + 10 * origin.step[5] : 20 - 10 * origin.step[5];
    expect(x).toEqual([...rows, [NaN, blend, 9]]);
    const flat = smote().resample(
      { x: { data: Int16Array.from(rows.flat()), rows: 5, columns: 3 }, ...roles },
      { seed: 3 },
    );
    expect(flat.x.data).toEqual(Int16Array.of(...rows.flat(), 0, Math.round(blend), 9));
  });

  test('arrays may hold strings', () => {
    const x = [
      [1, 'a'],
      [2, 'a'],
      [3, 'b'],
      [4, 'c'],
      [4, 'c'],
    ];
    expect(smote().resample({ x, y: [0, 0, 0, 1, 1] }).x[5]).toEqual([4, 'c']);
  });
});

test('a label cell of spaces is missing, and no class to grow', () => {
  const x = ['yes', 'no', ' ', 'no'].map((left, age) => ({ age, left }));
  expect(() => smote().resample({ x, y: 'left' })).toThrow('left[2] is " ", a missing label');
});

test('rows and labels as two arguments are refused with the shape of the data', async () => {
  expect(() => smote().resample([[1], [2]], [0, 1])).toThrow('the data must be an object, { x, y }');
  await expect(smote().resampleAsync([[1], [2]], [0, 1])).rejects.toThrow('the data must be an object, { x, y }');
});

test.each(['1,234.5', '1.234,5', '2,5', '-Infinity'])('a column of numerals such as %s is refused', (numeral) => {
  const x = ['7', numeral, '8', '9'].map((amount, row) => ({ amount, fraud: row === 0 }));
  expect(() => smote().resample({ x, y: 'fraud' })).toThrow('holds numbers as strings');
});
