/** Times the cells of one subject in this process, and prints a line of JSON for each. */
import { writeFileSync } from 'node:fs';
import { resident } from '../resident.js';
import { forms, sampleOf } from './data.js';
import type { Cell, Subject, Timing } from './subject.js';

/** A call slower than this is not tried at the next size. */
const PATIENCE_SECONDS = 1.5;

process.setSourceMapsEnabled(false);
const { area, name, cells }: { area: string; name: string; cells: Cell[] } = JSON.parse(process.argv[2]);
const subjects: Subject[] = (await import(`../survey/${area}.ts`)).default;
const subject = subjects.find((candidate) => candidate.name === name) as Subject;

async function timeOnce(call: () => unknown): Promise<{ seconds: number; cpuSeconds: number }> {
  const [start, usage] = [performance.now(), process.cpuUsage()];
  await call();
  const { user, system } = process.cpuUsage(usage);
  return { seconds: (performance.now() - start) / 1e3, cpuSeconds: (user + system) / 1e6 };
}

const warm = new Set<string>();
let sample = sampleOf('plain', 100);

async function timeCell({ kind, form, backend, rows }: Cell): Promise<Partial<Timing>> {
  if (sample.kind !== kind || sample.x.rows !== rows) sample = sampleOf(kind, rows);
  const call = await subject.prepare(forms[form](sample), { backend, seed: 1 }, { ...sample, form });
  for (let spent = 0; !warm.has(backend) && spent < 0.15; ) spent += (await timeOnce(call)).seconds;
  warm.add(backend);
  if (rows > 100) globalThis.gc?.();
  // On Linux, this resets the high-water mark.
  if (process.platform === 'linux') writeFileSync('/proc/self/clear_refs', '5');
  const before = resident('VmRSS');
  const times = [await timeOnce(call)];
  const peakBytes = resident('VmHWM') - before;
  for (let spent = times[0].seconds; spent < (times.length < 3 ? 0.1 : 0.02); spent += times[0].seconds) {
    times.unshift(await timeOnce(call));
  }
  times.sort((a, b) => a.seconds - b.seconds);
  return { ...times[(times.length - 1) >> 1], peakBytes };
}

const tooSlow = new Set<string>();
for (const cell of cells) {
  const series = `${cell.kind} ${cell.form} ${cell.backend}`;
  if (tooSlow.has(series)) continue;
  const timing = await timeCell(cell).catch((error: Error): Partial<Timing> => ({ error: error.message }));
  if ((timing.seconds ?? 0) > PATIENCE_SECONDS) tooSlow.add(series);
  console.log(JSON.stringify({ ...cell, ...timing }));
}
