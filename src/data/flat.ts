import { sequence } from '../core/allocate.js';
import { count, fail, show } from '../core/errors.js';
import { type CellScreen, checkCells } from './cells.js';
import { decodeCell, layOut, type Roles } from './columns.js';
import { allocateMatrix, holdsIntegers, isNumericArray, type Matrix, pickRows, rangeOf } from './matrix.js';
import { type Block, type Features, finishReading, numericColumns } from './source.js';

export function checkMatrix({ data, rows, columns }: Record<string, unknown>, name: string): Matrix {
  if (!isNumericArray(data)) {
    fail(
      'INVALID_DATA',
      `${name}.data must be a typed array of numbers, such as a Float64Array, but got ${show(data)}.`,
    );
  }
  for (const [key, size] of Object.entries({ rows, columns })) {
    if (!Number.isInteger(size) || (size as number) < 0 || (size as number) >= 2 ** 31) {
      fail('INVALID_DATA', `${name}.${key} must be a whole number from 0 to 2³¹ − 1, but got ${show(size)}.`);
    }
  }
  const matrix = { data, rows, columns } as Matrix;
  if (data.length !== matrix.rows * matrix.columns) {
    const shape = `${count(matrix.rows, 'row')} of ${count(matrix.columns, 'column')}`;
    fail('INVALID_DATA', `${name}.data holds ${count(data.length, 'cell')}, which is not ${shape}.`);
  }
  return matrix;
}

/** A matrix with categorical or ignored columns is read into a copy, like a table. */
function readWithRoles(given: Matrix, name: string, roles: Roles): Features {
  const layout = layOut(Array.from(sequence(given.columns)), roles, name);
  const { readers, ignored } = layout;
  const matrix = allocateMatrix(given.rows, readers.length);
  for (let row = 0, at = 0; row < given.rows; row++) {
    for (const reader of readers) {
      matrix.data[at++] = reader.read(given.data[row * given.columns + reader.position], row);
    }
  }
  const features = finishReading(matrix, layout, holdsIntegers(given.data));

  const write = (seeds: Int32Array, synthetic: Iterable<Block>) => {
    const written = pickRows(given, seeds);
    const [least, most] = rangeOf(given.data);
    for (const { at, cells } of synthetic) {
      for (let index = 0, from = 0; index < cells.rows; index++) {
        const start = (at + index) * given.columns;
        // An integer array has no missing cell, and stores this as 0.
        for (const position of ignored) written.data[start + position] = Number.NaN;
        for (let column = 0; column < cells.columns; column++, from++) {
          const cell = decodeCell(features.columns[column], cells.data[from], undefined) as number;
          written.data[start + readers[column].position] = Math.min(Math.max(cell, least), most);
        }
      }
    }
    return written;
  };
  return { ...features, source: { typedBytes: given.columns * given.data.BYTES_PER_ELEMENT, heapBytes: 0, write } };
}

/** Checks a `Matrix`. A plain one is used where it lies. */
export function readFlat(x: Record<string, unknown>, name: string, roles: Roles, screen?: CellScreen): Features {
  const matrix = checkMatrix(x, name);
  if (matrix.rows === 0) return { matrix, columns: [], missing: 0 };
  if (roles.categorical || roles.ignore) return readWithRoles(matrix, name, roles);
  return { matrix, columns: numericColumns(matrix), missing: checkCells(matrix, name, screen) };
}
