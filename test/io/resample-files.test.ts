import { mkdirSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { randomOversample, randomUndersample, smote, smoter, tomekLinks } from '../../src/index.js';
import { readTable, resampleFiles } from '../../src/io/index.js';
import { customers, workspace } from '../support/command.js';

const text = customers(3000);
const options = { label: 'outcome', ignore: ['id'], seed: 3 };

/** By another reader than ours. */
const recordsOf = (csv) =>
  Papa.parse(csv, {
    header: true,
    skipEmptyLines: true,
    dynamicTyping: (name) => name !== 'id',
    transform: (cell) => cell.trim(),
  }).data.map((record) => ({ ...record, id: record.id || null }));

describe.each([
  ['smote', smote(), true],
  ['smote, scaled and to counts', smote({ k: 2, scale: 'standard', target: { counts: { pause: 2000 } } }), true],
  ['stratified over-sampling', randomOversample({ stratify: 'plan' }), true],
  ['under-sampling', randomUndersample({ target: { ratio: 0.5 } }), true],
  ['over-sampling with jitter', randomOversample({ jitter: 0.3 }), false],
  ['Tomek links', tomekLinks(), false],
])('%s', (_, sampler, streams) => {
  test('gives the rows, origins and report that the library gives for records', async () => {
    const { path, read } = workspace({ 'in.csv': text });
    const report = await resampleFiles(sampler, path('in.csv'), path('out.csv'), { ...options, provenance: true });
    const {
      x,
      origin,
      report: own,
    } = sampler.resample({ x: recordsOf(text), y: 'outcome', ignore: ['id'] }, { seed: 3 });
    const traced = (record, at) => ({
      ...record,
      origin_row: origin.row[at],
      origin_neighbor: origin.neighbor[at],
      origin_step: origin.step[at],
    });
    expect(recordsOf(read('out.csv'))).toEqual(x.map(traced));
    expect(report).toEqual({ ...own, label: 'outcome', rows: x.length, streamed: streams });
  });

  test('gives the same bytes in memory, from part files, and as joined shards', async () => {
    const { path, read } = workspace({ 'in.csv': text });
    const lines = text.split(/(?<=\n)/);
    mkdirSync(path('parts'));
    writeFileSync(path('parts/part-1.csv'), lines.slice(0, 700).join(''));
    writeFileSync(path('parts/part-2.csv.gz'), gzipSync(lines[0] + lines.slice(700, 2000).join('')));
    writeFileSync(path('parts/part-10.csv'), lines.slice(2000).join(''));
    writeFileSync(path('parts/_SUCCESS'), '');
    await resampleFiles(sampler, path('in.csv'), path('whole.csv'), { ...options, inMemory: true });
    let joined = lines[0];
    for (let shard = 1; shard <= 5; shard++) {
      await resampleFiles(sampler, path('parts'), path('shard.csv'), { ...options, shard: `${shard}/5` });
      joined += read('shard.csv').slice(lines[0].length);
    }
    expect(joined === read('whole.csv')).toBe(true);
  });
});

test('kept rows are as typed, and new rows follow their columns', async () => {
  const typed = [
    '\ufeff"Nr";Zip;Day;Price;Count;Member;y',
    '9007199254740993;01067;02.01.2024; 1,50 €;3;TRUE;a',
    '"2";01069;03.01.2024; 2,50 €;7;FALSE;a',
    ...Array(4).fill('=1+1;80331;04.01.2024; 1.000,00 €;01,0;TRUE;b'),
    '',
  ].join('\r\n');
  const { path, read } = workspace({ 'in.csv': typed });
  await resampleFiles(smote(), path('in.csv'), path('out.csv'), { label: 'y', ignore: ['Nr'], seed: 1 });
  expect(read('out.csv').slice(0, typed.length)).toBe(typed);
  expect(read('out.csv').slice(typed.length)).toMatch(
    /^(;0106[79];0[23]\.01\.2024; [12],\d+ €;[3-7];(TRUE|FALSE);a\r\n){2}$/,
  );
});

test('a numeric target is blended into the new rows', async () => {
  const rows = Array.from({ length: 60 }, (_, at) => `${at + 0.5},${2 * at + 1.25}`);
  const { path } = workspace({ 'in.csv': `x,y\n${rows.join('\n')}` });
  await resampleFiles(smoter({ above: 100 }), path('in.csv'), path('out.csv'), { label: 'y', seed: 1 });
  const records = (await readTable(path('out.csv'))).records();
  expect(records.some(({ x }) => x % 1 !== 0.5)).toBe(true);
  for (const { x, y } of records) expect(y).toBeCloseTo(2 * x + 0.25, 9);
});

test('a fault far down a file of plain numbers is found by its line', async () => {
  const rows = Array.from({ length: 120_000 }, (_, at) => `${at}.5,${at === 119_000 ? '1.2.3' : 0.25},${at % 2}`);
  const { path, list } = workspace({ 'in.csv': `a,b,y\n${rows.join('\n')}` });
  await expect(resampleFiles(smote(), path('in.csv'), path('out.csv'), { label: 'y' })).rejects.toThrow(
    '"1.2.3" on line 119002',
  );
  expect(list()).toEqual(['in.csv']);
});

test('parts with other columns are refused', async () => {
  const { path } = workspace({ 'a.csv': 'x,z,y\n1,2,a\n', 'b.csv': 'z,x,y\n1,2,b\n' });
  await expect(readTable([path('a.csv'), path('b.csv')])).rejects.toThrow(/b\.csv: its column 1 is "z"/);
});
