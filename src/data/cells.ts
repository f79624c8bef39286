import { fail, show } from '../core/errors.js';
import { holdsIntegers, type Matrix, type NumericArray, sumOfSquares } from './matrix.js';

/** Past this, a squared distance could overflow. */
export const LARGEST_CELL = 1e150;

/** A faster way to learn that no cell is missing or too large. `false` promises nothing. */
export type CellScreen = (cells: NumericArray) => boolean;

/** "row 3" for the main input, and "row 3 of queries" for any other. */
export function showRow(row: number, name: string): string {
  return name === 'x' ? `row ${row}` : `row ${row} of ${name}`;
}

/** Whether a cell of a table is missing. A string of spaces is, since that is how files spell an empty cell. */
export function isBlank(cell: unknown): boolean {
  return cell === null || cell === undefined || Number.isNaN(cell) || (typeof cell === 'string' && cell.trim() === '');
}

/** Arrow and Parquet readers give 64-bit integers as bigints. Those that a number holds exactly become numbers. */
export function plainCell(cell: unknown): unknown {
  return typeof cell === 'bigint' && Number.isSafeInteger(Number(cell)) ? Number(cell) : cell;
}

/** The way back: a whole number becomes a bigint where the cell that it replaces is one. */
export function typedLike<Value>(replaced: unknown, value: Value): Value | bigint {
  return typeof replaced === 'bigint' && Number.isInteger(value) ? BigInt(value as number) : value;
}

/** For a cell that is not a number in range: returns if it is missing, and refuses it otherwise. */
export function checkMissing(cell: unknown, row: number, column: number | string, name: string): void {
  if (isBlank(cell)) return;
  const where = `${showRow(row, name)}, column ${show(column)} is ${show(cell)}`;
  if (typeof cell === 'number') {
    const remedy = Number.isFinite(cell) ? 'Rescale the column.' : 'Replace it, or mark it as missing with NaN.';
    fail('INVALID_DATA', `${where}, but a cell must lie within ±${LARGEST_CELL}. ${remedy}`);
  }
  const allowed =
    typeof cell === 'bigint' ? 'a bigint must lie within ±2⁵³' : 'a cell must be a number, a string or a boolean';
  fail('INVALID_DATA', `${where}, but ${allowed}. Convert the column, or list it in ignore.`);
}

const screenBySquares: CellScreen = (cells) => sumOfSquares(cells) < (LARGEST_CELL * LARGEST_CELL) / 2;

/** Refuses infinite and huge cells, and returns the number of missing ones. */
export function checkCells({ data, columns }: Matrix, name: string, screen: CellScreen = screenBySquares): number {
  if (holdsIntegers(data) || screen(data)) return 0;
  let missing = 0;
  for (let i = 0; i < data.length; i++) {
    if (Math.abs(data[i]) <= LARGEST_CELL) continue;
    checkMissing(data[i], Math.floor(i / columns), i % columns, name);
    missing++;
  }
  return missing;
}
