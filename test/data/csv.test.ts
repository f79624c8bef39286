import { describe, expect, test } from 'vitest';
import { csvBatcher, parseCsv } from '../../src/data/text/csv.js';
import { inspect } from '../../src/index.js';

const clean = 'age,income,town,churned\n31,1200.5,Zürich,no\n45,,"Lyon, Sud",yes\n52,-0.25,Zürich,no\n';
const records = [
  { age: 31, income: 1200.5, town: 'Zürich', churned: 'no' },
  { age: 45, income: null, town: 'Lyon, Sud', churned: 'yes' },
  { age: 52, income: -0.25, town: 'Zürich', churned: 'no' },
];
const column = (cells, options?) =>
  parseCsv(`a;b\n${cells.map((cell) => `${cell};x`).join('\n')}`, { header: true, ...options });

describe('a file as people save it reads as the clean one', () => {
  test.each(
    Object.entries({
      clean,
      'semicolons and decimal commas':
        'age;income;town;churned\n31;1.200,5;Zürich;no\n45;;Lyon, Sud;yes\n52;-0,25;Zürich;no',
      tabs: 'age\tincome\ttown\tchurned\n31\t1200.5\tZürich\tno\n45\t\tLyon, Sud\tyes\n52\t-0.25\tZürich\tno',
      'a byte order mark before a quote': `\ufeff${clean.replace('age', '"age"')}`,
      CRLF: clean.replaceAll('\n', '\r\n'),
      CR: clean.replaceAll('\n', '\r'),
      'mixed line endings': clean.replace('\n', '\r\n'),
      titles: `Customers, 2024\n\nExported by the billing system\n${clean}`,
      'padded titles': `Customers,,,\nYear:,2024,,\n,,,\n${clean}`,
      'empty rows': `${clean.replaceAll('no\n', 'no\n\n,,,\n  \n')}\n`,
      'stray spaces': clean.replace(/,(?! Sud)/g, ' , ').replaceAll('\n', ' \n'),
      'decomposed accents': clean.replace('ü', 'u\u0308'),
      'a repeated header': clean.replace('52', 'age,income,town,churned\n52'),
      'marks for a missing cell': clean.replace(',,', ',N/A,'),
      'money and thousands': clean.replace('1200.5', '"$1,200.50"').replace('-0.25', '($0.25)'),
    }),
  )('%s', (_, text) => expect(parseCsv(text).records()).toEqual(records));
});

test('text that arrives in pieces gives the same rows, wherever it is cut', () => {
  const text = 'a,b\r\n1,"x\r\n""y"""\r\n\r\n2,5" pipe\r\n3,"z"';
  const { dialect } = parseCsv(text).schema.sheet;
  for (let at = 0; at <= text.length; at++) {
    const next = csvBatcher(dialect);
    const batches = [next(text.slice(0, at), false), next(text.slice(at), true)];
    const found = batches.flatMap(({ rows, place }) => rows.map((row, index) => `${place(index)}: ${row}`));
    expect(found).toEqual(['line 2: 1,"x\r\n""y"""', 'line 5: 2,5" pipe', 'line 6: 3,"z"']);
  }
});

test.each([
  [['007', '12'], ['007', '12'], 'text'],
  [['9007199254740993', '1'], ['9007199254740993', '1'], 'text'],
  [['1', ' ', '-', '2.0'], [1, null, null, 2], 'integer'],
  [['None', 'Minor', '?'], ['None', 'Minor', null], 'text'],
  [['TRUE', 'false'], [true, false], 'boolean'],
  [['12,5%', '−3 %'], [0.125, -0.03], 'number'],
  [['1,234', '0,5'], [1.234, 0.5], 'number'],
  [['1,234', '0.5'], [1234, 0.5], 'number'],
  [['0x10', '2024-01-02'], ['0x10', '2024-01-02'], 'text'],
])('the cells %j are %j', (cells, values, type) => {
  const table = column(cells);
  expect([table.values(0), table.columns[0].type]).toEqual([values, type]);
});

test.each([
  [['1,234', '12'], /"1,234" on line 2, where "," could mark decimals or thousands/],
  [['1,5', '2.5'], /mixes decimal marks/],
  [['1', '2', 'twelve'], /holds numbers, but also "twelve" on line 4/],
  [['$1', '2 €'], /mixes units/],
  [['Lyon', 'LYON'], /differ only in letter case: "Lyon", and "LYON" on line 3/],
])('the cells %j are refused as a feature, unless it is categorical', (cells, message) => {
  expect(() => inspect({ x: column(cells), y: 'b' })).toThrow(message);
  expect(inspect({ x: column(cells), y: 'b', categorical: ['a'] }).rows).toBe(cells.length);
});

test('a file with no header loses no row', () => {
  expect(parseCsv('25, Private, no\n38, Private, yes\n28, State, no').values(0)).toEqual([25, 38, 28]);
  expect(parseCsv('red,no\nblue,yes\nred,no\nred,yes').names).toEqual(['column1', 'column2']);
});

test('a column named __proto__ stays data', () => {
  expect(Object.entries(parseCsv('__proto__,b\n1,2').records()[0])).toEqual([
    ['__proto__', 1],
    ['b', 2],
  ]);
});

test.each([
  ['0,1,2\n5,3,1\n7,2,0', /could be the names of the columns or a row of data/],
  ['a,b\n7,2,3\n4,5,6', /line 1 has 2 cells, but the rows below it have 3/],
  ['a,b\n1,2\n\n3\n4,5', /line 4, "3", has 1 cell, but the table has 2 columns/],
  ['a,b\n1,2\n3,"x\n4,5', /line 3 has a quoted cell that is not closed/],
  ['a,a\n1,2', /two columns "a"/],
  ['a,b\n', /no rows/],
  ['\n', /empty/],
])('%j is refused', (text, message) => expect(() => parseCsv(text)).toThrow(message));

test.each([
  ['a line feed in a cell, where lines end in a carriage return', 'n,note\r1,"x\nz"\r2,y\r', ['x\nz', 'y']],
  ['spaces after the last quote of a row, or of the file', 'n,note\n1,"x,z" \n2,"y" ', ['x,z', 'y']],
  ['two carriage returns after a quote', 'n,note\r\r\n1,"x,z"\r\r\n2,"y"\r\r\n', ['x,z', 'y']],
  ['a tab in each line of a quoted cell', 'n,note\n1,"a\tb\nc\td"\n2,e\tf\n', ['a\tb\nc\td', 'e\tf']],
])('%s is read as it was meant', (_, text, notes) => {
  expect(parseCsv(text).records()).toEqual(notes.map((note, at) => ({ n: at + 1, note })));
});
