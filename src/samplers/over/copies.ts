import type { Random } from '../../core/random.js';
import type { Features } from '../../data/features.js';
import { gatherRows, type Matrix } from '../../data/matrix.js';
import { allocateOrigin, type Origin } from '../../data/origin.js';
import { deviationOf, presentCells } from '../../data/summaries.js';
import type { ClassJob } from '../per-class.js';
import { evenQuotas, repeatRows } from '../quota.js';

/** `amount` copies of a class's rows, in input order. No row is copied twice more than another. */
export function copyEvenly({ rows, amount, random }: ClassJob): Origin {
  const copies = allocateOrigin(amount);
  repeatRows(rows, evenQuotas(amount, rows.length, random.fork('quotas')), copies.row);
  return copies;
}

/** Each column's standard deviation among `rows`, and 0 for a categorical one. */
export function deviationsAmong({ matrix, columns }: Features, rows: Int32Array): Float64Array {
  return Float64Array.from(columns, ({ kind }, column) =>
    kind === 'numeric' ? deviationOf(presentCells(matrix, column, rows)) : 0,
  );
}

/** The rows `seeds`, with Gaussian noise of the given deviation in each column. */
export function jitterRows(
  { matrix }: Features,
  seeds: Int32Array,
  deviations: Float64Array,
  random: Random,
): Matrix<Float64Array> {
  const cells = gatherRows(matrix, seeds);
  for (let start = 0; start < cells.data.length; start += cells.columns) {
    for (let column = 0; column < cells.columns; column++) {
      if (deviations[column] > 0) cells.data[start + column] += deviations[column] * random.normal();
    }
  }
  return cells;
}
