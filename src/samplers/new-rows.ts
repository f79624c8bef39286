import type { Backend } from '../backend/backend.js';
import { synthesize } from '../backend/synthesis.js';
import { firstAtLeast } from '../core/search-sorted.js';
import { LARGEST_CELL } from '../data/cells.js';
import { columnsOfKind } from '../data/columns.js';
import type { Features } from '../data/features.js';
import { allocateLike, allocateMatrix, type Matrix, rangeOf, typeNameOf } from '../data/matrix.js';
import { sliceOrigin } from '../data/origin.js';
import type { Block } from '../data/source.js';
import type { NewRows } from './plan.js';

/** New rows are made this many cells at a time, so that no second copy of the result is ever held. */
const BLOCK_CELLS = 2 ** 15;

/** As the kernels round. Rounding halves up would bias a column of zeros and ones. */
export function roundToEven(cell: number): number {
  const rounded = Math.round(cell);
  return (rounded - cell === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded) + 0;
}

function blend(backend: Backend, features: Features, made: NewRows, start: number, block: Matrix<Float64Array>): void {
  const { data, columns } = features.matrix;
  const origin = sliceOrigin(made, start, start + block.rows);
  const blends = typeNameOf(data) === 'Float64Array' ? block.data : allocateLike(data, block.data.length, 'new rows');
  synthesize(backend, features.matrix, origin, blends);
  if (blends !== block.data) block.data.set(blends);

  const categorical = columnsOfKind(features.columns, 'categorical');
  if (categorical.length === 0) return;
  const { votes } = made;
  for (let index = 0; index < block.rows; index++) {
    const [seed, neighbor] = [origin.row[index], origin.neighbor[index]];
    if (neighbor < 0) continue;
    const ballot = votes ? firstAtLeast(votes.seeds, seed) * categorical.length : 0;
    for (let at = 0; at < categorical.length; at++) {
      const own = data[seed * columns + categorical[at]];
      const other = data[neighbor * columns + categorical[at]];
      const chosen = votes ? votes.codes[ballot + at] : origin.step[index] > 0.5 ? other : own;
      block.data[index * columns + categorical[at]] = Number.isNaN(own + other) ? own : chosen;
    }
  }
}

function copyGiven({ matrix }: Features, given: Float64Array, seeds: Int32Array, block: Float64Array): void {
  const { data, columns } = matrix;
  const [lowest, highest] = rangeOf(data);
  const [least, most] = [Math.max(lowest, -LARGEST_CELL), Math.min(highest, LARGEST_CELL)];
  for (let index = 0, at = 0; at < block.length; index++) {
    for (let from = seeds[index] * columns, end = at + columns; at < end; at++, from++) {
      block[at] = Number.isNaN(data[from] + given[at]) ? data[from] : Math.min(Math.max(given[at], least), most);
    }
  }
}

/** Fills `block` with the finished cells of new rows, from the one at `start` on. */
export function fillNewRows(
  backend: Backend,
  features: Features,
  made: NewRows,
  start: number,
  block: Matrix<Float64Array>,
): void {
  const { data, columns } = block;
  if (made.cells === undefined) blend(backend, features, made, start, block);
  else copyGiven(features, made.cells.data.subarray(start * columns), made.row.subarray(start), data);
  for (const [column, described] of features.columns.entries()) {
    if (described.kind !== 'numeric' || !described.integer) continue;
    for (let at = column; at < data.length; at += columns) data[at] = roundToEven(data[at]);
  }
}

/** The cells of the rows that are no plain copies, given the place in the result of the first new row. */
export function* syntheticBlocks(backend: Backend, features: Features, made: NewRows, first: number): Generator<Block> {
  const { columns } = features.matrix;
  const total = made.row.length;
  const room = allocateMatrix(Math.min(total, Math.ceil(BLOCK_CELLS / columns)), columns);
  const isSynthetic = (index: number) => made.cells !== undefined || made.neighbor[index] >= 0;
  for (let start = 0, rows = 0; start < total; start += Math.max(rows, 1)) {
    for (rows = 0; rows < room.rows && start + rows < total && isSynthetic(start + rows); ) rows++;
    if (rows === 0) continue;
    const cells = { data: room.data.subarray(0, rows * columns), rows, columns };
    fillNewRows(backend, features, made, start, cells);
    yield { at: first + start, cells };
  }
}
