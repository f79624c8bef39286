import { count, fail, show } from '../core/errors.js';
import { checkFieldNames } from '../core/fields.js';
import { isPlainObject, structured } from '../core/options.js';
import { classesOfColumns, isClassList, numberedClasses, recode } from '../data/classes.js';
import { type Label, type Labels, showClasses } from '../data/labels.js';
import type { Matrix } from '../data/matrix.js';
import { type ClassScores, NOT_NEGATIVE, readScores } from '../data/scores.js';

/** Costs or counts, with a row for each true class and a column for each predicted one. */
export interface ClassMatrix<Class extends Label = Label> {
  readonly classes: readonly Class[];
  readonly values: number[][];
}

/** What each prediction would cost, with a row for each row of the data and a column for each class. */
export interface CostVectors<Class extends Label = Label> {
  readonly classes?: readonly Class[];
  readonly vectors: ClassScores;
}

/** A cost matrix, with its classes or bare, or a cost vector for each row. */
export type Costs<Class extends Label = Label> = ClassMatrix<Class> | ClassScores | CostVectors<Class>;

/** `Costs`, checked. Each row of `table` is a cost vector: that of a true class or, if `perRow`, of a row. */
export interface CostTable {
  readonly classes: readonly Label[] | undefined;
  readonly table: Matrix<Float64Array>;
  readonly perRow: boolean;
}

export const costsOption = /* @__PURE__ */ structured<Costs | undefined>({
  about: 'The cost of each mistake. Rows are true classes, and columns are predictions.',
  expected: 'a cost matrix, { classes, values } or { vectors }',
  accepts: (value) => typeof value === 'object' && value !== null,
});

/** Checks a square matrix, with its classes or bare, or cost vectors. */
export function readTable(given: unknown, name: string): CostTable {
  const wrapped = isPlainObject(given) && ('values' in given || 'vectors' in given);
  if (wrapped) checkFieldNames(given, name, ['classes', 'values', 'vectors']);
  const { classes, values, vectors }: Record<string, unknown> = wrapped ? given : { values: given };
  const perRow = vectors !== undefined;
  if (perRow && values !== undefined) fail('INVALID_DATA', `${name} has both "values" and "vectors". Give one.`);
  const table = readScores(vectors ?? values, name, NOT_NEGATIVE);
  if (!perRow && table.rows !== table.columns) {
    const shape = `${count(table.rows, 'row')} of ${count(table.columns, 'column')}`;
    fail('INVALID_DATA', `${name} has ${shape}, but it needs a row and a column for each class.`);
  }
  if (classes !== undefined && !(isClassList(classes) && classes.length === table.columns)) {
    fail('INVALID_LABELS', `${name}.classes must list ${count(table.columns, 'distinct label')}, one for each column.`);
  }
  return { classes, table, perRow };
}

export function readCosts(costs: unknown): CostTable {
  const read = readTable(costs, 'costs');
  const { data, columns } = read.table;
  for (let code = 0; code < columns && !read.perRow; code++) {
    const cost = data[code * columns + code];
    if (cost === 0) continue;
    const remedy = 'Subtract it from its row or, if each row of the data has costs of its own, pass { vectors }.';
    fail('INVALID_DATA', `costs[${code}][${code}] is ${show(cost)}, but a right prediction must cost 0. ${remedy}`);
  }
  return read;
}

export function classesOrNumbers({ classes, table }: CostTable): readonly Label[] {
  return classes ?? numberedClasses(table.columns);
}

/**
 * The costs in the order of the scores' columns, which `listed` names. Columns ascend everywhere else, so where the
 * costs' classes do not, either order could be meant, and more than one column of scores needs `listed`.
 */
export function alignCosts(costs: CostTable, listed: readonly Label[] | undefined, scoreColumns: number): CostTable {
  const { classes, table, perRow } = costs;
  if (listed === undefined) {
    if (scoreColumns === 1 || !classes?.some((label, code) => label < classes[code - 1])) return costs;
    const remedy = 'Say which class each column of scores stands for, with the option "classes".';
    fail('INVALID_OPTION', `the classes of costs, ${showClasses(classes)}, are not in ascending order. ${remedy}`);
  }
  const order = listed.map((label, code) => classes?.indexOf(label) ?? code);
  const size = table.columns;
  if (order.length !== size || order.includes(-1)) {
    const has = classes ? `the classes ${showClasses(classes)}` : count(size, 'column');
    fail('INVALID_DATA', `costs has ${has}, but the classes are ${showClasses(listed)}.`);
  }
  const data = table.data.map((_, cell) => {
    const row = Math.floor(cell / size);
    return table.data[(perRow ? row : order[row]) * size + order[cell % size]];
  });
  return { classes: listed, table: { ...table, data }, perRow };
}

/** Labeled rows with their costs. Predicting class k for a row costs `data[start(row) + k]`. */
export interface CostedRows {
  /** Coded by the columns of the costs. */
  readonly labels: Labels;
  readonly data: Float64Array;
  start(row: number): number;
}

/**
 * Gives each row its cost vector, which makes a matrix a special case of vectors. Recodes `labels` in place. They may
 * be those of the `kept` rows alone, among the `size` rows of y.
 */
export function costRows(
  { classes, table, perRow }: CostTable,
  labels: Labels,
  kept?: Int32Array,
  size = labels.codes.length,
): CostedRows {
  const { data, rows, columns } = table;
  if (perRow && rows !== size) {
    fail('INVALID_DATA', `costs has ${count(rows, 'vector')}, but y has ${count(size, 'row')}. Give one for each.`);
  }
  const vectors = perRow ? kept : labels.codes;
  return {
    labels: recode(labels, classesOfColumns(labels.classes, columns, classes, 'costs')),
    data,
    start: (row) => (vectors ? vectors[row] : row) * columns,
  };
}
