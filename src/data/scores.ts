import { count, fail, show } from '../core/errors.js';
import { isPlainObject, structured } from '../core/options.js';
import { positiveCode } from './classes.js';
import { checkMatrix } from './flat.js';
import { isLabelArray, type Label } from './labels.js';
import { allocateMatrix, asFloat64, type Matrix } from './matrix.js';
import { checkWeights, type PerRow, plainArray } from './per-row.js';

/** Numbers for each row and class: an array of rows, or a `Matrix`. */
export type ClassScores = readonly PerRow<number>[] | Matrix;

/** A number for each row, which belongs to the positive class, or a number for each row and class. */
export type Scores = PerRow<number> | ClassScores;

/** The closed range that a kind of number lies in. `rule` completes "…, but". */
export interface Bounds {
  readonly min: number;
  readonly max: number;
  readonly rule: string;
}

export const FINITE: Bounds = { min: -Number.MAX_VALUE, max: Number.MAX_VALUE, rule: 'it must be a finite number' };
export const NOT_NEGATIVE: Bounds = { min: 0, max: Number.MAX_VALUE, rule: 'it must be a finite number, at least 0' };
export const PROBABILITY: Bounds = { min: 0, max: 1, rule: 'a probability must be a number from 0 to 1' };

function toMatrix(scores: unknown, name: string, { rule }: Bounds): Matrix<Float64Array> {
  if (isPlainObject(scores) && 'data' in scores) return asFloat64(checkMatrix(scores, name));
  if (!isLabelArray(scores)) {
    const forms = 'an array of numbers, an array of rows or { data, rows, columns }';
    fail('INVALID_DATA', `${name} must be ${forms}, but got ${show(scores)}.`);
  }
  if (!Array.isArray(scores)) return asFloat64({ data: scores as Float64Array, rows: scores.length, columns: 1 });
  const refuse = (where: string, cell: unknown) =>
    fail('INVALID_DATA', `${name}${where} is ${show(cell)}, but ${rule}.`);
  const nested = isLabelArray(scores[0]);
  const matrix = allocateMatrix(scores.length, nested ? scores[0].length : 1);
  const { data, rows, columns } = matrix;
  for (let row = 0, at = 0; row < rows; row++) {
    const cells = scores[row];
    if (!nested) {
      data[row] = typeof cells === 'number' ? cells : refuse(`[${row}]`, cells);
      continue;
    }
    if (!isLabelArray(cells) || cells.length !== columns) {
      fail('INVALID_DATA', `row ${row} of ${name} must be an array of ${count(columns, 'number')}, as row 0 is.`);
    }
    for (let column = 0; column < columns; column++) {
      const cell = cells[column];
      data[at++] = typeof cell === 'number' ? cell : refuse(`[${row}][${column}]`, cell);
    }
  }
  return matrix;
}

/**
 * Checks numbers in any form of `Scores`; a flat array becomes one column. `rows` is the length of y, if there is one.
 * The result may be the caller's own array: never write to it.
 */
export function readScores(scores: unknown, name: string, bounds: Bounds, rows?: number): Matrix<Float64Array> {
  const matrix = toMatrix(scores, name, bounds);
  const { data, columns } = matrix;
  if (rows !== undefined && matrix.rows !== rows) {
    fail('INVALID_DATA', `${name} has ${count(matrix.rows, 'row')}, but y has ${rows}. Give one for each label.`);
  }
  if (columns === 0) fail('INVALID_DATA', `${name} has no columns.`);
  const { min, max } = bounds;
  for (let i = 0; i < data.length; i++) {
    if (data[i] >= min && data[i] <= max) continue;
    const where = columns === 1 ? `[${i}]` : `[${Math.floor(i / columns)}][${i % columns}]`;
    fail('INVALID_DATA', `${name}${where} is ${data[i]}, but ${bounds.rule}.`);
  }
  return matrix;
}

/** Checks one finite number for each row, of which there must be at least one. */
export function readColumn(values: unknown, name: string, rows?: number): Float64Array {
  const { data, columns } = readScores(values, name, FINITE, rows);
  if (columns > 1) fail('INVALID_DATA', `${name} must hold one number a row, but has ${columns} columns.`);
  if (data.length === 0) fail('INVALID_DATA', `${name} is empty.`);
  return data;
}

/** Wide enough for probabilities that were rounded to two decimals, and too narrow for independent sigmoids. */
const SUM_TOLERANCE = 0.025;

export function checkRowSums({ data, rows, columns }: Matrix<Float64Array>, name: string): void {
  for (let row = 0, at = 0; row < rows; row++) {
    let sum = 0;
    for (let column = 0; column < columns; column++) sum += data[at++];
    if (Math.abs(sum - 1) > SUM_TOLERANCE) {
      fail('INVALID_DATA', `row ${row} of ${name} sums to ${sum}, but the classes' probabilities must sum to 1.`);
    }
  }
}

/** Checked probabilities with a column for each of `classes`. A single column is that of the positive class of two. */
export function spreadProbabilities(
  given: Matrix<Float64Array>,
  classes: readonly Label[],
  positive: Label | undefined,
): Matrix<Float64Array> {
  const { rows, columns } = given;
  if (columns === 1 && classes.length === 2) {
    const code = positiveCode(classes, positive);
    const data = new Float64Array(2 * rows);
    for (let row = 0; row < rows; row++) {
      data[2 * row + code] = given.data[row];
      data[2 * row + 1 - code] = 1 - given.data[row];
    }
    return { data, rows, columns: 2 };
  }
  if (columns !== classes.length && rows > 0) {
    const sizes = `probabilities has ${count(columns, 'column')}, but there are ${classes.length} classes`;
    fail('INVALID_DATA', `${sizes}. Give a column for each.`);
  }
  checkRowSums(given, 'probabilities');
  return given;
}

export function columnOf({ data, rows, columns }: Matrix<Float64Array>, column: number): Float64Array {
  if (columns === 1) return data;
  const values = new Float64Array(rows);
  for (let row = 0; row < rows; row++) values[row] = data[row * columns + column];
  return values;
}

export function rowsOf({ data, rows, columns }: Matrix): number[][] {
  return Array.from({ length: rows }, (_, row) => plainArray(data, row * columns, (row + 1) * columns));
}

/** A result with a number for each of the `Given` scores, in their form. */
export type Shaped<Given extends Scores> = Given extends Matrix
  ? Matrix<Float64Array>
  : Given extends PerRow<number>
    ? Float64Array
    : number[][];

export function shapeLike<Given extends Scores>(given: Given, result: Matrix<Float64Array>): Shaped<Given> {
  if (!isLabelArray(given)) return result as Shaped<Given>;
  return (isLabelArray(given[0]) ? rowsOf(result) : result.data) as Shaped<Given>;
}

export function sumOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}

export const weightsOption = /* @__PURE__ */ structured<PerRow<number> | undefined>({
  about: 'How much each row counts. A weight of 2 acts as two copies of the row.',
  expected: 'an array of numbers',
  accepts: isLabelArray,
  python: ['sample_weight'],
});

/** Checks the weights of the `rows` rows of y. The result may be the caller's own array: never write to it. */
export function readWeights(weights: PerRow<number> | undefined, rows: number): Float64Array | undefined {
  if (weights === undefined) return undefined;
  checkWeights(weights, rows, 'y');
  const values = weights instanceof Float64Array ? weights : new Float64Array(weights);
  const total = sumOf(values);
  if (total === 0 || total > 1e300) {
    fail('INVALID_DATA', `the weights sum to ${total}, but their sum must be above 0 and at most 1e300.`);
  }
  return values;
}
