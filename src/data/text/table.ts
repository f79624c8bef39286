import { fail, show } from '../../core/errors.js';
import { type Column, layOut, type Roles } from '../columns.js';
import { readIsoDate } from '../dates.js';
import type { Features, Table, Trained } from '../features.js';
import type { Label } from '../labels.js';
import { allocateMatrix } from '../matrix.js';
import { type Block, finishReading } from '../source.js';
import { type DateOrder, readDate } from './dates.js';
import { type Cells, decode, holdsNumbers, meaningOf } from './decode.js';
import { placeholderName } from './dialect.js';
import { levelFinder } from './levels.js';
import { rowMaker, rowSpeller, spellLike } from './new-rows.js';
import { readNumeral } from './numerals.js';
import { type FileColumn, MISSING_DATE, MISSING_NUMBER } from './profile.js';
import type { Row } from './sheet.js';
import type { Schema } from './survey.js';
import { csvWriter } from './write.js';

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

const isCertainText = ({ type, doubt }: FileColumn) => type === 'text' && doubt === undefined;

function withNulls(cells: Cells): (Label | null)[] {
  const values = new Array<Label | null>(cells.length);
  for (let row = 0; row < cells.length; row++) values[row] = Number.isNaN(cells[row]) ? null : cells[row];
  return values;
}

/** A cell of a column that is known to hold dates, though its own few cells do not show that. */
function asDate(cell: Label | null, order?: DateOrder): Label | null {
  if (cell === null || MISSING_NUMBER.test(`${cell}`) || MISSING_DATE.test(`${cell}`)) return null;
  const time = readDate(`${cell}`, order);
  return Number.isNaN(time) ? cell : time;
}

/** The rows of a file as they were typed, with the type of each column. Every method takes one as `x`. */
export class FileTable implements Table {
  readonly names: readonly string[];
  readonly columns: readonly FileColumn[];
  private decoded?: Cells[];

  constructor(
    readonly schema: Schema,
    readonly rows: readonly Row[],
  ) {
    this.columns = schema.columns;
    this.names = schema.columns.map(({ name }) => name);
  }

  private cells(position: number): Cells {
    this.decoded ??= decode(this.schema, this.rows);
    return this.decoded[position];
  }

  /** A column's cells as text, whatever its type. */
  private asText(position: number): (Label | null)[] {
    const { sheet, marks } = this.schema;
    const column = { ...this.columns[position], type: 'text' } as const;
    return this.rows.map((row) => meaningOf(sheet.cellsOf(row)[position], column, marks));
  }

  /** With `like`, the cells are read as training read that column, since a few rows may suggest another type. */
  values(position: number, like?: Trained): (Label | null)[] {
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
        ? this.asText(position)
        : withNulls(this.cells(position));
    if (like === undefined) return cells;
    if (like.date && column.type === 'text') return cells.map((cell) => asDate(cell, this.schema.spelling.dateOrder));
    const heldNumbers = levels === undefined || typeof levels[0] === 'number';
    if (heldNumbers && isCertainText(column)) {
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
    // A copy of this has every key as its own, so that even "__proto__" is assigned as data.
    const blank: Record<string, Label | null> = Object.fromEntries(this.names.map((name) => [name, null]));
    return this.rows.map((_, row) => {
      const record = { ...blank };
      for (let at = 0; at < values.length; at++) record[this.names[at]] = values[at][row];
      return record;
    });
  }

  /** The table as delimited text: with the separator and line ending of the text that it came from, or as plain CSV. */
  toCsv(): string {
    const { start, lines } = csvWriter(this.schema.sheet);
    return start + lines(this.rows);
  }

  /** The columns that are categories although they look like numbers, such as postal codes. */
  get categorical(): string[] {
    return this.columns.filter(isCertainText).map(({ name }) => name);
  }

  read(roles: Roles): Features {
    const { columns, names } = this;
    // A separator at the end of each row makes a column with neither a name nor a cell.
    const stray = [...names.keys()].filter((at) => columns[at].type === 'empty' && names[at] === placeholderName(at));
    // These rows may be only some of the file's, and leave a column of booleans blank.
    const isCategory = (column: FileColumn) => column.type === 'boolean' || isCertainText(column);
    const categorical = [...(roles.categorical ?? []), ...[...columns.keys()].filter((at) => isCategory(columns[at]))];
    const layout = layOut(names, { ...roles, categorical, ignore: [...(roles.ignore ?? []), ...stray] }, 'x');
    const matrix = allocateMatrix(this.rows.length, layout.readers.length);
    for (const [column, reader] of layout.readers.entries()) {
      const { name, type, doubt } = columns[reader.position];
      if (doubt !== undefined && !reader.declared) {
        fail('INVALID_DATA', `column ${show(name)} ${doubt}, or list the column in "categorical" or "ignore".`);
      }
      const isTime = type === 'date' && !reader.declared;
      const cells = type === 'date' && !isTime ? this.asText(reader.position) : this.cells(reader.position);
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
