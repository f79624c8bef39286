import { count, fail, show } from '../core/errors.js';
import { isPlainObject } from '../core/options.js';
import { readArrays } from './arrays.js';
import { type CellScreen, checkCells } from './cells.js';
import { isNumericArray, type Matrix } from './matrix.js';

/** Rows as plain arrays. `null`, `undefined` and `NaN` are missing cells. */
export type Rows = readonly (readonly (number | null | undefined)[])[];

/** The forms that `x` may take. */
export type Input = Rows | Matrix;

/** The caller's `x`, checked, as the matrix that every method works on. */
export interface Features {
  /** May be the caller's own array: never write to it. */
  readonly matrix: Matrix;
  /** The number of missing cells, which the matrix holds as `NaN`. */
  readonly missing: number;
  readonly source: { readonly form: 'matrix' } | { readonly form: 'arrays'; readonly rows: Rows };
}

function checkMatrix({ data, rows, columns }: Record<string, unknown>, name: string): Matrix {
  if (!isNumericArray(data)) {
    fail(
      'INVALID_DATA',
      `${name}.data must be a typed array of numbers, such as a Float64Array, but got ${show(data)}.`,
    );
  }
  for (const [key, size] of Object.entries({ rows, columns })) {
    if (!Number.isInteger(size) || (size as number) < 0 || (size as number) >= 2 ** 31) {
      fail('INVALID_DATA', `${name}.${key} must be a whole number from 0 to 2³¹ − 1, but got ${show(size)}.`);
    }
  }
  const matrix = { data, rows, columns } as Matrix;
  if (data.length !== matrix.rows * matrix.columns) {
    const shape = `${count(matrix.rows, 'row')} of ${count(matrix.columns, 'column')}`;
    fail('INVALID_DATA', `${name}.data holds ${count(data.length, 'cell')}, which is not ${shape}.`);
  }
  return matrix;
}

function readForm(x: unknown, name: string, screen?: CellScreen): Features {
  if (Array.isArray(x)) return { ...readArrays(x, name), source: { form: 'arrays', rows: x } };
  if (isPlainObject(x) && 'data' in x) {
    const matrix = checkMatrix(x, name);
    return { matrix, missing: checkCells(matrix, name, screen), source: { form: 'matrix' } };
  }
  return fail('INVALID_DATA', `${name} must be an array of rows or { data, rows, columns }, but got ${show(x)}.`);
}

/** Checks `x`, in whichever form. `name` is what messages call it. */
export function readFeatures(x: unknown, name: string, screen?: CellScreen): Features {
  const features = readForm(x, name, screen);
  if (features.matrix.rows > 0 && features.matrix.columns === 0) fail('INVALID_DATA', `${name} has no columns.`);
  return features;
}
