import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { readOptions } from '../../src/core/options.js';
import { csvBatcher, csvSheet } from '../../src/data/text/csv.js';
import { findDialect } from '../../src/data/text/dialect.js';
import { readNumeral, writeNumeral } from '../../src/data/text/numerals.js';
import { textOptions } from '../../src/data/text/options.js';
import { Survey } from '../../src/data/text/survey.js';
import { FileTable } from '../../src/data/text/table.js';
import { CounterweightError, smote } from '../../src/index.js';
import * as jsonLines from '../../src/io/formats/json-lines.js';
import { parseCsv, readTable, writeTable } from '../../src/io/index.js';
import { workspace } from '../support/command.js';
import { damage, damaged, fuzz, inPieces, outcomeOf, pick } from '../support/fuzz.js';

const settings = readOptions(textOptions);
const cuts = fc.array(pick, { maxLength: 6 });
const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });

const twoDigits = (value) => `${value}`.padStart(2, '0');
const DATES = [
  (y, m, d) => `${y}-${twoDigits(m)}-${twoDigits(d)}`,
  (y, m, d) => `${twoDigits(d)}.${twoDigits(m)}.${y}`,
  (y, m, d) => `${m}/${d}/${y}`,
  (y, m, d) => `${d} ${'JanFebMarAprMayJunJulAugSepOctNovDec'.slice(3 * m - 3, 3 * m)} ${y}`,
];

/** Each kind of cell gives its meaning, and a way to spell it in a style. */
const kinds = [
  fc.integer({ min: -1e9, max: 1e9 }).map((value) => [value, () => `${value}`]),
  fc.integer({ min: -1e8, max: 1e8 }).map((cents) => {
    const spell = ({ locale, useGrouping }) =>
      (cents / 100).toLocaleString(locale, { useGrouping, minimumFractionDigits: 2 });
    return [cents / 100, spell];
  }),
  fc.boolean().map((value) => [value, () => `${value}`]),
  textOf('a', 'é', '中', ' ', ',', ';', '\t', '|', '"', '\n', '1').map((inside) => [
    `x${inside}z`,
    () => `x${inside}z`,
  ]),
  fc
    .tuple(fc.integer({ min: 1900, max: 2100 }), fc.integer({ min: 1, max: 12 }), fc.integer({ min: 13, max: 28 }))
    .map((parts) => [DATES[0](...parts), ({ date }) => DATES[date](...parts)]),
];

const blank = fc.constantFrom('', ' ', 'NA').map((mark) => [null, () => mark]);

/** Its first column is of whole numbers with no blank, so that no row is empty and the header is plain to see. */
const tables = fc.array(fc.constantFrom(...kinds), { minLength: 1, maxLength: 5 }).chain((others) => {
  const cells = others.map((kind) => fc.oneof({ arbitrary: kind, weight: 5 }, { arbitrary: blank, weight: 1 }));
  return fc.array(fc.tuple(kinds[0], ...cells), { minLength: 3, maxLength: 12 });
});

const styles = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t', '|'),
  newline: fc.constantFrom('\n', '\r\n', '\r'),
  quotes: fc.boolean(),
  locale: fc.constantFrom('en', 'de', 'fr'),
  useGrouping: fc.boolean(),
  date: fc.nat(DATES.length - 1),
  start: fc.constantFrom('', '\ufeff'),
  title: fc.constantFrom([], [], ['Sales by month'], ['Sales by month', '']),
  emptyRows: fc.nat(2),
});

const namesOf = (rows) => rows[0].map((_, at) => ['id', '__proto__', 'Größe', 'a b', 'constructor', 'f'][at]);
const recordsOf = (rows) => rows.map((row) => Object.fromEntries(row.map(([value], at) => [namesOf(rows)[at], value])));
const entriesOf = (records) => records.map(Object.entries);

function csvOf(rows, style) {
  const { delimiter, newline, quotes, start, title, emptyRows } = style;
  const cells = [namesOf(rows), ...rows.map((row) => row.map(([, spell]) => spell(style)))];
  const lines = cells.map((row) => Papa.unparse([row], { delimiter, quotes }));
  return start + [...title, ...lines].join(newline) + newline.repeat(emptyRows);
}

test('a table is read as it was meant, in any style', () => {
  const property = fc.property(tables, styles, (rows, style) => {
    const text = csvOf(rows, style);
    expect(entriesOf(parseCsv(text).records()), JSON.stringify(text)).toEqual(entriesOf(recordsOf(rows)));
  });
  fuzz(300, property);
});

test('a table keeps its meaning through each format', async () => {
  const { path } = workspace();
  const formats = fc.constantFrom('csv', 'tsv', 'jsonl', 'parquet', 'arrow');
  const property = fc.asyncProperty(tables, styles, formats, async (rows, style, format) => {
    await writeTable(path(`table.${format}`), parseCsv(csvOf(rows, style)));
    expect(entriesOf((await readTable(path(`table.${format}`))).records())).toEqual(entriesOf(recordsOf(rows)));
  });
  await fuzz(40, property);
});

/** `asCells` hides from the reader that the rows are text, so that it takes none of its shortcuts. */
function readInPieces(text, cuts, asCells = false) {
  const dialect = findDialect(text, settings);
  const sheet = {
    ...csvSheet(dialect),
    ...(asCells && { dialect: { ...dialect, separator: `\0${dialect.separator}` } }),
  };
  const next = csvBatcher(dialect);
  const survey = new Survey({ ...settings, decimal: '.' });
  const batches = inPieces(text, cuts).map((piece, at) => next(piece, at === cuts.length));
  for (const batch of batches) survey.add(sheet, asCells ? { ...batch, cells: undefined } : batch);
  const table = new FileTable(
    survey.finish(sheet),
    batches.flatMap(({ rows }) => rows),
  );
  const places = batches.flatMap(({ rows, place }) => rows.map((_, at) => place(at)));
  return { rows: table.rows, places, columns: table.columns, records: entriesOf(table.records()) };
}

const TOKENS = ['"', '""', ' "', '" ', ',', ';', '\t', '\n', '\r', '\r\n', '-', '.', '0', 'e999', '%', '$', '\ufeff'];

test('a damaged table is refused, or is read alike in any pieces and without shortcuts, and can be resampled', () => {
  const property = fc.property(tables, styles, damage(TOKENS), cuts, (rows, style, edits, cuts) => {
    const text = damaged(Buffer.from(csvOf(rows, style)), edits).toString();
    const expected = outcomeOf(() => readInPieces(text, [], true));
    expect(
      outcomeOf(() => readInPieces(text, cuts)),
      JSON.stringify(text),
    ).toEqual(expected);
    if (expected instanceof Error) return;
    const x = parseCsv(text);
    const result = outcomeOf(() => smote().resample({ x, y: x.rows.map((_, row) => row % 3 === 0) }, { seed: 1 }));
    if (!(result instanceof Error)) expect(result.x.records()).toHaveLength(result.y.length);
  });
  fuzz(400, property);
});

test('a number is read back from what is written, and digits as JavaScript reads them', () => {
  const value = fc.double({ noNaN: true, noDefaultInfinity: true });
  const digits = fc.stringMatching(/^-?(0|[1-9]\d{0,17})\.\d{1,17}$/);
  const property = fc.property(
    value,
    fc.constantFrom('.', ','),
    fc.constantFrom(undefined, '$1', '1 €'),
    digits,
    (value, mark, like, digits) => {
      expect(readNumeral(writeNumeral(value, mark, like), mark)).toBe(value + 0);
      expect(parseCsv(`a;b\n0${mark}5;1\n${digits.replace('.', mark)};1`).values(0)[1]).toBe(Number(digits));
    },
  );
  fuzz(300, property);
});

test('JSON Lines keeps every value, key and long whole number, wherever its pieces end', async () => {
  const key = fc.constantFrom('a', 'b', '7', '__proto__', '', 'é"');
  const long = fc.bigInt({ min: 10n ** 15n, max: 10n ** 30n });
  const plain = fc.oneof(
    fc.constantFrom(null, true, -0.5, 1e21, '\ufdd01', '"12345678901234567"', '\\'),
    fc.integer(),
    fc.string(),
  );
  const value = fc.oneof(long, plain, fc.array(fc.oneof(long, plain), { maxLength: 2 }));
  const records = fc.array(fc.uniqueArray(fc.tuple(key, value), { selector: ([key]) => key }), { minLength: 1 });
  const spell = (value) =>
    Array.isArray(value) ? `[${value.map(spell)}]` : typeof value === 'bigint' ? `${value}` : JSON.stringify(value);
  const property = fc.asyncProperty(
    records,
    fc.constantFrom('\n', '\r\n', '\n\n'),
    cuts,
    async (records, newline, cuts) => {
      const text = records
        .map((entries) => `{${entries.map(([key, value]) => `${spell(key)}: ${spell(value)}`)}}`)
        .join(newline);
      const found = [];
      for await (const { sheet, rows } of jsonLines.read({ text: () => inPieces(text, cuts) })) {
        for (const row of rows) found.push(new Map(row.flatMap((cell, at) => [[sheet.names[at], cell]])));
      }
      expect(found).toEqual(records.map((entries) => new Map(entries)));
    },
  );
  await fuzz(200, property);
});

test('damaged JSON Lines is refused by a message of ours, or is read', async () => {
  const { path } = workspace();
  const tokens = [
    ...TOKENS,
    '{',
    '}',
    '[',
    ']',
    ':',
    'null',
    '{"toJSON":1}',
    `${'['.repeat(9000)}${']'.repeat(9000)},"deep":`,
  ];
  const property = fc.asyncProperty(tables, damage(tokens), async (rows, edits) => {
    const lines = recordsOf(rows).map((record) => JSON.stringify(record));
    writeFileSync(path('in.jsonl'), damaged(Buffer.from(lines.join('\n')), edits));
    const table = await readTable(path('in.jsonl')).catch((error) => error);
    if (table instanceof Error) {
      expect(table).toBeInstanceOf(CounterweightError);
      return void expect(table.cause === undefined || table.cause.code !== undefined, table.message).toBe(true);
    }
    await writeTable(path('out.jsonl'), table);
    expect(readFileSync(path('out.jsonl'), 'utf8').split('\n')).toHaveLength(table.records().length + 1);
  });
  await fuzz(100, property);
});
