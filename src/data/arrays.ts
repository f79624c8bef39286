import { allocate } from '../core/allocate.js';
import { count, fail, show } from '../core/errors.js';
import { checkMissing, LARGEST_CELL, showRow } from './cells.js';
import type { Rows } from './features.js';
import { isNumericArray, type Matrix } from './matrix.js';

function checkRow(cells: unknown, row: number, name: string): asserts cells is ArrayLike<unknown> {
  if (Array.isArray(cells) || isNumericArray(cells)) return;
  fail('INVALID_DATA', `${showRow(row, name)} must be an array of numbers, but got ${show(cells)}.`);
}

/** Checks an array of rows while copying it into a matrix. */
export function readArrays(rows: readonly unknown[], name: string): { matrix: Matrix<Float64Array>; missing: number } {
  const first = rows.length > 0 ? rows[0] : [];
  checkRow(first, 0, name);
  const columns = first.length;
  const data = allocate(Float64Array, rows.length * columns, 'a working copy of the rows');
  let missing = 0;
  for (let row = 0; row < rows.length; row++) {
    const cells = rows[row];
    checkRow(cells, row, name);
    if (cells.length !== columns) {
      fail('INVALID_DATA', `${showRow(row, name)} has ${count(cells.length, 'column')}, but row 0 has ${columns}.`);
    }
    for (let column = 0, at = row * columns; column < columns; column++, at++) {
      const cell = cells[column];
      if (typeof cell === 'number' && Math.abs(cell) <= LARGEST_CELL) {
        data[at] = cell;
      } else {
        checkMissing(cell, row, column, name);
        data[at] = Number.NaN;
        missing++;
      }
    }
  }
  return { matrix: { data, rows: rows.length, columns }, missing };
}

/**
 * Row `index` of `matrix` as a row like the caller's `seed`. Starting from a copy of the seed keeps its spelling of
 * a missing cell, and gives the engine an array of the right size and kind at once.
 */
export function writeArray(seed: Rows[number], { data, columns }: Matrix, index: number): Rows[number] {
  const cells = seed.slice();
  for (let column = 0, at = index * columns; column < columns; column++, at++) {
    const cell = data[at];
    if (!Number.isNaN(cell)) cells[column] = cell;
  }
  return cells;
}
