import { allocate } from '../../core/allocate.js';
import { fail, show } from '../../core/errors.js';
import { type Column, layOut, type Roles } from '../columns.js';
import { readIsoDate, writeIsoDate } from '../dates.js';
import type { Features, Table, Trained } from '../features.js';
import type { Label } from '../labels.js';
import { allocateMatrix } from '../matrix.js';
import { type Block, finishReading } from '../source.js';
import { readDate } from './dates.js';
import { placeholderName } from './dialect.js';
import { levelFinder } from './levels.js';
import { rowMaker, rowSpeller, spellLike } from './new-rows.js';
import { readNumeral } from './numerals.js';
import { type FileColumn, MISSING_NUMBER } from './profile.js';
import { type Row, textOf } from './sheet.js';
import type { Schema } from './survey.js';
import { csvWriter } from './write.js';

export const holdsNumbers = ({ type }: FileColumn) => type === 'integer' || type === 'number';

/** What a cell of a file means in its column. `null` is missing, and a date is ISO text. */
export function meaningOf(cell: unknown, column: FileColumn, marks: ReadonlySet<string>): Label | null {
  if (holdsNumbers(column)) {
    if (typeof cell === 'number') return Number.isNaN(cell) ? null : cell;
    const text = textOf(cell).trim();
    const value = text.length < 12 && marks.has(text) ? Number.NaN : readNumeral(text, column.decimal);
    return Number.isNaN(value) ? null : value;
  }
  const text = textOf(cell).trim();
  if (text === '' || marks.has(text)) return null;
  if (column.type === 'date' && Number.isNaN(readIsoDate(text))) {
    const time = readDate(text, column.dateOrder);
    return Number.isNaN(time) ? null : writeIsoDate(time);
  }
  return column.type === 'boolean' ? text.toLowerCase() === 'true' : text.normalize();
}

/** Writes a sampler's new targets into the rows that it has just made. */
function replaceLast({ schema, names, rows }: FileTable, column: string, values: ArrayLike<Label>): void {
  const position = names.indexOf(column);
  const { quote, join } = rowMaker(schema);
  for (let at = 0, row = rows.length - values.length; at < values.length; at++, row++) {
    const cells = schema.sheet.cellsOf(rows[row]);
    const described = schema.columns[position];
    const value = described.type === 'integer' ? Math.round(values[at] as number) : values[at];
    (rows as Row[])[row] = join(cells.with(position, spellLike(cells[position], value, described)).map(quote));
  }
}

/** The rows of a file as they were typed, with the type of each column. Every method takes one as `x`. */
export class FileTable implements Table {
  readonly names: readonly string[];
  readonly columns: readonly FileColumn[];
  private decoded?: (Float64Array | (Label | null)[])[];

  constructor(
    readonly schema: Schema,
    readonly rows: readonly Row[],
  ) {
    this.columns = schema.columns;
    this.names = schema.columns.map(({ name }) => name);
  }

  private decode(): (Float64Array | (Label | null)[])[] {
    const { rows, columns } = this;
    const { sheet, marks } = this.schema;
    const decoded = columns.map((column) =>
      holdsNumbers(column) ? allocate(Float64Array, rows.length, 'a column') : new Array<Label | null>(rows.length),
    );
    for (let row = 0; row < rows.length; row++) {
      const cells = sheet.cellsOf(rows[row]);
      for (let at = 0; at < columns.length; at++) {
        decoded[at][row] = meaningOf(cells[at], columns[at], marks) ?? Number.NaN;
      }
    }
    return decoded;
  }

  private cells(position: number): ArrayLike<Label | null> {
    this.decoded ??= this.decode();
    return this.decoded[position];
  }

  /** With `like`, the cells are read as training read that column, since a few rows may suggest another type. */
  values(position: number, like?: Trained): (Label | null)[] {
    const { sheet, marks } = this.schema;
    const column = this.columns[position];
    const levels = like?.levels;
    if (like !== undefined && levels === undefined && column.doubt !== undefined) {
      fail('INVALID_DATA', `column ${show(column.name)} ${column.doubt}.`);
    }
    if (like?.date && holdsNumbers(column)) {
      const found = `column ${show(column.name)} holds numbers, but in training it held dates`;
      fail('INVALID_DATA', `${found}. Save it as dates, such as 2024-03-31.`);
    }
    let cells =
      typeof levels?.[0] === 'string' && column.type !== 'text'
        ? this.rows.map((row) => meaningOf(sheet.cellsOf(row)[position], { ...column, type: 'text' }, marks))
        : Array.from(this.cells(position), (cell) => (Number.isNaN(cell) ? null : cell));
    if (like === undefined) return cells;
    const heldNumbers = levels === undefined || typeof levels[0] === 'number';
    if (heldNumbers && column.type === 'text' && column.doubt === undefined) {
      cells = cells.map((cell) => {
        if (cell === null || MISSING_NUMBER.test(cell as string)) return null;
        const value = readNumeral(cell as string, column.decimal);
        return Number.isNaN(value) ? cell : value;
      });
    }
    if (levels === undefined) return cells;
    const find = levelFinder(levels);
    const findDate = (row: number) => (column.type === 'date' ? find(this.cells(position)[row] as Label) : undefined);
    return cells.map((cell, row) => (cell === null ? null : (find(cell) ?? findDate(row) ?? cell)));
  }

  /** One plain object for each row, with `null` for a missing cell. */
  records(): Record<string, Label | null>[] {
    const values = this.names.map((_, at) => this.values(at));
    return this.rows.map((_, row) => Object.fromEntries(this.names.map((name, at) => [name, values[at][row]])));
  }

  /** The table as delimited text: with the separator and line ending of the text that it came from, or as plain CSV. */
  toCsv(): string {
    const { start, lines } = csvWriter(this.schema.sheet);
    return start + lines(this.rows);
  }

  /** The columns that are categories although they look like numbers, such as postal codes. */
  get categorical(): string[] {
    return this.columns.filter(({ type, doubt }) => type === 'text' && doubt === undefined).map(({ name }) => name);
  }

  read(roles: Roles): Features {
    const { columns, names } = this;
    // A separator at the end of each row makes a column with neither a name nor a cell.
    const stray = names.filter((name, at) => columns[at].type === 'empty' && name === placeholderName(at));
    // These rows may be only some of the file's, and leave a column of booleans blank.
    const booleans = names.filter((_, at) => columns[at].type === 'boolean');
    const categorical = [...(roles.categorical ?? []), ...this.categorical, ...booleans];
    const layout = layOut(names, { ...roles, categorical, ignore: [...(roles.ignore ?? []), ...stray] }, 'x');
    const matrix = allocateMatrix(this.rows.length, layout.readers.length);
    for (const [column, reader] of layout.readers.entries()) {
      const { name, type, doubt } = columns[reader.position];
      if (doubt !== undefined && !reader.declared) {
        fail('INVALID_DATA', `column ${show(name)} ${doubt}, or list the column in "categorical" or "ignore".`);
      }
      const cells = this.cells(reader.position);
      const isTime = type === 'date' && !reader.declared;
      for (let row = 0; row < matrix.rows; row++) {
        const cell = isTime ? readIsoDate(`${cells[row]}`) : cells[row];
        matrix.data[row * matrix.columns + column] = reader.read(cell, row);
      }
    }
    const features = finishReading(matrix, layout, true);
    // These rows may be only some of the file's, whose other rows have fractions.
    const described = features.columns.map((column, at): Column => {
      const { type } = columns[layout.readers[at].position];
      if (column.kind !== 'numeric') return column;
      return { ...column, integer: type !== 'number', ...(type === 'date' && { date: true }) };
    });
    const spell = rowSpeller(this.schema, this.rows, layout, features);
    const write = (seeds: Int32Array, synthetic: Iterable<Block>) =>
      new FileTable(this.schema, spell(seeds, synthetic));
    const source = { typedBytes: 0, heapBytes: 20 * names.length + 32, write, replaceLast };
    return { ...features, columns: described, source };
  }
}
