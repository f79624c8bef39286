import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { smote } from '../../src/index.js';
import { readData, readTable, resampleFiles, writeTable } from '../../src/io/index.js';
import { customers, workspace } from '../support/command.js';

test.each(['tsv', 'csv.gz', 'jsonl', 'jsonl.gz', 'parquet', 'arrow'])(
  'a table is the same as %s, and resamples alike',
  async (ending) => {
    const { path } = workspace({ 'in.csv': customers(200) });
    const table = await readTable(path('in.csv'));
    await writeTable(path(`copy.${ending}`), table);
    expect((await readTable(path(`copy.${ending}`))).records()).toEqual(table.records());
    const roles = { label: 'outcome', ignore: ['id'] };
    await resampleFiles(smote(), path(`copy.${ending}`), path(`out.${ending}`), { ...roles, seed: 1 });
    const { x } = smote().resample(await readData(path('in.csv'), roles), { seed: 1 });
    expect((await readTable(path(`out.${ending}`))).records()).toEqual(x.records());
  },
);

test.each(['parquet', 'arrow'])("pyarrow's %s loses nothing, and its formulas are escaped in CSV", async (ending) => {
  const { path, read } = workspace();
  const expected = `id,at,day,price,tags,note
9007199254740993,2024-01-02T03:04:05.123456789Z,2024-01-02,-19.99,"[""a"",""b""]",'=1+1
2,,2024-01-02,,[],Zürich
3,1969-12-31T23:59:59.999999999Z,2024-01-02,0.3,,'=1+1
`;
  const original = join(import.meta.dirname, `../fixtures/table.${ending}`);
  await writeTable(path(`copy.${ending}`), await readTable(original));
  for (const file of [original, path(`copy.${ending}`)]) {
    await writeTable(path('out.csv'), await readTable(file));
    expect(read('out.csv')).toBe(expected);
  }
});

test('JSON Lines keeps long IDs, absent keys and odd keys', async () => {
  const lines = '{"id":12345678901234567890,"note":"12345678901234567890"}\n{"id":2,"__proto__":{"a":[1]}}\n';
  const { path, read } = workspace({ 'in.jsonl': lines });
  await writeTable(path('out.jsonl'), await readTable(path('in.jsonl')));
  expect(read('out.jsonl')).toBe(lines);
});

test('bytes that are not UTF-8 are refused until their encoding is given', async () => {
  const { path } = workspace({ 'in.csv': Buffer.from('town,y\nZ\xfcrich \x80,1\n', 'latin1') });
  await expect(readTable(path('in.csv'))).rejects.toThrow(/in\.csv: its bytes are not valid.*"encoding"/);
  expect((await readTable(path('in.csv'), { encoding: 'windows-1252' })).values(0)).toEqual(['Zürich €']);
});

test.each([
  [gzipSync(customers(100)).subarray(0, 300), /gzip data is cut short/],
  ['PAR1 and no more', /cannot read .*in: /],
  ['PK\x03\x04', /workbook/],
  ['{"a":1}\n{"a":\n', /line 2.*no JSON object/],
  [Buffer.from('a,b\n1,2\n', 'utf16le'), /zero bytes/],
  ['', /no rows/],
])('a damaged file is refused by name (%#)', async (content, message) => {
  await expect(readTable(workspace({ in: content }).path('in'))).rejects.toThrow(message);
});

test('a file that is replaced keeps its permissions, and a link stays a link', async () => {
  const { path, read } = workspace({ 'in.csv': 'a,b\n1,2\n', 'real.csv': 'old' });
  chmodSync(path('real.csv'), 0o600);
  symlinkSync(path('real.csv'), path('link.csv'));
  await writeTable(path('link.csv'), await readTable(path('in.csv')));
  expect([read('real.csv'), statSync(path('real.csv')).mode & 0o777]).toEqual(['a,b\n1,2\n', 0o600]);
  expect(lstatSync(path('link.csv')).isSymbolicLink()).toBe(true);
});

test("Python's NaN in JSON Lines is a missing cell, and the same letters in a string are text", async () => {
  const { path } = workspace({ 'in.jsonl': '{"a": NaN, "b": "a \\" NaN"}\n{"a": 1.5, "b": "x"}\n' });
  expect((await readTable(path('in.jsonl'))).records()).toEqual([
    { a: null, b: 'a " NaN' },
    { a: 1.5, b: 'x' },
  ]);
});
