import { fail, show } from '../core/errors.js';
import { isPlainObject } from '../core/options.js';
import { type Rows, readArrays } from './arrays.js';
import { type ArrowTable, arrowTable, isArrowTable } from './arrow.js';
import type { CellScreen } from './cells.js';
import type { Roles } from './columns.js';
import { readFlat } from './flat.js';
import type { Label } from './labels.js';
import { countMissing, type Matrix, pickRows } from './matrix.js';
import { holdsRecords, type Records, recordsTable } from './records.js';
import type { Features } from './source.js';

export type { Features, Rows };

/** `null`, `undefined`, `NaN` and blank strings are missing cells. */
export type Cell = number | bigint | string | boolean | null | undefined;

/** The forms that `x` may take. */
export type Input = Rows | Matrix | Records | ArrowTable | Table;

/** What a model knows of a column. */
export interface Trained {
  readonly levels?: readonly Label[];
  readonly date?: true;
}

/** Records, an Arrow table or a file: a form whose columns have names. */
export interface Table {
  readonly names: readonly string[];
  /** The cells of the column at a position, unchecked. `like` is the column of a model that they are for. */
  values(position: number, like?: Trained): unknown[];
  read(roles: Roles): Features;
}

/** `x` as a table, if it is one. */
export function asTable(x: unknown, name: string): Table | undefined {
  if (isArrowTable(x)) return arrowTable(x, name);
  if (typeof (x as Table | undefined)?.read === 'function' && Array.isArray((x as Table).names)) return x as Table;
  return holdsRecords(x) ? recordsTable(x, name) : undefined;
}

function readUnnamed(x: unknown, name: string, roles: Roles, screen?: CellScreen): Features {
  if (Array.isArray(x)) return readArrays(x, name, roles);
  if (isPlainObject(x) && 'data' in x) return readFlat(x, name, roles, screen);
  const forms = 'an array of rows or of records, { data, rows, columns }, or an Arrow table';
  return fail('INVALID_DATA', `${name} must be ${forms}, but got ${show(x)}.`);
}

/** Checks `x`, in whichever form. `name` is what messages call it. */
export function readFeatures(
  x: unknown,
  name: string,
  screen?: CellScreen,
  roles: Roles = {},
  table = asTable(x, name),
): Features {
  const features = table?.read(roles) ?? readUnnamed(x, name, roles, screen);
  if (features.matrix.rows > 0 && features.matrix.columns === 0) fail('INVALID_DATA', `${name} has no columns.`);
  return features;
}

/** Other rows under the same columns. They may miss cells only if these do. */
export function withMatrix({ columns, missing }: Features, matrix: Matrix): Features {
  return { matrix, columns, missing: missing > 0 ? countMissing(matrix) : 0 };
}

/** The chosen rows, in that order. The columns keep all of their levels, so codes mean the same in every subset. */
export function subsetFeatures(features: Features, rows: Int32Array): Features {
  return withMatrix(features, pickRows(features.matrix, rows));
}
