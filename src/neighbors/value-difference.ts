import type { Dataset } from '../data/dataset.js';
import { allocateMatrix } from '../data/matrix.js';
import type { Space } from './space.js';

/**
 * The chosen rows of an all-categorical dataset under the value difference metric (Stanfill and Waltz 1986). Each
 * category becomes the share that each class has of it, so categories that predict alike lie close together.
 */
export function valueDifferenceSpace({ features, labels }: Dataset, rows: Int32Array): Space {
  const { data, columns } = features.matrix;
  const classes = labels.classes.length;
  const points = allocateMatrix(rows.length, columns * classes);
  for (const [column, described] of features.columns.entries()) {
    const absent = 'levels' in described ? described.levels.length : 0;
    const levelOf = (row: number) => (data[row * columns + column] >= 0 ? data[row * columns + column] : absent);
    const totals = new Int32Array(absent + 1);
    const tallies = allocateMatrix(absent + 1, classes).data;
    for (let row = 0; row < labels.codes.length; row++) {
      totals[levelOf(row)]++;
      tallies[levelOf(row) * classes + labels.codes[row]]++;
    }
    for (let index = 0; index < rows.length; index++) {
      const level = levelOf(rows[index]);
      for (let code = 0; code < classes; code++) {
        points.data[(index * columns + column) * classes + code] = tallies[level * classes + code] / totals[level];
      }
    }
  }
  return { points };
}
