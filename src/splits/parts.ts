import { count, fail } from '../core/errors.js';
import type { Random } from '../core/random.js';
import { type Labels, rowsByClass } from '../data/labels.js';
import type { PerRow } from '../data/per-row.js';
import { groupedParts, rowsByGroup } from './grouped.js';

/** The rows that one model learns from, and those that it is judged on. Both ascend. */
export interface Fold {
  readonly train: Int32Array;
  readonly test: Int32Array;
}

/** What a split looks at. A `Dataset` is one. */
export interface Strata {
  readonly labels: Labels;
  readonly groups?: PerRow;
}

/** Holds out one part, given each row's part. */
export function holdOut(parts: Int32Array, part: number): Fold {
  const [train, test] = [new Int32Array(parts.length), new Int32Array(parts.length)];
  let held = 0;
  for (let row = 0; row < parts.length; row++) {
    if (parts[row] === part) test[held++] = row;
    else train[row - held] = row;
  }
  return { train: train.subarray(0, parts.length - held), test: test.slice(0, held) };
}

/** A random choice among `rows`, ascending, with at most `room[code]` of each class. It uses `room` up. */
export function drawPerClass(codes: Int32Array, rows: Int32Array, room: Int32Array, random: Random): Int32Array {
  const shuffled = random.shuffle(rows.slice());
  let size = 0;
  for (let at = 0; at < shuffled.length; at++) if (room[codes[shuffled[at]]]-- > 0) shuffled[size++] = shuffled[at];
  return shuffled.subarray(0, size).sort();
}

function checkEnough(available: number, unit: string, parts: number): void {
  if (available >= parts) return;
  fail('INVALID_DATA', `the data has ${count(available, unit)}, too few to split into ${parts} parts.`);
}

function byGroup(labels: Labels, groups: PerRow, shares: readonly number[], random: Random): Int32Array {
  const members = rowsByGroup(groups);
  checkEnough(members.length, 'group', shares.length);
  return groupedParts(labels, members, shares, random);
}

/**
 * Each row's fold. The folds' sizes differ by one row at most, in all and within each class. Where there are groups,
 * each stays whole, and the folds are as even as that allows.
 */
export function assignFolds({ labels, groups }: Strata, folds: number, random: Random): Int32Array {
  checkEnough(labels.codes.length, 'row', folds);
  if (groups !== undefined) return byGroup(labels, groups, new Array(folds).fill(1 / folds), random);
  const parts = new Int32Array(labels.codes.length);
  let dealt = 0;
  for (const [code, rows] of rowsByClass(labels).entries()) {
    random.fork(code).shuffle(rows);
    for (let i = 0; i < rows.length; i++) parts[rows[i]] = dealt++ % folds;
  }
  return parts;
}

/** Folds for a method's own use, which never fail: there are fewer if need be, and a lone group is parted. */
export function innerFolds(
  { labels, groups }: Strata,
  wanted: number,
  random: Random,
): { folds: number; parts: Int32Array } {
  const distinct = new Set(groups).size;
  const folds = Math.min(wanted, distinct > 1 ? distinct : labels.codes.length);
  return { folds, parts: assignFolds(distinct > 1 ? { labels, groups } : { labels }, folds, random) };
}

/** Holds out `share` of each class, or whole groups. A class of two rows or more has a row on each side. */
export function holdOutShare({ labels, groups }: Strata, share: number, random: Random): Fold {
  if (groups !== undefined) return holdOut(byGroup(labels, groups, [1 - share, share], random), 1);
  const parts = new Int32Array(labels.codes.length);
  for (const [code, rows] of rowsByClass(labels).entries()) {
    const held = Math.min(rows.length - 1, Math.max(1, Math.round(share * rows.length)));
    random.fork(code).shuffle(rows, held);
    for (let i = 0; i < held; i++) parts[rows[i]] = 1;
  }
  if (!parts.includes(1)) fail('INVALID_DATA', 'every class has only one row, so none can be held out.');
  return holdOut(parts, 1);
}
