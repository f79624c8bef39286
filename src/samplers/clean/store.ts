import type { Run } from '../../backend/run.js';
import { integer } from '../../core/options.js';
import { type Labels, rowsByClass } from '../../data/labels.js';
import { drawRows } from '../under/random-undersample.js';

export const seedsOption = integer({
  about: 'The random rows of each cleaned class that are kept to begin with.',
  default: 1,
  min: 1,
  python: ['n_seeds_S'],
});

/** Marks the rows that a condensing method starts from: all of each spared class, and a few of each cleaned one. */
export function startStore(labels: Labels, cleaned: readonly boolean[], seeds: number, run: Run): Uint8Array {
  const isStored = new Uint8Array(labels.codes.length);
  for (const [code, rows] of rowsByClass(labels).entries()) {
    const draw = { rows, amount: Math.min(seeds, rows.length), random: run.random.fork('class', code) };
    for (const row of cleaned[code] ? drawRows(draw) : rows) isStored[row] = 1;
  }
  return isStored;
}
