/**
 * npm run survey -- [words…] [--only native,wide,usual…] [--no-peers] [--out FILE]
 *
 * Looks for slow corners, where the benchmark measures set targets. It times each call that bench/survey lists, at 100
 * rows, a usual size and ten times that, on both backends: one kind of data in every form, and every kind in one form.
 * Then it ranks them by the ratio to a peer, and by growth in time and memory. Timings are brief, and so rough.
 *
 * A word picks the file of that name, or the calls whose names hold it. --only narrows the kinds, forms, backends or
 * sizes (small, usual, large). --out saves every timing as JSON. Peers run at the two smaller sizes, for at most 2 s a
 * call, and are compared with the first form.
 */
import { spawnSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { save } from './inputs.js';
import { findPython, peerEnvironment } from './python.js';
import { sampleOf } from './surveyor/data.js';
import { type Finding, rank } from './surveyor/rank.js';
import { type Cell, cellsOf, type Subject, type Timing } from './surveyor/subject.js';

const { values, positionals: words } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string' }, 'no-peers': { type: 'boolean' }, out: { type: 'string' } },
});
const python = values['no-peers'] ? undefined : findPython();
const here = (...path: string[]) => join(import.meta.dirname, ...path);
const areas = readdirSync(here('survey')).map((file) => basename(file, '.ts'));

function linesFrom<Line>(command: string, args: string[], job: object): Line[] {
  const { stdout } = spawnSync(command, [...args, JSON.stringify(job)], {
    encoding: 'utf8',
    env: peerEnvironment(),
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: 120_000,
  });
  return stdout.split('\n').flatMap((line) => (line.startsWith('{') ? [JSON.parse(line)] : []));
}

/** A trait that --only does not mention is left whole. */
function narrow(subject: Subject): Cell[] {
  const only = values.only?.split(',') ?? [];
  const size = ({ rows }: Cell) => (rows === 100 ? 'small' : rows === subject.usual ? 'usual' : 'large');
  const traits = [size, ({ kind }: Cell) => kind, ({ form }: Cell) => form, ({ backend }: Cell) => backend];
  const cells = cellsOf(subject);
  const named = traits.filter((trait) => cells.some((cell) => only.includes(trait(cell))));
  return cells.filter((cell) => named.every((trait) => only.includes(trait(cell))));
}

function peerTimes({ peer, usual }: Subject, cells: Cell[]): Map<string, number> {
  if (peer === undefined || python === undefined) return new Map();
  // A peer would take the codes of categories for numbers, which is another job.
  const sizes = cells
    .filter(({ kind, rows }) => rows <= usual && kind !== 'categorical')
    .map((cell) => [`${cell.kind}-${cell.rows}`, cell] as const);
  const inputs = [...new Map(sizes)].map(([key, { kind, rows }]) => ({
    key,
    saved: save({ key: `survey-${key}`, make: () => sampleOf(kind, rows) }, undefined),
  }));
  const lines = linesFrom<{ key: string; seconds: number }>(python, [here('peers', 'survey.py')], { ...peer, inputs });
  return new Map(lines.map(({ key, seconds }) => [key, seconds]));
}

function survey(area: string, subject: Subject): Finding[] {
  const { name } = subject;
  const cells = narrow(subject);
  const node = ['--expose-gc', '--import', 'tsx', here('surveyor', 'measure.ts')];
  const start = performance.now();
  const timings = linesFrom<Timing>(process.execPath, node, { area, name, cells });
  const peers = peerTimes(subject, cells);
  const seconds = Math.round((performance.now() - start) / 1000);
  console.error(`  ${name}: ${timings.length} of ${cells.length} timings, in ${seconds} s`);
  return timings.map((timing) => {
    const peerSeconds = timing.form === cells[0].form ? peers.get(`${timing.kind}-${timing.rows}`) : undefined;
    return { name, ...timing, peerSeconds };
  });
}

const findings: Finding[] = [];
for (const area of areas) {
  if (words.length > 0 && words.every((word) => areas.includes(word) && word !== area)) continue;
  for (const subject of (await import(`./survey/${area}.ts`)).default as Subject[]) {
    const picks = (word: string) => (areas.includes(word) ? word === area : subject.name.includes(word));
    if (words.length === 0 || words.some(picks)) findings.push(...survey(area, subject));
  }
}
if (values.out !== undefined) writeFileSync(values.out, JSON.stringify(findings));
console.log(rank(findings));
