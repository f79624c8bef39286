/** Results as plain text. */
import { count } from '../core/errors.js';
import type { Grid } from '../report/grids.js';
import { terminal } from './terminal.js';

/** The first column is aligned left, and the others right. */
export function gridText({ header, rows }: Grid): string {
  const all = [header, ...rows];
  const widths = header.map((_, at) => all.reduce((widest, row) => Math.max(widest, row[at].length), 0));
  const line = (row: readonly string[]) =>
    row.map((cell, at) => (at === 0 ? cell.padEnd(widths[at]) : cell.padStart(widths[at])));
  return all.map((row) => line(row).join('  ').trimEnd()).join('\n');
}

/** Wraps at spaces, for a terminal. Piped text keeps a paragraph to a line. */
export function wrap(text: string, indent = ''): string {
  if (!terminal.width) return text;
  const width = Math.max(20, Math.min(terminal.width, 110) - 3);
  const line = new RegExp(`(?!.{0,${width}}$)(.{1,${width}}) `, 'g');
  return text.replace(line, `$1\n${indent}`);
}

export const bullets = (items: readonly string[]) => items.map((item) => `- ${wrap(item, '  ')}`).join('\n');

export const paragraphs = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join('\n\n');

export const secondsSince = (start: number) => `${((performance.now() - start) / 1000).toFixed(2)} s`;

export const wrote = (rows: number, out: string) =>
  `Wrote ${count(rows, 'row')} to ${out === '-' ? 'standard output' : out}`;
