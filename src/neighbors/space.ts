import type { SearchRequest } from '../backend/search.js';
import { choice } from '../core/options.js';
import { quantileOf } from '../core/search-sorted.js';
import { LARGEST_CELL } from '../data/cells.js';
import { type Column, columnsOfKind } from '../data/columns.js';
import type { Features } from '../data/features.js';
import { allocateMatrix, asFloat64, gatherRows, type Matrix } from '../data/matrix.js';
import { deviationOf, medianOf, presentCells } from '../data/summaries.js';

export const scaleOption = choice(['none', 'standard', 'robust'], {
  about: 'Measures each numeric column in its standard deviation, or its interquartile range, for the search only.',
  default: 'none',
});

export type Scale = 'none' | 'standard' | 'robust';

/** Rows as the search sees them: complete, scaled, and with the categorical columns last. */
export interface Space {
  /** May be the caller's own array: never write to it. */
  readonly points: Matrix<Float64Array>;
  readonly categories?: SearchRequest['categories'];
  /** What each numeric column was divided by, if it was. */
  readonly units?: readonly number[];
  /** Other rows, placed by the same rules. */
  readonly queries?: Matrix<Float64Array>;
}

/** Copies rows with their numeric columns first. A missing category becomes one more level. */
function arrange(matrix: Matrix, columns: readonly Column[], rows?: Int32Array): Matrix<Float64Array> {
  const order = [...columnsOfKind(columns, 'numeric'), ...columnsOfKind(columns, 'categorical')];
  const absent = Float64Array.from(order, (at) => ('levels' in columns[at] ? columns[at].levels.length : Number.NaN));
  const arranged = allocateMatrix(rows?.length ?? matrix.rows, order.length);
  for (let index = 0, to = 0; index < arranged.rows; index++) {
    const from = (rows === undefined ? index : rows[index]) * order.length;
    for (let column = 0; column < order.length; column++) {
      const cell = matrix.data[from + order[column]];
      arranged.data[to++] = Number.isNaN(cell) ? absent[column] : cell;
    }
  }
  return arranged;
}

function fillMissing(placed: readonly Matrix<Float64Array>[]): void {
  const medians: number[] = [];
  // A column's median is taken at its first missing cell, before any of it has been filled.
  for (const { data, columns } of placed) {
    for (let at = 0; at < data.length; at++) {
      if (!Number.isNaN(data[at])) continue;
      medians[at % columns] ??= medianOf(presentCells(placed[0], at % columns));
      data[at] = medians[at % columns];
    }
  }
}

/** A column whose middle half is constant falls back on its deviation, and a constant one is left as it is. */
function unitOf(cells: Float64Array, scale: Scale): number {
  const spread = scale === 'robust' ? quantileOf(cells.sort(), 0.75) - quantileOf(cells, 0.25) : 0;
  return spread || deviationOf(cells) || 1;
}

function divideColumns({ data, columns }: Matrix<Float64Array>, units: readonly number[]): void {
  for (let start = 0; start < data.length; start += columns) {
    for (let column = 0; column < units.length; column++) {
      data[start + column] = Math.min(Math.max(data[start + column] / units[column], -LARGEST_CELL), LARGEST_CELL);
    }
  }
}

/** In milliseconds a date would drown every other column, so it is given the median of their deviations. */
function dateUnits(points: Matrix<Float64Array>, isDate: readonly boolean[]): number[] {
  const deviations = Float64Array.from(isDate, (_, column) => deviationOf(presentCells(points, column)));
  const typical = medianOf(deviations.filter((deviation, column) => !isDate[column] && deviation > 0)) || 1;
  return isDate.map((is, column) => (is && deviations[column] / typical) || 1);
}

/** SMOTE-NC's cost of a differing category: the squared median deviation of the numeric columns, kept above 0. */
function mismatchOf(points: Matrix<Float64Array>, numeric: number): number {
  const deviations = Float64Array.from({ length: numeric }, (_, column) => deviationOf(presentCells(points, column)));
  const typical = medianOf(deviations) || medianOf(deviations.filter((deviation) => deviation > 0));
  return typical * typical || 1;
}

/**
 * Places the chosen rows, or all, for a search. Medians, scales and the cost of a differing category all come from
 * those rows alone. `queries` are encoded under the same columns.
 */
export function spaceOf(features: Features, scale: Scale, rows?: Int32Array, queries?: Features): Space {
  const { matrix, columns } = features;
  const categorical = columnsOfKind(columns, 'categorical').length;
  const numeric = columns.length - categorical;
  const complete = features.missing === 0 && !queries?.missing;
  const dated = columns.some((column) => 'date' in column);
  if (categorical === 0 && complete && scale === 'none' && !dated) {
    const points = rows === undefined ? asFloat64(matrix) : gatherRows(matrix, rows);
    return { points, queries: queries && asFloat64(queries.matrix) };
  }
  const points = arrange(matrix, columns, rows);
  const placed = queries === undefined ? [points] : [points, arrange(queries.matrix, columns)];
  if (!complete) fillMissing(placed);
  let units: number[] | undefined;
  if (scale !== 'none') {
    units = Array.from({ length: numeric }, (_, column) => unitOf(presentCells(points, column), scale));
  } else if (dated) {
    units = dateUnits(
      points,
      columnsOfKind(columns, 'numeric').map((at) => 'date' in columns[at]),
    );
  }
  if (units !== undefined) for (const each of placed) divideColumns(each, units);
  const categories = categorical > 0 ? { columns: categorical, mismatch: mismatchOf(points, numeric) } : undefined;
  return { points, categories, units, queries: placed[1] };
}

/** Some of a space's rows, at the same distances from each other. */
export function subspace(space: Space, rows: Int32Array): Space {
  return { ...space, points: gatherRows(space.points, rows) };
}

/** The squared distance between two rows of a space, to the last bit as the kernels compute it. */
export function squaredDistance({ points: { data, columns }, categories }: Space, a: number, b: number): number {
  const numeric = columns - (categories?.columns ?? 0);
  const first = a * columns;
  const second = b * columns;
  let sum = 0;
  for (let column = 0; column < numeric; column++) {
    const difference = data[first + column] - data[second + column];
    sum += difference * difference;
  }
  if (categories === undefined) return sum;
  for (let column = numeric; column < columns; column++) {
    if (data[first + column] !== data[second + column]) sum += categories.mismatch;
  }
  return sum;
}
