import { fail, show } from '../../core/errors.js';
import { holdsNumbers, meaningOf } from '../../data/text/decode.js';
import { checkWidth } from '../../data/text/limits.js';
import type { TextSettings } from '../../data/text/options.js';
import type { FileColumn } from '../../data/text/profile.js';
import { type Batch, type Row, repeatedName, type Sheet, textOf } from '../../data/text/sheet.js';
import type { Schema } from '../../data/text/survey.js';
import type { Chunks } from '../atomic.js';

/** One file to read. */
export interface Part {
  /** A regular file, which can be read again. */
  readonly path: string;
  /** Its text, gunzipped if need be, in pieces. */
  text(): AsyncIterable<string>;
  readonly settings: TextSettings;
  /** Names that the caller expects among the columns. */
  readonly known: readonly string[];
  /** The sheet of the parts before it. */
  readonly earlier?: Sheet;
}

export interface SheetBatch extends Batch {
  readonly sheet: Sheet;
}

export type RowBatches = Iterable<readonly Row[]> | AsyncIterable<readonly Row[]>;

export interface Format {
  read(part: Part): AsyncIterable<SheetBatch>;
  write(schema: Schema, batches: RowBatches, separator?: string): Chunks;
}

/** For a format that lets two columns share a name, of which only one could ever be found. */
export function checkNames(names: readonly string[]): void {
  checkWidth(names.length);
  const twice = repeatedName(names);
  if (twice !== undefined) fail('INVALID_DATA', `it has two columns named ${show(twice)}. Rename one.`);
}

/** A cell as its column's type, for a format that has types. Text that could mark a missing cell stays text. */
export function typedCell(cell: unknown, column: FileColumn, { sheet, marks }: Schema): unknown {
  if (holdsNumbers(column) || column.type === 'boolean') return meaningOf(cell, column, marks);
  if (sheet.dialect !== undefined) return (cell as string).trim() || null;
  return cell === null || cell === undefined ? null : textOf(cell);
}

/** The same rows, column by column, in groups of many rows. */
export async function* columnGroups({ sheet }: Schema, batches: RowBatches) {
  const size = Math.min(50_000, 4e6 / sheet.names.length);
  let columns = sheet.names.map((): unknown[] => []);
  for await (const rows of batches) {
    for (const row of rows) {
      const cells = sheet.cellsOf(row);
      for (let at = 0; at < columns.length; at++) columns[at].push(cells[at]);
    }
    if (columns[0].length < size) continue;
    yield columns;
    columns = sheet.names.map(() => []);
  }
  if (columns[0].length > 0) yield columns;
}
