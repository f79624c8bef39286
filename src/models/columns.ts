import { count, fail } from '../core/errors.js';
import { type Features, readFeatures } from '../data/features.js';
import type { Label } from '../data/labels.js';
import { asFloat64, type Matrix } from '../data/matrix.js';
import { savedList, savedObject } from './saved.js';

/** One input of a model. */
export interface Column {
  /** Its key in a record, or its position in a row. */
  readonly name: string | number;
  /** Its categories, if it is categorical. */
  readonly levels?: readonly Label[];
}

/** The columns of the matrix that a learner is given. */
export function columnsOf({ matrix }: Features): Column[] {
  return Array.from({ length: matrix.columns }, (_, name) => ({ name }));
}

export function readColumns(saved: unknown): Column[] {
  return savedList(saved, 'columns').map((column, at) => savedObject(column, `columns[${at}]`) as unknown as Column);
}

/** Checks new rows, and encodes them as the training rows were. */
export function rowEncoder(columns: readonly Column[]): (x: unknown) => Matrix<Float64Array> {
  return (x) => {
    const { matrix } = readFeatures(x, 'x');
    if (matrix.rows > 0 && matrix.columns !== columns.length) {
      fail('INVALID_DATA', `x has ${count(matrix.columns, 'column')}, but the model was fitted on ${columns.length}.`);
    }
    return asFloat64(matrix);
  };
}
