/**
 * npm run bench -- [words…] [--data FOLDER] [--install-peers] [--no-peers]
 *
 * Runs the tables that the words name and the rows that hold any other word, or all. A table of the docs is rewritten when
 * every one of its figures was measured in this run.
 */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { backendInfo } from 'counterweight';
import { markdownTable } from 'markdown-table';
import { type Source, save } from './inputs.js';
import { findPython, installPeers, peerEnvironment } from './python.js';
import type { Bench, Measurement, Section } from './section.js';

const { values, positionals: words } = parseArgs({
  allowPositionals: true,
  options: { data: { type: 'string' }, 'install-peers': { type: 'boolean' }, 'no-peers': { type: 'boolean' } },
});
const tables = readdirSync(join(import.meta.dirname, 'sections')).map((file) => basename(file, '.ts'));
if (values['install-peers']) installPeers();
const python = values['no-peers'] ? undefined : findPython();
const { simd, threads, nativeError } = backendInfo();
const machine = `${cpus()[0].model}, ${threads} threads, ${simd}, Node ${process.versions.node}`;

console.log(machine);
if (python === undefined) console.log('Timing ours without the Python peers. Add --install-peers to get them.');
if (nativeError !== undefined) console.log(`Timing WASM alone. The addon did not load: ${nativeError}`);
if (values.data === undefined) console.log('Skipping the rows that read public data sets. Add --data FOLDER for them.');

function writeTable(page: string, name: string, table: string): void {
  const text = readFileSync(page, 'utf8');
  const slot = new RegExp(`(<!-- bench:${name} -->\\n)[^]*?(<!-- /bench -->)`);
  if (!slot.test(text)) throw new Error(`${page} has no place marked for the table "${name}".`);
  const written = text.replace(slot, (_, open, close) => `${open}${table}\n\nMeasured on ${machine}.\n${close}`);
  writeFileSync(page, written);
  console.log(`Written to ${page}.`);
}

function runSection(name: string, section: Section): void {
  let whole = true;
  const measure = (source: Source, possible: boolean, command: string[], job: object): Measurement | undefined => {
    const saved = possible ? save(source, values.data) : undefined;
    whole &&= saved !== undefined;
    if (saved === undefined) return undefined;
    const output = execFileSync(command[0], [...command.slice(1), JSON.stringify({ ...job, saved })], {
      encoding: 'utf8',
      env: peerEnvironment(),
    });
    return JSON.parse(output.trim().split('\n').at(-1) ?? '');
  };
  const nodeCommand = [process.execPath, '--import', 'tsx', join(import.meta.dirname, 'measure.ts')];
  const pythonCommand = [python ?? '', join(import.meta.dirname, 'peers', 'measure.py')];
  const bench: Bench = {
    wants(row) {
      const text = `${name} ${row}`.toLowerCase();
      const matches = (word: string) => (tables.includes(word) ? word === name : text.includes(word.toLowerCase()));
      const wanted = words.length === 0 || words.some(matches);
      whole &&= wanted;
      return wanted;
    },
    node: (task, source, backend, effort) =>
      measure(source, backend !== 'native' || nativeError === undefined, nodeCommand, {
        section: name,
        task,
        backend,
        ...effort,
      }),
    python: (peer, source) => measure(source, python !== undefined, pythonCommand, peer),
    process(program, args) {
      const path = program === 'node' ? process.execPath : python;
      whole &&= path !== undefined;
      if (path === undefined) return undefined;
      const start = performance.now();
      const output = execFileSync(path, args, { encoding: 'utf8', env: peerEnvironment() });
      return { seconds: (performance.now() - start) / 1000, peakBytes: Number(output.trim().split('\n').at(-1)) };
    },
  };

  const rows: string[][] = [];
  for (const row of section.rows(bench)) {
    console.error(`  ${name}: ${row.join(' | ')}`);
    rows.push(row);
  }
  if (rows.length === 0) return;
  const table = markdownTable([[...section.header], ...rows]);
  console.log(`\n${name}\n${table}\n`);
  if (whole) writeTable(section.page ?? 'docs/performance.md', name, table);
}

for (const name of tables) runSection(name, (await import(`./sections/${name}.ts`)).default);
