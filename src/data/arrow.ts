import { fail, show } from '../core/errors.js';
import { type ArrowData, type ArrowVector, another, TYPE, take } from './arrow-take.js';
import { plainCell, typedLike } from './cells.js';
import { type Column, type Layout, layOut, type Roles } from './columns.js';
import { DAY } from './dates.js';
import type { Table } from './features.js';
import { allocateMatrix, type Matrix, type NumericArray, rangeOf } from './matrix.js';
import { type Block, type Features, finishReading } from './source.js';

/** A `Table` of apache-arrow. It is known by its shape, so that this package need not depend on that one. */
export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  readonly batches: readonly unknown[];
  getChildAt(index: number): unknown;
}

interface Field {
  readonly name: string;
  clone(changes: { nullable: boolean }): Field;
}

interface Parts extends ArrowTable {
  readonly schema: { readonly fields: readonly Field[]; readonly metadata: unknown };
  readonly batches: readonly { readonly data: ArrowData }[];
  getChildAt(index: number): ArrowVector;
}

export function isArrowTable(x: unknown): x is ArrowTable {
  const table = x as Partial<ArrowTable> | null | undefined;
  return typeof table?.getChildAt === 'function' && Array.isArray(table.batches);
}

/** A row that holds each level of a categorical column. */
export function rowsWithLevels({ data, rows, columns }: Matrix, column: number, levels: number): Int32Array {
  const holders = new Int32Array(levels);
  for (let row = 0; row < rows; row++) {
    if (data[row * columns + column] >= 0) holders[data[row * columns + column]] = row;
  }
  return holders;
}

/** Integers, and floats of 32 or 64 bits, whose buffer holds the very numbers that the column does. */
const PLAIN_TYPE = /^((Int|Uint)(8|16|32)|Float(32|64))$/;

const isInstant = ({ data: [chunk] }: ArrowVector) => chunk?.typeId === TYPE.date || chunk?.typeId === TYPE.timestamp;

/** A decimal's cell is a whole number of its last digit's units. */
const decimalValue = (cell: unknown, scale: number) => Number(`${cell}e${-scale}`);

/** A column's cells, with a decimal as a number. */
export function cellsOf(vector: ArrowVector): ArrayLike<unknown> {
  const [chunk] = vector.data;
  if (vector.data.every(({ type, nullCount }) => nullCount === 0 && PLAIN_TYPE.test(String(type))))
    return vector.toArray();
  if (chunk?.typeId !== TYPE.decimal) return [...vector];
  return Array.from(vector, (cell) => (cell === null ? null : decimalValue(cell, chunk.type.scale ?? 0)));
}

/** A new decimal is rounded to its column's last digit, and stored in words of 32 bits, the lowest first. */
function decimalWriter(vector: ArrowVector): (at: number, cell: number) => void {
  const [{ type, values, stride }] = vector.data;
  const { scale = 0 } = type;
  return (at, cell) => {
    // A number cannot hold every digit, so a cell that is still its seed's is left alone.
    if (cell === decimalValue(vector.get(at), scale)) return;
    let units = BigInt(Math.round(cell * 10 ** scale));
    for (let word = 0; word < stride; word++, units >>= 32n) values[at * stride + word] = Number(units & 0xffff_ffffn);
  };
}

/**
 * Dates and timestamps are read as milliseconds, and a new one is rounded to what its column can hold. The format wants
 * whole days of both kinds of date. A timestamp's unit is 0 for seconds, up to 3 for nanoseconds.
 */
function instantWriter(vector: ArrowVector): (at: number, cell: number) => void {
  const [{ type, typeId, values }] = vector.data;
  const { unit = 0 } = type;
  const ticksOf = (cell: number): number | bigint => {
    if (typeId === TYPE.date) return unit === 0 ? Math.round(cell / DAY) : BigInt(Math.round(cell / DAY) * DAY);
    return BigInt(Math.round(unit === 0 ? cell / 1000 : cell * 1000 ** (unit - 1)));
  };
  return (at, cell) => {
    // A number cannot hold every nanosecond, so a cell that is still its seed's is left alone.
    if (cell !== vector.get(at)) values[at] = ticksOf(cell);
  };
}

/** Writes over the cells of a column that has one chunk. A number stops at the range of an integer type. */
function numberWriter(vector: ArrowVector): (at: number, cell: number) => void {
  const [{ type, typeId, values }] = vector.data;
  if (isInstant(vector)) return instantWriter(vector);
  if (typeId === TYPE.decimal) return decimalWriter(vector);
  if (!PLAIN_TYPE.test(String(type))) {
    return (at, cell) => vector.set(at, typedLike(vector.get(at), type.isSigned === false ? Math.max(cell, 0) : cell));
  }
  const [least, most] = rangeOf(values as NumericArray);
  return (at, cell) => {
    values[at] = Math.min(Math.max(cell, least), most);
  };
}

function replaceLast(written: Parts, column: string, values: ArrayLike<number>): void {
  const write = numberWriter(written.getChildAt(written.schema.fields.findIndex(({ name }) => name === column)));
  for (let at = 0; at < values.length; at++) write(written.numRows - values.length + at, values[at]);
}

/** A new category is copied from a row that has it, and a new number is written over its seed's. */
function writeTable(table: Parts, features: Features, layout: Layout, seeds: Int32Array, blocks: Block[]): ArrowTable {
  const eachNew = (column: number, visit: (at: number, cell: number) => void) => {
    for (const { at, cells } of blocks) {
      for (let index = 0; index < cells.rows; index++) {
        const cell = cells.data[index * cells.columns + column];
        if (!Number.isNaN(cell)) visit(at + index, cell);
      }
    }
  };
  const columnAt = new Map(layout.readers.map(({ position }, column) => [position, column]));
  const isEmptied = (position: number) => blocks.length > 0 && layout.ignored.includes(position);
  const children = table.schema.fields.map((_, position) => {
    const vector = table.getChildAt(position);
    const column = columnAt.get(position) ?? -1;
    const described: Column | undefined = features.columns[column];
    const rows = seeds.slice();
    if (isEmptied(position)) for (const { at, cells } of blocks) rows.fill(-1, at, at + cells.rows);
    if (described?.kind === 'categorical') {
      const holders = rowsWithLevels(features.matrix, column, described.levels.length);
      eachNew(column, (at, code) => {
        rows[at] = holders[code];
      });
    }
    const data = take(vector.data, rows);
    if (described?.kind === 'numeric') eachNew(column, numberWriter(another(vector, [data])));
    return data;
  });

  const fields = table.schema.fields.map((field, at) => (isEmptied(at) ? field.clone({ nullable: true }) : field));
  const schema = another(table.schema, fields, table.schema.metadata);
  const [batch] = table.batches;
  const struct = batch.data.clone(another(batch.data.type as object, fields), 0, seeds.length, 0, [], children);
  return another(table, schema, another(batch, schema, struct));
}

function readTable(table: Parts, names: readonly string[], name: string, roles: Roles): Features {
  // A dictionary is Arrow's own mark of a categorical column, whatever its values.
  const dictionaries = names.filter((_, at) => table.getChildAt(at).data[0]?.dictionary !== undefined);
  const layout = layOut(names, { ...roles, categorical: [...(roles.categorical ?? []), ...dictionaries] }, name);
  const matrix = allocateMatrix(table.numRows, layout.readers.length);
  for (const [column, reader] of layout.readers.entries()) {
    const cells = cellsOf(table.getChildAt(reader.position));
    for (let row = 0; row < matrix.rows; row++)
      matrix.data[row * matrix.columns + column] = reader.read(cells[row], row);
  }
  const features = finishReading(matrix, layout, true);
  const write = (seeds: Int32Array, synthetic: Iterable<Block>) => {
    // Columns are written one at a time, so every block must be at hand.
    const blocks = Array.from(synthetic, ({ at, cells }) => ({ at, cells: { ...cells, data: cells.data.slice() } }));
    return writeTable(table, features, layout, seeds, blocks);
  };
  const columns = features.columns.map(
    (column, at): Column =>
      column.kind === 'numeric' && isInstant(table.getChildAt(layout.readers[at].position))
        ? { ...column, date: true }
        : column,
  );
  return { ...features, columns, source: { typedBytes: 16 * names.length, heapBytes: 0, write, replaceLast } };
}

export function arrowTable(x: ArrowTable, name: string): Table {
  const table = x as Parts;
  const names = table.schema.fields.map((field) => field.name);
  const twice = new Set(names).size < names.length && names.find((column, at) => names.indexOf(column) !== at);
  if (twice !== false) fail('INVALID_DATA', `${name} has two columns named ${show(twice)}. Rename one.`);
  return {
    names,
    values(at) {
      const cells = cellsOf(table.getChildAt(at));
      const values = new Array<unknown>(cells.length);
      for (let row = 0; row < cells.length; row++) values[row] = plainCell(cells[row]);
      return values;
    },
    read: (roles) => readTable(table, names, name, roles),
  };
}
