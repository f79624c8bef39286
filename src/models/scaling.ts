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

/** The weighted moments of the cells that are present. */
export function fitScaling(x: Matrix, columns: readonly Column[], weights?: ArrayLike<number>): Scaling {
  const { data, rows, columns: width } = x;
  const numeric = numericColumns(columns);
  // Measuring from one of its own cells keeps a column's spread from being lost beside a large offset.
  const origins = Float64Array.from(numeric, (column) => {
    let row = 0;
    while (row < rows && (Number.isNaN(data[row * width + column]) || weights?.[row] === 0)) row++;
    return row < rows ? data[row * width + column] : 0;
  });
  const absent = new Float64Array(numeric.length);
  const sums = new Float64Array(numeric.length);
  const squares = new Float64Array(numeric.length);
  let total = 0;
  for (let row = 0; row < rows; row++) {
    const weight = weights === undefined ? 1 : weights[row];
    total += weight;
    for (let i = 0; i < numeric.length; i++) {
      const offset = data[row * width + numeric[i]] - origins[i];
      if (Number.isNaN(offset)) {
        absent[i] += weight;
        continue;
      }
      sums[i] += weight * offset;
      squares[i] += weight * offset * offset;
    }
  }
  const shifts = sums.map((sum, i) => sum / (total - absent[i]) || 0);
  // A missing cell will stand at the mean, so it counts here as a cell with no deviation.
  const variances = squares.map((sum, i) => (sum - sums[i] * shifts[i]) / total);
  return {
    columns,
    means: origins.map((origin, i) => origin + shifts[i]),
    scales: variances.map((variance) => (variance > 0 ? 1 / Math.sqrt(variance) : 0)),
  };
}

/** Each row as its standardized numbers, then the input number of each of its categories. A missing number is 0. */
export function standardize(x: Matrix, { columns, means, scales }: Scaling): Matrix<Float32Array> {
  const { data, rows, columns: width } = x;
  const numeric = numericColumns(columns);
  const cells = allocate(Float32Array, rows * width, 'a working copy of the rows');
  for (let row = 0; row < rows; row++) {
    for (let i = 0; i < numeric.length; i++) {
      const cell = (data[row * width + numeric[i]] - means[i]) * scales[i];
      cells[row * width + i] = Math.abs(cell) < FARTHEST ? cell : Math.sign(cell) * FARTHEST || 0;
    }
  }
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
