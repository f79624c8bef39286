import { quantileOf } from '../core/search-sorted.js';
import { sortNumbers } from '../core/sort.js';
import type { Matrix } from './matrix.js';

/** A column's cells in the chosen rows, or in all, without the missing ones. */
export function presentCells({ data, rows, columns }: Matrix, column: number, chosen?: Int32Array): Float64Array {
  const present = new Float64Array(chosen?.length ?? rows);
  let count = 0;
  for (let at = 0; at < present.length; at++) {
    const cell = data[(chosen === undefined ? at : chosen[at]) * columns + column];
    if (!Number.isNaN(cell)) present[count++] = cell;
  }
  return present.subarray(0, count);
}

/** The middle of some values, which it sorts. With no values it is 0. */
export function medianOf(values: Float64Array): number {
  sortNumbers(values);
  return values.length === 0 ? 0 : quantileOf(values, 0.5);
}

/** Summed as offsets from the first value, so that the mean of equal values is exactly that value. */
export function meanOf(values: Float64Array): number {
  let sum = 0;
  for (let at = 1; at < values.length; at++) sum += values[at] - values[0];
  return values[0] + sum / values.length;
}

/** The population standard deviation. It is exactly 0 for equal values, and for none. */
export function deviationOf(values: Float64Array): number {
  const mean = meanOf(values);
  const share = 1 / values.length;
  let variance = 0;
  for (let at = 0; at < values.length; at++) variance += (values[at] - mean) * (values[at] - mean) * share;
  return Math.sqrt(variance);
}

/** The commonest of some values, which it sorts. `breakTie` picks one of so many that are equally common. */
export function modeOf(values: Float64Array, breakTie: (tied: number) => number = () => 0): number {
  values.sort();
  let [most, tied] = [0, 0];
  for (let start = 0, end = 0; start < values.length; start = end) {
    while (end < values.length && values[end] === values[start]) end++;
    if (end - start > most) [most, tied] = [end - start, 0];
    // The leaders gather at the front, which has been read already.
    if (end - start === most) values[tied++] = values[start];
  }
  return values[tied > 1 ? breakTie(tied) : 0];
}

/** The positions of the `amount` smallest finite scores, ascending. Of equal scores, the earlier wins. */
export function smallest(scores: Float64Array, amount: number): Int32Array {
  const sorted = scores.slice();
  sortNumbers(sorted);
  const limit = sorted[amount - 1];
  let atLimit = amount - sorted.indexOf(limit);
  const chosen = new Int32Array(amount);
  for (let at = 0, to = 0; to < amount; at++) {
    if (scores[at] < limit || (scores[at] === limit && atLimit-- > 0)) chosen[to++] = at;
  }
  return chosen;
}
