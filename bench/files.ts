/** What the benchmarks of whole commands share. */
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { drawsFrom, matrixOf } from '../test/support/shapes.js';
import type { Bench, Measurement } from './section.js';

export interface CsvShape {
  readonly rows: number;
  readonly rareShare: number;
  /** By default every digit is written. */
  readonly decimals?: number;
}

const COLUMNS = 30;

/** Gaussian cells, drawn from a pool that is printed once, since printing them all would take longer than the run. */
export function writeCsv(path: string, { rows, rareShare, decimals }: CsvShape): void {
  const pool = Array.from(matrixOf('gaussian', 2 ** 16, 1).data, (cell) =>
    decimals ? cell.toFixed(decimals) : `${cell}`,
  );
  const { uniform } = drawsFrom(3);
  const cells = new Array<string>(COLUMNS);
  writeFileSync(path, `${Array.from(cells, (_, at) => `x${at}`)},label\n`);
  let text = '';
  for (let row = 1; row <= rows; row++) {
    for (let at = 0; at < COLUMNS; at++) cells[at] = pool[Math.floor(uniform() * pool.length)];
    text += `${cells},${Number(uniform() < rareShare)}\n`;
    if (row % 1000 !== 0 && row < rows) continue;
    appendFileSync(path, text);
    text = '';
  }
}

/** Gives `measure` the paths of such a file and of an output, and removes both afterwards. */
export function withCsv<Result>(shape: CsvShape, measure: (input: string, output: string) => Result): Result {
  const folder = mkdtempSync(join(tmpdir(), 'counterweight-bench-'));
  try {
    writeCsv(join(folder, 'in.csv'), shape);
    return measure(join(folder, 'in.csv'), join(folder, 'out.csv'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const REPORT_PEAK = `import { isMainThread } from 'node:worker_threads';
if (isMainThread) process.on('exit', () => console.log(1024 * process.resourceUsage().maxRSS));`;

export function resampleCommand(bench: Bench, input: string, output: string): Measurement | undefined {
  const command = [
    join(import.meta.dirname, '../dist/cli/main.js'),
    'resample',
    input,
    '--label',
    'label',
    '--seed',
    '1',
  ];
  const measured = bench.process('node', [
    '--import',
    `data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`,
    ...command,
    '--out',
    output,
  ]);
  rmSync(output);
  return measured;
}
