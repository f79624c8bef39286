/** From the cells of a file to what they mean. */
import { allocate } from '../../core/allocate.js';
import { readIsoDate, writeIsoDate } from '../dates.js';
import type { Label } from '../labels.js';
import { readDate } from './dates.js';
import { readNumeral } from './numerals.js';
import { kindWith, PlainCells, WHOLE } from './plain-cells.js';
import type { FileColumn } from './profile.js';
import { type Row, textOf } from './sheet.js';
import type { Schema } from './survey.js';

export const holdsNumbers = ({ type }: FileColumn) => type === 'integer' || type === 'number';

/** What a cell of a file means in its column. `null` is missing, and a date is ISO text. */
export function meaningOf(cell: unknown, column: FileColumn, marks: ReadonlySet<string>): Label | null {
  if (holdsNumbers(column)) {
    if (typeof cell === 'number') return Number.isNaN(cell) ? null : cell;
    const text = textOf(cell).trim();
    const value = marks.has(text) ? Number.NaN : readNumeral(text, column.decimal);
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

/** One column's meanings, with `NaN` for a missing cell. */
export type Cells = Float64Array | Label[];

/** Past this many values, looking a cell up is no faster than reading it again. */
const MOST_REMEMBERED = 2 ** 12;

function cellReader(column: FileColumn, marks: ReadonlySet<string>): (cell: unknown) => Label {
  const read = (cell: unknown) => meaningOf(cell, column, marks) ?? Number.NaN;
  if (holdsNumbers(column)) return read;
  const known = new Map<unknown, Label>();
  return (cell) => {
    if (known.size >= MOST_REMEMBERED) return read(cell);
    return known.get(cell) ?? (known.set(cell, read(cell)).get(cell) as Label);
  };
}

export function decode({ sheet, columns, marks }: Schema, rows: readonly Row[]): Cells[] {
  const numbers = columns.map((column) =>
    holdsNumbers(column) ? allocate(Float64Array, rows.length, 'a column') : undefined,
  );
  const decoded = numbers.map((own) => own ?? new Array<Label>(rows.length));
  const readers = columns.map((column) => cellReader(column, marks));
  const fractions = columns.map(({ decimal }) => kindWith(decimal));
  const plain = PlainCells.of(sheet, marks);
  for (let row = 0; row < rows.length; row++) {
    if (plain?.scan(rows[row])) {
      const { kinds, values } = plain;
      for (let at = 0; at < columns.length; at++) {
        const own = numbers[at];
        const isRead = (kinds[at] === WHOLE || kinds[at] === fractions[at]) && !Number.isNaN(values[at]);
        if (own !== undefined && isRead) own[row] = values[at];
        else decoded[at][row] = readers[at](plain.text(at));
      }
      continue;
    }
    const cells = sheet.cellsOf(rows[row]);
    for (let at = 0; at < columns.length; at++) {
      const [own, cell] = [numbers[at], cells[at]];
      if (own !== undefined && typeof cell === 'number') own[row] = cell;
      else decoded[at][row] = readers[at](cell);
    }
  }
  return decoded;
}
