import type { Run } from '../backend/run.js';
import { count, show } from '../core/errors.js';
import type { Random } from '../core/random.js';
import type { Dataset } from '../data/dataset.js';
import { rowsByClass } from '../data/labels.js';
import { allocateOrigin } from '../data/origin.js';
import { positionsWhere } from '../data/per-row.js';
import { checkOutputSize } from './output.js';
import type { NewRows, Plan } from './plan.js';
import { type Target, targetSizes } from './target.js';

/** One class that a target changes. */
export interface ClassJob {
  readonly code: number;
  /** How notes refer to it: `class "fraud"`. */
  readonly name: string;
  /** Its input rows, ascending. */
  readonly rows: Int32Array;
  /** The number of rows to add, or to keep. */
  readonly amount: number;
  /** Its own stream, which no other class affects. */
  readonly random: Random;
}

export function className({ labels }: Dataset, code: number): string {
  return `class ${show(labels.classes[code])}`;
}

export function jobFor(dataset: Dataset, run: Run, code: number, rows: Int32Array, amount: number): ClassJob {
  return { code, name: className(dataset, code), rows, amount, random: run.random.fork('class', code) };
}

/** The rows of every class but one. */
export function rowsOutside({ labels: { codes } }: Dataset, code: number): Int32Array {
  return positionsWhere(codes.length, (row) => codes[row] !== code);
}

/** The rows of every class that an over-sampler adds to. */
export function growingRows({ labels }: Dataset, target: Target, run: Run): Int32Array {
  const sizes = targetSizes(target, labels, 'over', run.share);
  return positionsWhere(labels.codes.length, (row) => sizes[labels.codes[row]] > labels.counts[labels.codes[row]]);
}

/** The neighbors to use where `owner` has `rows` rows and so can supply `most`. Fewer than wanted gets a note. */
export function limitNeighbors(
  run: Run,
  option: string,
  wanted: number,
  owner: string,
  rows: number,
  most = rows - 1,
): number {
  if (wanted <= most) return wanted;
  run.note(`${owner} has only ${count(rows, 'row')}, so ${option} is ${most} for it, not ${wanted}.`);
  return most;
}

/** The plan of an over-sampler, given how it makes `amount` new rows for one class. */
export function growClasses(
  dataset: Dataset,
  target: Target,
  run: Run,
  grow: (job: ClassJob) => NewRows | NewRows[],
): Plan {
  const sizes = targetSizes(target, dataset.labels, 'over', run.share);
  const total = sizes.reduce((sum, size) => sum + size);
  checkOutputSize(dataset, total, run);
  const additions = rowsByClass(dataset.labels).flatMap((rows, code) => {
    const amount = sizes[code] - rows.length;
    const made = amount === 0 ? [] : grow(jobFor(dataset, run, code, rows, amount));
    return (Array.isArray(made) ? made : [made]).map((part) => ({ ...part, code }));
  });
  return { additions };
}

/**
 * The plan of an under-sampler, given how it reduces one class to `amount` rows: by choosing those that stay, in any
 * order, or by making new ones that replace them all. A row that is chosen again comes back as a copy.
 */
export function shrinkClasses(
  dataset: Dataset,
  target: Target,
  run: Run,
  reduce: (job: ClassJob) => Int32Array | NewRows,
): Plan {
  const sizes = targetSizes(target, dataset.labels, 'under', run.share);
  const stays = new Uint8Array(dataset.labels.codes.length);
  const additions = rowsByClass(dataset.labels).flatMap((rows, code) => {
    const reduced = sizes[code] === rows.length ? rows : reduce(jobFor(dataset, run, code, rows, sizes[code]));
    if ('row' in reduced) return [{ ...reduced, code }];
    const again: number[] = [];
    for (let i = 0; i < reduced.length; i++) {
      if (stays[reduced[i]] === 1) again.push(reduced[i]);
      stays[reduced[i]] = 1;
    }
    return again.length === 0 ? [] : [{ ...allocateOrigin(again.length), row: Int32Array.from(again).sort(), code }];
  });
  return { keep: positionsWhere(stays.length, (row) => stays[row] === 1), additions };
}
