import { count, fail, show } from '../core/errors.js';
import { isRow } from './arrays.js';
import { plainCell, showRow, typedLike } from './cells.js';
import { type Column, decodeCell, type Layout, layOut, type Roles } from './columns.js';
import type { Table } from './features.js';
import { allocateMatrix } from './matrix.js';
import { type Block, type Features, finishReading, type Source } from './source.js';

/** Rows as objects, with a key for each column. */
export type Records = readonly object[];

type Fields = Record<string, unknown>;

/** A table this large and this empty is refused: its records do not share their keys, and it would grow with rows². */
const SPARSE = { cells: 1e7, perValue: 1000 };

// The loops over a record use for…in, and expect the keys in the order of the columns. Engines then read each value
// from a known slot, several times faster than they look a key up.

export function holdsRecords(x: unknown): x is unknown[] {
  return Array.isArray(x) && typeof x[0] === 'object' && x[0] !== null && !isRow(x[0]);
}

/** Finds each key's position, in order of first appearance. */
export class KeyFinder {
  private readonly positions = new Map<string, number>();
  private readonly keys: string[] = [];
  private values = 0;

  constructor(
    private readonly records: readonly unknown[],
    private readonly name: string,
  ) {}

  scan(start: number, end: number): this {
    const { records, name, positions, keys } = this;
    for (let row = start; row < end; row++) {
      const record = records[row];
      if (typeof record !== 'object' || record === null || isRow(record)) {
        fail('INVALID_DATA', `${showRow(row, name)} must be a record, as row 0 is, but got ${show(record)}.`);
      }
      let position = 0;
      for (const key in record) {
        if (key !== keys[position++] && !positions.has(key)) positions.set(key, keys.push(key) - 1);
      }
      this.values += position;
    }
    return this;
  }

  finish(): Map<string, number> {
    const { records, name, keys, values } = this;
    if (keys.length * records.length > Math.max(SPARSE.cells, SPARSE.perValue * values)) {
      const found = `the records of ${name} have ${count(keys.length, 'different key')}, and nearly all lack nearly all`;
      fail('TOO_LARGE', `${found} of them. Give every record the same keys.`);
    }
    return this.positions;
  }
}

function setField(record: Fields, key: string, value: unknown): void {
  // Assigning to an absent `__proto__` would set the record's prototype.
  if (key !== '__proto__' || Object.hasOwn(record, key)) record[key] = value;
}

function replaceLast(written: Fields[], column: string, values: ArrayLike<unknown>): void {
  for (let at = 0; at < values.length; at++) {
    const record = written[written.length - values.length + at];
    record[column] = typedLike(record[column], values[at]);
  }
}

function readRecords(records: readonly Fields[], positions: Map<string, number>, name: string, roles: Roles): Features {
  const keys = [...positions.keys()];
  const layout = layOut(keys, roles, name);
  const { readers } = layout;
  const columnAt = new Int32Array(keys.length).fill(-1);
  for (const [column, { position }] of readers.entries()) columnAt[position] = column;
  const matrix = allocateMatrix(records.length, readers.length);
  const data = matrix.data.fill(Number.NaN);
  for (let row = 0; row < records.length; row++) {
    const record = records[row];
    let position = 0;
    for (const key in record) {
      if (key !== keys[position]) position = positions.get(key) ?? keys.length;
      const column = columnAt[position++];
      if (column >= 0) data[row * readers.length + column] = readers[column].read(record[key], row);
    }
  }
  const features = finishReading(matrix, layout, true);
  return { ...features, source: recordSource(records, keys, features.columns, layout) };
}

/** The way back to records. */
export function recordSource(
  records: Records,
  keys: readonly string[],
  columns: readonly Column[],
  { readers, ignored }: Layout,
): Source {
  const overwrite = (record: Fields, cells: Float64Array, from: number) => {
    for (const position of ignored) setField(record, keys[position], null);
    for (let column = 0; column < readers.length; column++) {
      const cell = cells[from + column];
      const key = keys[readers[column].position];
      if (!Number.isNaN(cell)) setField(record, key, decodeCell(columns[column], cell, record[key]));
    }
  };
  const write = (seeds: Int32Array, synthetic: Iterable<Block>) => {
    const written = new Array<Fields>(seeds.length);
    for (let at = 0; at < seeds.length; at++) written[at] = { ...records[seeds[at]] };
    for (const { at, cells } of synthetic) {
      for (let index = 0; index < cells.rows; index++)
        overwrite(written[at + index], cells.data, index * cells.columns);
    }
    return written;
  };
  // A field takes a pointer, and a fraction takes a box of 16 bytes besides.
  return { typedBytes: 0, heapBytes: 24 * keys.length + 48, write, replaceLast };
}

/** The columns are all the keys that any record has. A record that lacks one has a missing cell there. */
export function recordsTable(records: readonly unknown[], name: string): Table {
  const positions = new KeyFinder(records, name).scan(0, records.length).finish();
  const rows = records as readonly Fields[];
  const names = [...positions.keys()];
  return {
    names,
    values: (at) => rows.map((record) => (Object.hasOwn(record, names[at]) ? plainCell(record[names[at]]) : undefined)),
    read: (roles) => readRecords(rows, positions, name, roles),
  };
}
