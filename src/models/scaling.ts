import { momentsOf, type RowBlocks, rescaled } from '../backend/scaling.js';
import { allocate } from '../core/allocate.js';
import type { Matrix } from '../data/matrix.js';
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

/** A missing cell will stand at its column's mean, so it counts here as a cell with no deviation. */
export function fitScaling(x: Matrix, columns: readonly Column[]): Scaling {
  const numeric = numericColumns(columns);
  const { origins, sizes, sums, squares } = momentsOf(x);
  const variances = Float64Array.from(numeric, (at) => (squares[at] - sums[at] * (sums[at] / sizes[at])) / x.rows);
  return {
    columns,
    means: Float64Array.from(numeric, (at) => origins[at] + sums[at] / sizes[at] || 0),
    scales: variances.map((variance) => (variance > 0 ? 1 / Math.sqrt(variance) : 0)),
  };
}

/** Gives each row as its standardized numbers, then the input number of each of its categories. A missing number is 0. */
export function standardizer({ columns, means, scales }: Scaling): (x: Matrix) => RowBlocks {
  const steps = new Float64Array(4 * columns.length);
  let number = 0;
  let category = means.length;
  let first = means.length;
  for (const [column, { levels }] of columns.entries()) {
    if (levels === undefined) {
      steps.set([column, means[number], scales[number], 0], 4 * number++);
    } else {
      steps.set([column, -first, 1, first + levels.length], 4 * category++);
      first += levels.length + 1;
    }
  }
  return (x) => rescaled(x, steps, FARTHEST);
}

/** All that `standardizer` gives, as one matrix. */
export function standardize(x: Matrix, scaling: Scaling): Matrix<Float32Array> {
  const { rows, columns } = x;
  const data = allocate(Float32Array, rows * columns, 'a working copy of the rows');
  standardizer(scaling)(x).each((cells, first) => data.set(cells, first * columns));
  return { data, rows, columns };
}

/** Each input's mean square over the training rows: 1 for a number that varies, and for a category its share. */
export function meanSquares({ data, rows, columns: width }: Matrix, { columns, scales }: Scaling): Float64Array {
  const squares = new Float64Array(countInputs(columns));
  squares.set(scales.map(Math.sign));
  let first = scales.length;
  for (const [column, { levels }] of columns.entries()) {
    if (levels === undefined) continue;
    const counts = new Int32Array(levels.length + 1);
    for (let at = column; at < data.length; at += width) counts[Number.isNaN(data[at]) ? levels.length : data[at]]++;
    for (const size of counts) squares[first++] = size / rows;
  }
  return squares;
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
