import type { Backend } from '../backend/backend.js';
import { cellScreen } from '../backend/screen.js';
import { count, fail, show } from '../core/errors.js';
import { isPlainObject, nearMissOf } from '../core/options.js';
import { isRow } from '../data/arrays.js';
import { checkCells, checkMissing, isBlank, LARGEST_CELL, plainCell } from '../data/cells.js';
import { readIsoDate } from '../data/dates.js';
import { asTable, type Table } from '../data/features.js';
import { checkMatrix } from '../data/flat.js';
import { allocateMatrix, asFloat64, type Matrix } from '../data/matrix.js';
import { levelOfDate } from '../data/text/levels.js';
import type { Column, Schema } from './columns.js';

/** Checks new rows, and encodes them as a model's training rows were. */
export class Encoder {
  private readonly columns: readonly Column[];
  private readonly names: readonly Column['name'][];
  private readonly codes: readonly (Map<unknown, number> | undefined)[];
  /** The types of each column's cells. A category of another type would pass for unseen, which would hide the mistake. */
  private readonly types: readonly (readonly string[])[];
  private readonly width: number | null;
  private readonly oneRow: Matrix<Float64Array>;

  constructor({ columns, width }: Schema) {
    this.columns = columns;
    this.names = columns.map(({ name }) => name);
    this.codes = columns.map(({ levels }) => levels && new Map(levels.map((level, code) => [level, code])));
    this.types = columns.map(({ levels = [0] }) => [...new Set(levels.map((level) => typeof level))]);
    this.width = width;
    this.oneRow = allocateMatrix(1, columns.length);
  }

  /** The result lasts until the next call. */
  encode(x: unknown, backend: Backend): Matrix<Float64Array> {
    if (Array.isArray(x)) return this.width === null ? this.fromRecords(x) : this.fromArrays(x);
    const table = this.width === null ? asTable(x, 'x') : undefined;
    if (table !== undefined) return this.fromTable(table);
    if (this.width !== null && isPlainObject(x) && 'data' in x) return this.fromMatrix(checkMatrix(x, 'x'), backend);
    const forms =
      this.width === null ? 'an array of records or an Arrow table' : 'an array of rows or { data, rows, columns }';
    return fail('INVALID_DATA', `x must be ${forms}, as in training, but got ${show(x)}. Pass one row as [row].`);
  }

  /** Allocating a row would take a good part of the time to score it. */
  private roomFor(rows: number): Matrix<Float64Array> {
    return rows === 1 ? this.oneRow : allocateMatrix(rows, this.names.length);
  }

  private cell(cell: unknown, row: number, column: number): number {
    const codes = this.codes[column];
    if (codes !== undefined) return codes.get(cell) ?? this.unusualCell(cell, row, column);
    return typeof cell === 'number' && Math.abs(cell) <= LARGEST_CELL ? cell : this.unusualCell(cell, row, column);
  }

  private unusualCell(cell: unknown, row: number, column: number): number {
    if (isBlank(cell)) return Number.NaN;
    if (plainCell(cell) !== cell) return this.cell(plainCell(cell), row, column);
    if (this.columns[column].date && typeof cell !== 'number') return this.date(cell, row, column);
    const types = this.types[column];
    if (types.length > 0 && !types.includes(typeof cell)) {
      const where = `row ${row}, column ${show(this.names[column])} is ${show(cell)}`;
      fail('INVALID_DATA', `${where}, but in training it held ${types.join('s and ')}s. Convert it, or give null.`);
    }
    const { levels } = this.columns[column];
    if (levels === undefined) checkMissing(cell, row, this.names[column], 'x');
    return (levels && this.codes[column]?.get(levelOfDate(levels, cell))) ?? Number.NaN;
  }

  private date(cell: unknown, row: number, column: number): number {
    const time = cell instanceof Date ? cell.getTime() : typeof cell === 'string' ? readIsoDate(cell) : Number.NaN;
    if (!Number.isNaN(time)) return time;
    const where = `row ${row}, column ${show(this.names[column])} is ${show(cell)}`;
    return fail('INVALID_DATA', `${where}, but in training it held dates. Write it as "2024-03-31", or give null.`);
  }

  /**
   * Encodes the leading columns that a record has in the model's order, and returns their number. In for…in, engines
   * read a value from a known slot, several times faster than they look a key up.
   */
  private readInOrder(record: Record<string, unknown>, row: number, data: Float64Array): number {
    const { names } = this;
    let column = 0;
    for (const key in record) {
      if (key !== names[column]) continue;
      const cell = record[key];
      if (typeof cell !== 'number' && typeof cell !== 'string' && typeof cell !== 'boolean' && cell !== null) break;
      data[row * names.length + column] = this.cell(cell, row, column);
      if (++column === names.length) break;
    }
    return column;
  }

  private fromRecords(records: readonly Record<string, unknown>[]): Matrix<Float64Array> {
    const { names } = this;
    const matrix = this.roomFor(records.length);
    for (let row = 0; row < records.length; row++) {
      const record = records[row];
      if (typeof record !== 'object' || record === null || isRow(record)) {
        fail('INVALID_DATA', `row ${row} must be a record, as in training, but got ${show(record)}.`);
      }
      for (let column = this.readInOrder(record, row, matrix.data); column < names.length; column++) {
        const name = names[column];
        const cell = record[name];
        // Every object inherits a `constructor` and a `__proto__`, which are not its cells.
        const doubtful = cell === undefined || typeof cell === 'function' || typeof cell === 'object';
        if (doubtful && cell !== null && !Object.hasOwn(record, name))
          this.lacks(`row ${row}`, name, Object.keys(record));
        matrix.data[row * names.length + column] = this.cell(cell, row, column);
      }
    }
    return matrix;
  }

  private lacks(owner: string, name: Column['name'], present: readonly string[]): never {
    const unused = present.filter((key) => !this.names.includes(key));
    const similar = nearMissOf(name as string, unused);
    const hint = similar === undefined ? 'Give null for a missing cell.' : `Is ${show(similar)} meant to be it?`;
    return fail('INVALID_DATA', `${owner} lacks the column ${show(name)}, which the model needs. ${hint}`);
  }

  private checkWidth(owner: string, width: number): void {
    if (width === this.width) return;
    fail('INVALID_DATA', `${owner} has ${count(width, 'column')}, but the training rows had ${this.width}.`);
  }

  private fromArrays(rows: readonly unknown[]): Matrix<Float64Array> {
    const positions = this.names as readonly number[];
    const matrix = this.roomFor(rows.length);
    for (let row = 0, at = 0; row < rows.length; row++) {
      const cells = rows[row];
      if (!isRow(cells)) fail('INVALID_DATA', `row ${row} must be an array, as in training, but got ${show(cells)}.`);
      if (cells.length !== this.width) this.checkWidth(`row ${row}`, cells.length);
      for (let column = 0; column < positions.length; column++) {
        matrix.data[at++] = this.cell(cells[positions[column]], row, column);
      }
    }
    return matrix;
  }

  private fromMatrix(given: Matrix, backend: Backend): Matrix<Float64Array> {
    const positions = this.names as readonly number[];
    if (given.rows > 0) this.checkWidth('x', given.columns);
    const asItIs = (position: number, column: number) => position === column && this.codes[column] === undefined;
    if (given.columns === positions.length && positions.every(asItIs)) {
      checkCells(given, 'x', given.rows > 1 ? cellScreen(backend) : undefined);
      return asFloat64(given);
    }
    const matrix = this.roomFor(given.rows);
    for (let row = 0, at = 0; row < given.rows; row++) {
      for (let column = 0; column < positions.length; column++) {
        matrix.data[at++] = this.cell(given.data[row * given.columns + positions[column]], row, column);
      }
    }
    return matrix;
  }

  private fromTable(table: Table): Matrix<Float64Array> {
    let matrix: Matrix<Float64Array> | undefined;
    const positions = new Map(table.names.map((name, at) => [name, at]));
    for (const [column, name] of this.names.entries()) {
      const position = positions.get(name as string) ?? -1;
      if (position < 0) this.lacks('x', name, table.names);
      const cells = table.values(position, this.columns[column]);
      matrix ??= allocateMatrix(cells.length, this.names.length);
      for (let row = 0; row < cells.length; row++)
        matrix.data[row * matrix.columns + column] = this.cell(cells[row], row, column);
    }
    return matrix as Matrix<Float64Array>;
  }
}
