import { expect, test } from 'vitest';
import { logisticRegression, smote } from '../../src/index.js';
import { parseCsv } from '../../src/io/index.js';

const column = (cells, options?) => parseCsv(`when\tn\n${cells.map((cell) => `${cell}\t1\n`).join('')}`, options);

test.each([
  ['2024-03-31', ['2024-03-31', '31.03.2024', '3/31/2024', '3/31/24', '2024/3/31', '31-Mar-24', '31. März 2024']],
  ['2024-03-31', ['March 31, 2024', 'Mar. 31st, 2024', 'Sunday, 31 March 2024', '31/03/2024 00:00', '2024-Mar-31']],
  ['1968-02-29T14:30:00Z', ['2/29/68 2:30 PM', '29.02.1968 20:00+05:30', 'Thu, 29 Feb 1968 14:30:00 GMT']],
  ['1970-01-01T00:05:01.250Z', ['1/1/1970 12:05:01.25 am', '31.12.1969 23:05:01,250 -0100']],
])('every spelling of %s is read as that', (iso, spellings) => {
  for (const cell of spellings) expect([cell, ...column([cell]).values(0)]).toEqual([cell, iso]);
});

test('what only resembles a date stays text', () => {
  for (const cell of ['1.2.10', '31/02/2024', '12-34-56', '3 for 10', '2024-13-01', '1/2-2024', '2024-01-01 25:00']) {
    expect([cell, column([cell]).columns[0].type]).toEqual([cell, 'text']);
  }
});

test('one cell, another column or the option settles the order, and nothing else does', () => {
  expect(column(['01/02/2024', '13/02/2024', 'NaT', '-']).values(0)).toEqual(['2024-02-01', '2024-02-13', null, null]);
  expect(parseCsv('a,b\n01/02/2024,02/13/2024\n').values(0)).toEqual(['2024-01-02']);
  expect(column(['01.02.2024']).values(0)).toEqual(['2024-02-01']);
  expect(column(['24-01-02'], { dateOrder: 'ymd' }).values(0)).toEqual(['2024-01-02']);
  const doubtOf = (cells, options?) => column(cells, options).columns[0].doubt;
  expect(doubtOf(['01/01/2024', '01/02/2024'])).toMatch(/"01\/02\/2024" on line 3.*"dateOrder", as dmy or mdy/);
  expect(doubtOf(['24-01-02'])).toMatch(/as dmy or ymd/);
  expect(doubtOf(['13/01/2024', '01/13/2024'])).toMatch(/mixes orders.*line 2.*line 3/);
  expect(doubtOf(['13/01/2024'], { dateOrder: 'mdy' })).toMatch(/no date in the order "mdy"/);
  expect(doubtOf(['2024-01-01', '2024-01-02', 'soon'])).toMatch(/holds dates, but also "soon" on line 4/);
});

test('short dates with dots are dates beside longer ones, and versions are not', () => {
  expect(column(['1.2.24', '3.2.24', '15.11.23']).values(0)).toEqual(['2024-02-01', '2024-02-03', '2023-11-15']);
  for (const versions of [
    ['1.2.10', '3.1.11'],
    ['1.2.10', '10.11.12', '10.12.13', '1.2.3'],
  ]) {
    expect(column(versions).columns[0]).toMatchObject({ type: 'text', doubt: undefined });
  }
});

test('a year before slashes is not taken for the day', () => {
  const march = ['24/03/01', '24/03/15', '24/03/31'];
  expect(column(march).columns[0].doubt).toMatch(/as dmy or ymd/);
  expect(column(march, { dateOrder: 'ymd' }).values(0)).toEqual(['2024-03-01', '2024-03-15', '2024-03-31']);
  expect(column(['24/03/31'], { dateOrder: 'ymd' }).values(0)).toEqual(['2024-03-31']);
  expect(column(['99/12/31', '01/02/03', '01/02/28']).values(0)).toEqual(['1999-12-31', '2001-02-03', '2001-02-28']);
  expect(column(['01/03/24', '31/03/24']).values(0)).toEqual(['2024-03-01', '2024-03-31']);
  for (const mark of '/-') {
    const slipped = ['01/02/24', '13/02/24', '31/02/24'].map((cell) => cell.replaceAll('/', mark));
    expect(column(slipped).columns[0].doubt).toMatch(/line 4, which is a date only with the year first/);
  }
});

test('a first row of dates is data, but dates over numbers are names', () => {
  expect(parseCsv('2024-01-01,a\n2024-01-02,a\n2024-01-03,b\n').rows).toHaveLength(3);
  expect(parseCsv('id,2024-01-01,2024-02-01\n1,5,6\n2,7,8\n').names).toEqual(['id', '2024-01-01', '2024-02-01']);
  expect(parseCsv('2024-01-01,2024-02-01\n5,6\n7,8\n').rows).toHaveLength(2);
});

test('a model that took dates for categories still finds them, however they are spelled', () => {
  const x = ['2024-01-13', '2024-01-14', '2024-01-13', '2024-01-15 10:00'].map((when) => ({ when }));
  const model = logisticRegression().fit({ x, y: [0, 1, 0, 1] });
  const scored = column(['2024-01-15 10:00', '14.01.2024', '2030-01-01']);
  expect(model.predictProbabilities(scored)).toEqual(model.predictProbabilities([x[3], x[1], { when: null }]));
});

test.each([
  [['13.01.2024', '14.01.2024', '02.03.2024']],
  [['1/13/2024', '1/14/2024', '3/2/2024']],
  [['13-Jan-24', '14-Jan-24', '02-Mar-24']],
])('a model whose categories are %j finds them in records() and in a file of ISO dates', (dates) => {
  const x = dates.map((when) => ({ when }));
  const model = logisticRegression().fit({ x: [...x, ...x, x[2]], y: [0, 1, 0, 0, 1, 1, 0] });
  const expected = model.predictProbabilities(x);
  expect(expected).not.toEqual(model.predictProbabilities(x.map(() => ({ when: null }))));
  expect(model.predictProbabilities(column(dates).records())).toEqual(expected);
  expect(model.predictProbabilities(column(['2024-01-13', '2024-01-14', '2024-03-02']))).toEqual(expected);
});

test('dates that are listed as categorical are categories as they were typed', () => {
  const x = column(['13/01/2024', '01/02/2024', '13/01/2024', '01/02/2024']);
  const model = logisticRegression().fit({ x, y: [0, 1, 0, 1], categorical: ['when'] });
  expect(model.columns[0].levels).toEqual(['01/02/2024', '13/01/2024']);
  expect(model.predict(column(['01/02/2024']))).toEqual([1]);
});

test('a model reads a lone row as a date, or as a missing one', () => {
  const model = logisticRegression().fit({
    x: column(['2024-01-01', '2024-03-01', '2024-01-02', '2024-03-02']),
    y: [0, 1, 0, 1],
  });
  const score = (x) => model.predictProbabilities(x);
  expect(score(column(['NaT']))).toEqual(score([{ when: null, n: 1 }]));
  expect(score(column(['1.3.24']))).toEqual(score([{ when: '2024-03-01', n: 1 }]));
  expect(() => score(column(['0123']))).toThrow('in training it held dates');
});

test('dates do not drown the other columns, and a new row keeps its seed’s', () => {
  // The rare rows lie in two clumps, far apart in `a` and `b`, whose dates alternate.
  const rows = Array.from({ length: 60 }, (_, at) => {
    const side = 100 * (at % 2) + at / 100;
    return `${13 + (at % 16)}/01/2024,${side},${side},${at < 16}`;
  });
  const table = parseCsv(`when,a,b,rare\n${rows.join('\n')}`);
  const { x, origin } = smote({ k: 2 }).resample({ x: table, y: 'rare' }, { seed: 1 });
  expect(x.rows).toHaveLength(88);
  for (let at = 60; at < 88; at++) {
    expect(origin.neighbor[at] % 2).toBe(origin.row[at] % 2);
    expect(x.rows[at].slice(0, 10)).toBe(rows[origin.row[at]].slice(0, 10));
  }
});
