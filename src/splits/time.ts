import { fail, show } from '../core/errors.js';
import { readIsoDate } from '../data/dates.js';
import { positionsWhere } from '../data/per-row.js';
import type { Fold } from './parts.js';

/** Numbers, dates or ISO 8601 text, as numbers in the same order. */
export function readTimes(times: ArrayLike<unknown>): Float64Array {
  return Float64Array.from(times, (time, row) => {
    const isNumeric = typeof time === 'number' || typeof time === 'bigint' || time instanceof Date;
    const value = isNumeric ? Number(time) : typeof time === 'string' ? readIsoDate(time) : Number.NaN;
    if (Number.isFinite(value)) return value;
    const expected = 'a number, a Date or ISO 8601 text such as "2024-03-31"';
    return fail('INVALID_DATA', `the time of row ${row} is ${show(time)}, but must be ${expected}.`);
  });
}

/**
 * Tests on the rows between two fractions of the way through time, and trains on all before them but the last `gap`.
 * Rows of the same time are never parted.
 */
export function timeOrderedFold(times: Float64Array, from: number, to: number, gap: number): Fold {
  const rows = times.length;
  const sorted = times.slice().sort();
  const first = Math.min(Math.round(from * rows), rows - 1);
  const start = sorted[first];
  const end = sorted[Math.round(to * rows)] ?? Infinity;
  const trainEnd = sorted[sorted.indexOf(start) - gap] ?? -Infinity;
  const train = positionsWhere(rows, (row) => times[row] < trainEnd);
  const test = positionsWhere(rows, (row) => times[row] >= start && times[row] < end);
  if (train.length === 0 || test.length === 0) {
    const remedy = gap > 0 ? 'Use fewer folds or a smaller gap' : 'The data has too few distinct times for this split';
    fail('INVALID_DATA', `splitting by time leaves no rows to ${train.length === 0 ? 'train' : 'test'} on. ${remedy}.`);
  }
  return { train, test };
}
