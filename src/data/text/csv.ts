import { within } from '../../core/errors.js';
import { readOptions } from '../../core/options.js';
import { type Dialect, findDialect } from './dialect.js';
import { type TextOptions, textOptions } from './options.js';
import { cellSplitter, RowCutter } from './rows.js';
import { type Batch, PIECE, type Row, type Sheet } from './sheet.js';
import { Survey } from './survey.js';
import { FileTable } from './table.js';

export function csvSheet(dialect: Dialect): Sheet {
  const split = cellSplitter(dialect);
  return {
    format: 'csv',
    names: dialect.names,
    dialect,
    cellsOf: (row) => (typeof row === 'string' ? split(row) : row),
  };
}

/** Turns a file's text, piece by piece, into its rows of data: no title, and no header, however often it recurs. */
export function csvBatcher(dialect: Dialect): (piece: string, isLast: boolean) => Batch {
  const cutter = new RowCutter(dialect);
  let skip = Number(dialect.byteOrderMark);
  return (piece, isLast) => {
    const cut = cutter.cut(piece.slice(skip), isLast);
    if (piece !== '') skip = 0;
    const isData = (_: unknown, at: number) => cut.lines[at] >= dialect.firstLine && cut.rows[at] !== dialect.header;
    const lines = cut.lines.filter(isData);
    return { rows: cut.rows.filter(isData), cells: cut.cells.filter(isData), place: (index) => `line ${lines[index]}` };
  };
}

/**
 * Reads CSV or TSV text as people save it: with any usual separator and decimal mark, titles, empty rows, and a header
 * or none. What could be read in two ways is refused, with the line and the remedy.
 *
 * @example
 * const table = parseCsv('age;income;churned\n31;1200,5;no\n45;;yes\n');
 * inspect({ x: table, y: 'churned' });
 */
export function parseCsv(text: string, options?: TextOptions): FileTable {
  return within('parseCsv', () => {
    const settings = readOptions(textOptions, options);
    const dialect = findDialect(text, settings);
    const sheet = csvSheet(dialect);
    const next = csvBatcher(dialect);
    const survey = new Survey(settings);
    const rows: Row[] = [];
    for (let at = 0; at < text.length; at += PIECE) {
      const batch = next(text.slice(at, at + PIECE), at + PIECE >= text.length);
      survey.add(sheet, batch);
      for (const row of batch.rows) rows.push(row);
    }
    return new FileTable(survey.finish(sheet), rows);
  });
}
