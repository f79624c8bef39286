import { allocate } from '../core/allocate.js';
import type { Matrix, NumericArray } from '../data/matrix.js';
import type { Column } from './columns.js';
import { type Saved, savedNumbers } from './saved.js';

/** How the SVM and logistic regression see their input: numbers standardized, and each category an input of its own. */
export interface Scaling {
  readonly columns: readonly Column[];
  /** For each numeric column, its mean and 1 ÷ its standard deviation. That is 0 for a constant column. */
  readonly means: Float64Array;
  readonly scales: Float64Array;
}

/** Far past any standardized training cell, and small enough that sums of squares stay within float32. */
export const FARTHEST = 1e12;

function numericColumns(columns: readonly Column[]): Int32Array {
  return Int32Array.from(columns.keys()).filter((column) => columns[column].levels === undefined);
}

/** The number of inputs: one for each numeric column, each category, and each categorical column's missing cell. */
export function countInputs(columns: readonly Column[]): number {
  return columns.reduce((sum, { levels }) => sum + 1 + (levels?.length ?? 0), 0);
}

/** Columns are walked this many rows at a time, which keeps their sums in registers and the rows in the cache. */
const BLOCK_ROWS = 256;

/** A numeric column's sums, measured from one of its own cells so that a large offset hides no spread. */
class Moments {
  origin = Number.NaN;
  size = 0;
  sum = 0;
  squares = 0;

  add({ data, columns }: Matrix, column: number, first: number, end: number): void {
    let { origin, size, sum, squares } = this;
    for (let at = first * columns + column; at < end * columns; at += columns) {
      if (Number.isNaN(data[at])) continue;
      if (size++ === 0) origin = data[at];
      const offset = data[at] - origin;
      sum += offset;
      squares += offset * offset;
    }
    this.origin = origin;
    this.size = size;
    this.sum = sum;
    this.squares = squares;
  }
}

/** A missing cell will stand at its column's mean, so it counts here as a cell with no deviation. */
export function fitScaling(x: Matrix, columns: readonly Column[]): Scaling {
  const numeric = numericColumns(columns);
  const moments = Array.from(numeric, () => new Moments());
  for (let first = 0; first < x.rows; first += BLOCK_ROWS) {
    const end = Math.min(first + BLOCK_ROWS, x.rows);
    for (let i = 0; i < numeric.length; i++) moments[i].add(x, numeric[i], first, end);
  }
  const variances = Float64Array.from(moments, ({ size, sum, squares }) => (squares - sum * (sum / size)) / x.rows);
  return {
    columns,
    means: Float64Array.from(moments, ({ origin, size, sum }) => origin + sum / size || 0),
    scales: variances.map((variance) => (variance > 0 ? 1 / Math.sqrt(variance) : 0)),
  };
}

function standardizeRow(
  data: NumericArray,
  start: number,
  numeric: Int32Array,
  { means, scales }: Scaling,
  cells: Float32Array,
): void {
  for (let i = 0; i < numeric.length; i++) {
    const cell = (data[start + numeric[i]] - means[i]) * scales[i];
    if (Math.abs(cell) < FARTHEST) cells[start + i] = cell;
    else if (!Number.isNaN(cell)) cells[start + i] = Math.sign(cell) * FARTHEST;
  }
}

/** Each row as its standardized numbers, then the input number of each of its categories. A missing number is 0. */
export function standardize(x: Matrix, scaling: Scaling): Matrix<Float32Array> {
  const { data, rows, columns: width } = x;
  const { columns } = scaling;
  const numeric = numericColumns(columns);
  const cells = allocate(Float32Array, rows * width, 'a working copy of the rows');
  for (let row = 0; row < rows; row++) standardizeRow(data, row * width, numeric, scaling, cells);
  let place = numeric.length;
  let first = numeric.length;
  for (const [column, { levels }] of columns.entries()) {
    if (levels === undefined) continue;
    for (let row = 0; row < rows; row++) {
      const code = data[row * width + column];
      cells[row * width + place] = first + (Number.isNaN(code) ? levels.length : code);
    }
    place++;
    first += levels.length + 1;
  }
  return { data: cells, rows, columns: width };
}

export function saveScaling({ means, scales }: Scaling): Saved {
  return { means: [...means], scales: [...scales] };
}

export function readScaling(saved: Saved, path: string, columns: readonly Column[]): Scaling {
  const { length } = numericColumns(columns);
  return {
    columns,
    means: savedNumbers(saved.means, `${path}.means`, length),
    scales: savedNumbers(saved.scales, `${path}.scales`, length),
  };
}
