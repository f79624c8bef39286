import { sequence } from '../core/allocate.js';
import { count, fail, show } from '../core/errors.js';
import { LARGEST_CELL, showRow } from './cells.js';
import { type Column, decodeCell, type Layout, layOut, type Roles } from './columns.js';
import type { Cell } from './features.js';
import { allocateMatrix, isNumericArray, type Matrix } from './matrix.js';
import { type Block, type Features, finishReading, numericColumns, type Source } from './source.js';

/** Rows as plain arrays. */
export type Rows = readonly (readonly Cell[])[];

export function isRow(cells: unknown): cells is ArrayLike<unknown> {
  return Array.isArray(cells) || isNumericArray(cells);
}

export function rowAt(rows: readonly unknown[], row: number, columns: number, name: string): ArrayLike<unknown> {
  const cells = rows[row];
  if (!isRow(cells)) fail('INVALID_DATA', `${showRow(row, name)} must be an array, but got ${show(cells)}.`);
  if (cells.length !== columns) {
    fail('INVALID_DATA', `${showRow(row, name)} has ${count(cells.length, 'column')}, but row 0 has ${columns}.`);
  }
  return cells;
}

/** The usual case, in one tight loop. It gives up at the first cell that is neither a number in range nor missing. */
function readNumbers(rows: readonly unknown[], columns: number, name: string): Features | undefined {
  const matrix = allocateMatrix(rows.length, columns);
  const { data } = matrix;
  let missing = 0;
  for (let row = 0; row < rows.length; row++) {
    const cells = rowAt(rows, row, columns, name);
    for (let column = 0, at = row * columns; column < columns; column++, at++) {
      const cell = cells[column];
      if (typeof cell === 'number' && Math.abs(cell) <= LARGEST_CELL) {
        data[at] = cell;
      } else if (cell === null || cell === undefined || Number.isNaN(cell)) {
        data[at] = Number.NaN;
        missing++;
      } else {
        return undefined;
      }
    }
  }
  return { matrix, columns: numericColumns(matrix), missing };
}

function readMixed(rows: readonly unknown[], columns: number, layout: Layout, name: string): Features {
  const matrix = allocateMatrix(rows.length, layout.readers.length);
  for (let row = 0, at = 0; row < rows.length; row++) {
    const cells = rowAt(rows, row, columns, name);
    for (const reader of layout.readers) matrix.data[at++] = reader.read(cells[reader.position], row);
  }
  return finishReading(matrix, layout, false);
}

function writeNumbers(cells: Cell[], { data, columns }: Matrix<Float64Array>, index: number): void {
  for (let column = 0, at = index * columns; column < columns; column++, at++) {
    const cell = data[at];
    if (!Number.isNaN(cell)) cells[column] = cell;
  }
}

/** The way back to arrays. Without a `layout`, every cell is a plain number. */
export function arraySource(rows: readonly unknown[], described: readonly Column[], layout?: Layout): Source {
  const { readers = [], ignored = [] } = layout ?? {};
  const writeMixed = (cells: Cell[], { data, columns }: Matrix<Float64Array>, index: number) => {
    for (const position of ignored) cells[position] = typeof cells[position] === 'number' ? Number.NaN : null;
    for (let column = 0, at = index * columns; column < columns; column++, at++) {
      const { position } = readers[column];
      if (!Number.isNaN(data[at])) cells[position] = decodeCell(described[column], data[at], cells[position]);
    }
  };
  const overwrite = layout ? writeMixed : writeNumbers;
  const write = (seeds: Int32Array, synthetic: Iterable<Block>) => {
    const written = new Array<Cell[]>(seeds.length);
    let next = 0;
    const copyUpTo = (end: number) => {
      for (; next < end; next++) written[next] = (rows as Rows)[seeds[next]].slice();
    };
    for (const { at, cells } of synthetic) {
      copyUpTo(at + cells.rows);
      for (let index = 0; index < cells.rows; index++) overwrite(written[at + index], cells, index);
    }
    copyUpTo(seeds.length);
    return written;
  };
  // An array has 56 bytes of headers and a pointer to it.
  return { typedBytes: 0, heapBytes: 8 * (described.length + ignored.length) + 56, write };
}

/** Checks an array of rows while copying it into a matrix. */
export function readArrays(rows: readonly unknown[], name: string, roles: Roles): Features {
  const width = isRow(rows[0]) ? rows[0].length : 0;
  const numbers = roles.categorical || roles.ignore ? undefined : readNumbers(rows, width, name);
  if (numbers) return { ...numbers, source: arraySource(rows, numbers.columns) };
  const layout = layOut(Array.from(sequence(width)), roles, name);
  const features = readMixed(rows, width, layout, name);
  return { ...features, source: arraySource(rows, features.columns, layout) };
}
