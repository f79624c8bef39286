import { fail, show } from '../core/errors.js';
import { checkFieldNames } from '../core/fields.js';
import { isPlainObject } from '../core/options.js';
import type { CellScreen } from './cells.js';
import { type ColumnName, findColumn, type Roles } from './columns.js';
import { asTable, type Features, type Input, readFeatures, subsetFeatures } from './features.js';
import { encodeLabels, type Label, type LabelArray, type Labels, labelsFromCodes } from './labels.js';
import { checkPerRow, checkWeights, type PerRow, pick } from './per-row.js';

/** Labeled rows, as a caller gives them. In a table, `y`, `weights` and `groups` may each name a column. */
export interface Data<X extends Input = Input, Y = LabelArray | string> {
  readonly x: X;
  /** A label for each row: all whole numbers, all strings or all booleans. */
  readonly y: Y;
  readonly weights?: PerRow<number> | string;
  /** Rows that belong together, such as one customer's. */
  readonly groups?: PerRow<Label> | string;
  /** Columns that are categories although they hold numbers. Strings and booleans are categories in any case. */
  readonly categorical?: readonly ColumnName[];
  /** Columns that take no part in distances or models. */
  readonly ignore?: readonly ColumnName[];
}

/** `Data` with everything checked but the entries of `y`, which may be classes, numbers or sets of labels. */
export interface Observations {
  readonly features: Features;
  /** The labels as given, whose kind of array the result copies. */
  readonly y: PerRow;
  readonly weights?: PerRow<number>;
  readonly groups?: PerRow<Label>;
  /** The column of the table that `y` came from. */
  readonly labelColumn?: string;
  readonly roles?: Roles;
}

/** `Data` with class labels, checked and encoded. */
export interface Dataset extends Observations {
  readonly labels: Labels;
  readonly y: LabelArray;
}

const FIELDS = ['x', 'y', 'weights', 'groups', 'categorical', 'ignore'];

/** A sampler's result is data too, so its other fields pass unread. */
const RESULT_FIELDS = ['origin', 'report'];

function checkFields(data: unknown): asserts data is Record<string, unknown> {
  if (!isPlainObject(data)) fail('INVALID_DATA', `the data must be an object, { x, y }, but got ${show(data)}.`);
  checkFieldNames(data, 'the data', FIELDS, RESULT_FIELDS);
}

function readColumnNames(names: unknown, field: string): ColumnName[] | undefined {
  if (names === undefined) return undefined;
  if (!Array.isArray(names) || !names.every((name) => typeof name === 'string' || Number.isInteger(name))) {
    fail('INVALID_DATA', `${field} must be an array of column names or numbers, but got ${show(names)}.`);
  }
  return names.length > 0 ? [...names] : undefined;
}

export function readObservations(data: unknown, screen?: CellScreen): Observations {
  checkFields(data);
  const { x } = data;
  if (Array.isArray(x) && x.length === 0) fail('INVALID_DATA', 'x has no rows.');
  const table = asTable(x, 'x');
  const carried: string[] = [];
  const [y, weights, groups] = ['y', 'weights', 'groups'].map((field) => {
    const given = data[field];
    if (typeof given !== 'string') return given;
    if (table === undefined) {
      fail('INVALID_DATA', `${field} names column ${show(given)}, but only records and Arrow tables have names.`);
    }
    carried.push(given);
    return table.values(findColumn(table.names, given, field));
  });
  const categorical = readColumnNames(data.categorical, 'categorical');
  const roles = { categorical, ignore: readColumnNames(data.ignore, 'ignore'), carried };
  const features = readFeatures(x, 'x', screen, roles, table);
  const { rows } = features.matrix;
  if (rows === 0) fail('INVALID_DATA', 'x has no rows.');
  checkPerRow(y, 'y', rows);
  if (weights !== undefined) checkWeights(weights, rows);
  if (groups !== undefined) checkPerRow(groups, 'groups', rows);
  const labelColumn = typeof data.y === 'string' ? data.y : undefined;
  return { features, y, weights, groups: groups as Observations['groups'], labelColumn, roles };
}

export function readDataset(data: unknown, screen?: CellScreen): Dataset {
  const observations = readObservations(data, screen);
  const y = observations.y as LabelArray;
  return { ...observations, y, labels: encodeLabels(y, observations.labelColumn) };
}

/** The labels, weights and groups of the chosen rows. */
export function pickPerRow<Y extends PerRow>(
  { y, weights, groups }: Observations & { y: Y },
  rows: Int32Array,
): { y: Y } & Pick<Observations, 'weights' | 'groups'> {
  return {
    y: pick<Y>(y, rows),
    ...(weights && { weights: pick(weights, rows) }),
    ...(groups && { groups: pick(groups, rows) }),
  };
}

/**
 * The chosen rows, in that order, and repeated if they are. Class and category codes mean the same in every subset,
 * so a class may have a count of 0. Give `features` if the rows' cells are already at hand.
 */
export function subsetDataset(
  dataset: Dataset,
  rows: Int32Array,
  features = subsetFeatures(dataset.features, rows),
): Dataset {
  const { classes, codes } = dataset.labels;
  const labels = labelsFromCodes(classes, pick(codes, rows));
  return { ...dataset, ...pickPerRow<LabelArray>(dataset, rows), features, labels };
}
