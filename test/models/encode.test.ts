import { tableFromJSON } from 'apache-arrow';
import { describe, expect, test } from 'vitest';
import { decisionTree, gradientBoosting, loadModel } from '../../src/index.js';
import { labeled, payments } from '../support/mixed.js';

describe('a model fitted on records', () => {
  const records = payments(600, 1);
  const model = gradientBoosting({ rounds: 10 }).fit(labeled(records), { seed: 1 });
  const record = { amount: 2, country: 'F', online: true, noise: 5 };
  const score = (changes) => model.predictProbabilities([{ ...record, ...changes }]);

  test('takes keys in any order, passes over others, and takes Arrow tables and no rows', () => {
    const reversed = records.map((row) => Object.fromEntries(Object.entries({ ...row, extra: new Date(0) }).reverse()));
    for (const x of [reversed, tableFromJSON(records)]) {
      expect(model.predictProbabilities(x)).toEqual(model.predictProbabilities(records));
    }
    expect(model.predictProbabilities([])).toMatchObject({ rows: 0, columns: 2 });
  });

  test('reads an unseen category, and every spelling of a gap, as missing', () => {
    for (const country of ['Atlantis', '', undefined, Number.NaN])
      expect(score({ country })).toEqual(score({ country: null }));
    expect(score({ country: null })).not.toEqual(score({}));
    expect(score({ amount: ' ' })).toEqual(score({ amount: null }));
    expect(score({ amount: 2n })).toEqual(score({}));
  });

  test.each([
    [[record, { country: 'A', online: true, noise: 1 }], /predict: row 1 lacks the column "amount".*Give null/],
    [[{ Amount: 1, country: 'A', online: true, noise: 1 }], /Is "Amount" meant to be it/],
    [tableFromJSON([{ amount: 1 }]), /x lacks the column "country"/],
    [[{ ...record, amount: '2' }], /column "amount" is "2", but in training it held numbers/],
    [[{ ...record, online: 'true' }], /column "online" is "true", but in training it held booleans/],
    [[{ ...record, amount: Infinity }], /must lie within/],
    [[[2, 'F', true, 5]], /row 0 must be a record/],
    [[null], /row 0 must be a record/],
    [record, /Pass one row as \[row\]/],
  ])('refuses mistake %#', (x, message) => expect(() => model.predict(x)).toThrow(message));
});

test('columns and categories named like inherited keys stay data', () => {
  const x = JSON.parse('[{"__proto__": "toString", "constructor": 1}, {"__proto__": "__proto__", "constructor": 1}]');
  const model = loadModel(JSON.stringify(decisionTree().fit({ x, y: [0, 1] })));
  expect(model.predict(x)).toEqual([0, 1]);
  expect(() => model.predict([{ constructor: 1 }])).toThrow(/lacks the column "__proto__"/);
  expect(() => model.predict(JSON.parse('[{"__proto__": null}]'))).toThrow(/lacks the column "constructor"/);
});

test('a model fitted on rows takes rows or a matrix of the same width, with their ignored and coded columns', () => {
  const x = [
    [9, 10, 1],
    [8, 20, 2],
    [7, 30, 3],
  ];
  const model = loadModel(
    decisionTree()
      .fit({ x, y: [0, 1, 0], categorical: [1], ignore: [0, 2] })
      .toJSON(),
  );
  expect(
    model.predict([
      ['any', 20, null],
      [0, 25, 0],
    ]),
  ).toEqual([1, 0]);
  expect(model.predict({ data: Int16Array.from(x.flat()), rows: 3, columns: 3 })).toEqual([0, 1, 0]);
  expect(() => model.predict([[1, 20]])).toThrow('row 0 has 2 columns, but the training rows had 3.');
  expect(() => model.predict({ data: Int16Array.of(1), rows: 1, columns: 1 })).toThrow(/x has 1 column/);
  expect(() => model.predict([1, 20, 3])).toThrow(/row 0 must be an array/);
});
