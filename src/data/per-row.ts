import { count, fail, show } from '../core/errors.js';
import { isLabelArray, rowsByClass } from './labels.js';
import { allocateLike, holdsIntegers, isNumericArray, type NumericArray } from './matrix.js';

/** An array with one entry for each row: labels, weights, groups or scores. */
export type PerRow<Item = unknown> = readonly Item[] | NumericArray;

/** Refuses anything but an array with an entry for each of the `rows` rows of `owner`. */
export function checkPerRow(values: unknown, name: string, rows: number, owner = 'x'): asserts values is PerRow {
  if (!isLabelArray(values))
    fail('INVALID_DATA', `${name} must be an array or a typed array, but got ${show(values)}.`);
  if (values.length !== rows) {
    const sizes = `${name} has ${count(values.length, 'entry', 'entries')}, but ${owner} has ${count(rows, 'row')}`;
    fail('INVALID_DATA', `${sizes}. Give one for each row.`);
  }
}

export function checkWeights(weights: unknown, rows: number, owner = 'x'): asserts weights is PerRow<number> {
  checkPerRow(weights, 'weights', rows, owner);
  for (let row = 0; row < rows; row++) {
    const weight = weights[row];
    if (!(typeof weight === 'number' && weight >= 0 && weight < Infinity)) {
      fail('INVALID_DATA', `weights[${row}] is ${show(weight)}, but a weight must be a finite number, at least 0.`);
    }
  }
}

function pickNumbers(values: NumericArray, rows: Int32Array): NumericArray {
  const picked = allocateLike(values, rows.length, 'the result');
  for (let i = 0, end = rows.length; i < end; i++) picked[i] = values[rows[i]];
  return picked;
}

/** The entries at `rows`, in the same kind of array. */
export function pick<Values extends PerRow>(values: Values, rows: Int32Array): Values {
  if (isNumericArray(values)) return pickNumbers(values, rows) as Values;
  const picked = new Array(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
  return picked as PerRow as Values;
}

/** The numbers from `start` to `end` as a plain array. Spreading them takes ten times as long. */
export function plainArray(values: ArrayLike<number>, start = 0, end = values.length): number[] {
  const plain = new Array<number>(end - start);
  for (let i = start; i < end; i++) plain[i - start] = values[i];
  return plain;
}

/** Whether any entry is a finite number that is not whole, as those of a continuous label are. */
export function holdsFractions(values: PerRow): boolean {
  if (isNumericArray(values) && holdsIntegers(values)) return false;
  for (let i = 0; i < values.length; i++) if (Number.isFinite(values[i]) && !Number.isInteger(values[i])) return true;
  return false;
}

/** The numbers below `length` that pass `test`, ascending. */
export function positionsWhere(length: number, test: (at: number) => boolean): Int32Array {
  const passed = new Int32Array(length);
  let count = 0;
  for (let at = 0; at < length; at++) if (test(at)) passed[count++] = at;
  return passed.subarray(0, count);
}

/** The positions that hold each code from 0 to `size` − 1, ascending. */
export function positionsByCode(codes: Int32Array, size: number): Int32Array[] {
  const counts = new Int32Array(size);
  for (let at = 0; at < codes.length; at++) counts[codes[at]]++;
  return rowsByClass({ codes, counts });
}
