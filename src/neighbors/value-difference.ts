import type { Dataset } from '../data/dataset.js';
import { allocateMatrix } from '../data/matrix.js';
import type { Space } from './space.js';

/**
 * Places chosen rows of an all-categorical dataset under the value difference metric (Stanfill and Waltz 1986). Each
 * category becomes the share that each class has of it, so categories that predict alike lie close together.
 */
export function valueDifferences({ features, labels }: Dataset): (rows: Int32Array) => Space {
  const { data, columns } = features.matrix;
  const classes = labels.classes.length;
  // A missing category is level 0.
  const levelOf = (row: number, column: number) => data[row * columns + column] + 1 || 0;
  const shares = features.columns.map((described, column) => {
    const totals = new Int32Array('levels' in described ? described.levels.length + 1 : 1);
    const tallies = allocateMatrix(totals.length, classes).data;
    for (let row = 0; row < labels.codes.length; row++) {
      totals[levelOf(row, column)]++;
      tallies[levelOf(row, column) * classes + labels.codes[row]]++;
    }
    for (let at = 0; at < tallies.length; at++) tallies[at] /= totals[Math.floor(at / classes)];
    return tallies;
  });
  return (rows) => {
    const points = allocateMatrix(rows.length, columns * classes);
    for (let index = 0, to = 0; index < rows.length; index++) {
      for (let column = 0; column < columns; column++) {
        const first = levelOf(rows[index], column) * classes;
        for (let code = 0; code < classes; code++) points.data[to++] = shares[column][first + code];
      }
    }
    return { points };
  };
}
