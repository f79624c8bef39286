import { allocate } from '../core/allocate.js';
import type { Matrix } from '../data/matrix.js';

/**
 * The rows at unit length, where half of a squared distance is the cosine distance.
 *
 * A row of zeros has no direction. It gets a 1 in an extra column, which puts it at distance 1 from every other row,
 * as in scikit-learn, and at 0 from other rows of zeros.
 */
export function unitRows({ data, rows, columns }: Matrix): Matrix<Float64Array> {
  const unit = allocate(Float64Array, rows * (columns + 1), 'a working copy of the rows');
  for (let row = 0; row < rows; row++) {
    const from = row * columns;
    const to = from + row;
    let largest = 0;
    for (let column = 0; column < columns; column++) largest = Math.max(largest, Math.abs(data[from + column]));
    if (largest === 0) {
      unit[to + columns] = 1;
      continue;
    }
    // Dividing by the largest cell first keeps tiny rows from underflowing when they are squared.
    let squares = 0;
    for (let column = 0; column < columns; column++) {
      const cell = data[from + column] / largest;
      unit[to + column] = cell;
      squares += cell * cell;
    }
    const scale = 1 / Math.sqrt(squares);
    for (let column = 0; column < columns; column++) unit[to + column] *= scale;
  }
  return { data: unit, rows, columns: columns + 1 };
}
