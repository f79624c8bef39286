import { spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { drawsFrom } from './shapes.js';

export const CLI = join(import.meta.dirname, '../../dist/cli/main.js');

/** A folder for one test, with these files in it, and ways to run commands there. */
export function workspace(files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'counterweight-test-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const path = (name) => join(cwd, name);
  for (const [name, content] of Object.entries(files)) writeFileSync(path(name), content);
  const start = (program, args, input = '') => {
    const child = spawn(program, args, { cwd });
    const output = { stdout: '', stderr: '' };
    for (const name of Object.keys(output))
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    child.stdin.end(input);
    const done = new Promise((resolve) =>
      child.on('close', (status, signal) => resolve({ ...output, status, signal })),
    );
    return Object.assign(done, { child });
  };
  return {
    path,
    start,
    read: (name) => readFileSync(path(name), 'utf8'),
    list: () => readdirSync(cwd).sort(),
    run: (line, input?) => start(process.execPath, [CLI, ...line.split(' ')], input),
  };
}

/** A mixed table with blanks. Only the usual class has fractions in `visits`, or the plan "free". */
export function customers(rows: number, labels = ['stay', 'leave', 'pause']): string {
  const { uniform } = drawsFrom(5);
  const lines = Array.from({ length: rows }, (_, row) => {
    const kind = row % 10 === 3 ? 1 : row % 25 === 4 ? labels.length - 1 : 0;
    const plan = ['basic', '"plus, yearly"', 'pro', 'free'][Math.floor(uniform() * (kind === 0 ? 4 : 3))];
    const spend = row % 17 === 0 ? ' ' : (40 * kind + 60 * uniform()).toFixed(2);
    const visits = Math.floor(30 * uniform()) + (kind === 0 ? 0.5 : 0);
    return [`${row}`.padStart(6, '0'), 18 + Math.floor(60 * uniform()), spend, visits, plan, labels[kind]].join();
  });
  return `id,age,spend,visits,plan,outcome\n${lines.join('\n')}\n`;
}
