import { fail, show } from '../core/errors.js';
import { checkFieldNames } from '../core/fields.js';
import { isPlainObject } from '../core/options.js';
import { type CellScreen, isBlank } from './cells.js';
import { type ColumnName, findColumn, type Roles } from './columns.js';
import { asTable, type Features, type Input, readFeatures, subsetFeatures, type Table } from './features.js';
import { encodeLabels, isLabelArray, type Label, type LabelArray, type Labels, labelsFromCodes } from './labels.js';
import { gatherRows, type Matrix } from './matrix.js';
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
  /** For a learner: what each prediction for a row would cost beyond the right one, in the order of the classes. */
  readonly costs?: Matrix<Float64Array>;
}

export const DATA_FIELDS = ['x', 'y', 'weights', 'groups', 'categorical', 'ignore'];

/** A sampler's result is data too, so its other fields pass unread. */
const RESULT_FIELDS = ['origin', 'report'];

export function checkFields(data: unknown): asserts data is Record<string, unknown> {
  if (!isPlainObject(data)) fail('INVALID_DATA', `the data must be an object, { x, y }, but got ${show(data)}.`);
  checkFieldNames(data, 'the data', DATA_FIELDS, RESULT_FIELDS);
}

/** Parts a learner's `costs` from the fields that all data has. */
export function takeCosts(data: unknown): [rest: unknown, costs: unknown] {
  if (!isPlainObject(data) || !('costs' in data)) return [data, undefined];
  const { costs, ...own } = data;
  return [{ ...own, ...Object.fromEntries(DATA_FIELDS.map((field) => [field, data[field]])) }, costs];
}

function readColumnNames(names: unknown, field: string): ColumnName[] | undefined {
  if (names === undefined) return undefined;
  if (!Array.isArray(names) || !names.every((name) => typeof name === 'string' || Number.isInteger(name))) {
    fail('INVALID_DATA', `${field} must be an array of column names or numbers, but got ${show(names)}.`);
  }
  return names.length > 0 ? [...names] : undefined;
}

/**
 * The labels, weights or groups, and the column that holds them. A result gives them as an array and lists their column
 * in `ignore`. That column is found again by its cells, so that resampling a result does not leave it empty.
 */
function readPerRow(
  given: unknown,
  field: string,
  table?: Table,
  ignore: readonly ColumnName[] = [],
): { values: unknown; column?: string } {
  if (typeof given === 'string') {
    if (table !== undefined) return { values: table.values(findColumn(table.names, given, field)), column: given };
    fail('INVALID_DATA', `${field} names column ${show(given)}, but only records and Arrow tables have names.`);
  }
  if (!isLabelArray(given)) return { values: given };
  const holdsThem = (name: string, at: number) =>
    ignore.includes(name) && table?.values(at).every((cell, row) => cell === given[row]);
  return { values: given, column: table?.names.find(holdsThem) };
}

export function readObservations(data: unknown, screen?: CellScreen): Observations {
  checkFields(data);
  const { x } = data;
  if (Array.isArray(x) && x.length === 0) fail('INVALID_DATA', 'x has no rows.');
  const table = asTable(x, 'x');
  const [categorical, ignore] = ['categorical', 'ignore'].map((field) => readColumnNames(data[field], field));
  const [labels, weighing, grouping] = ['y', 'weights', 'groups'].map((field) =>
    readPerRow(data[field], field, table, ignore),
  );
  const [y, weights, groups] = [labels.values, weighing.values, grouping.values];
  const carried = [labels, weighing, grouping].flatMap(({ column }) => column ?? []);
  const roles = { categorical, ignore, carried };
  const features = readFeatures(x, 'x', screen, roles, table);
  const { rows } = features.matrix;
  if (rows === 0) fail('INVALID_DATA', 'x has no rows.');
  checkPerRow(y, 'y', rows);
  if (weights !== undefined) checkWeights(weights, rows);
  if (groups !== undefined) checkPerRow(groups, 'groups', rows);
  return { features, y, weights, groups: groups as Observations['groups'], labelColumn: labels.column, roles };
}

export function readDataset(data: unknown, screen?: CellScreen): Dataset {
  const observations = readObservations(data, screen);
  const y = observations.y as LabelArray;
  const { labelColumn } = observations;
  const labels = encodeLabels(y, labelColumn);
  // In a table, spaces are a missing cell.
  const blank = labelColumn === undefined ? -1 : labels.classes.findIndex(isBlank);
  if (blank >= 0) {
    const where = `${labelColumn}[${labels.codes.indexOf(blank)}] is ${show(labels.classes[blank])}`;
    fail('INVALID_LABELS', `${where}, a missing label. Label that row, or leave it out.`);
  }
  return { ...observations, y, labels };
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
  const costs = dataset.costs && { costs: gatherRows(dataset.costs, rows) };
  return { ...dataset, ...pickPerRow<LabelArray>(dataset, rows), ...costs, features, labels };
}
