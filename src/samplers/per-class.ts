import type { Run } from '../backend/run.js';
import { show } from '../core/errors.js';
import type { Random } from '../core/random.js';
import type { Dataset } from '../data/dataset.js';
import { rowsByClass } from '../data/labels.js';
import type { Origin } from '../data/origin.js';
import { checkOutputSize } from './output.js';
import type { Plan } from './plan.js';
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

function jobFor({ labels }: Dataset, run: Run, code: number, rows: Int32Array, amount: number): ClassJob {
  const label = labels.classes[code];
  return { code, name: `class ${show(label)}`, rows, amount, random: run.random.fork('class', code) };
}

/** The plan of an over-sampler, given how it makes `amount` new rows for one class. */
export function growClasses(dataset: Dataset, target: Target, run: Run, grow: (job: ClassJob) => Origin): Plan {
  const sizes = targetSizes(target, dataset.labels, 'over');
  const total = sizes.reduce((sum, size) => sum + size);
  checkOutputSize(dataset, total, run);
  const additions = rowsByClass(dataset.labels).flatMap((rows, code) => {
    const amount = sizes[code] - rows.length;
    return amount === 0 ? [] : [{ ...grow(jobFor(dataset, run, code, rows, amount)), code }];
  });
  return { additions };
}

/** The plan of an under-sampler, given how it chooses the `amount` rows of one class that stay, in any order. */
export function shrinkClasses(dataset: Dataset, target: Target, run: Run, choose: (job: ClassJob) => Int32Array): Plan {
  const sizes = targetSizes(target, dataset.labels, 'under');
  const stays = new Uint8Array(dataset.labels.codes.length);
  for (const [code, rows] of rowsByClass(dataset.labels).entries()) {
    const chosen = sizes[code] === rows.length ? rows : choose(jobFor(dataset, run, code, rows, sizes[code]));
    for (let i = 0; i < chosen.length; i++) stays[chosen[i]] = 1;
  }
  const keep = new Int32Array(sizes.reduce((sum, size) => sum + size));
  for (let row = 0, at = 0; row < stays.length; row++) {
    if (stays[row] === 1) keep[at++] = row;
  }
  return { keep };
}
