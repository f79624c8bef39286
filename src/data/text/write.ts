import { cellQuoter, defuse } from './rows.js';
import { type Row, type Sheet, textOf } from './sheet.js';

/** Spells a sheet as delimited text. Under its own separator, a file's rows stay as they were typed. */
export function csvWriter(sheet: Sheet, separator = sheet.dialect?.separator ?? ',') {
  const { dialect, names } = sheet;
  const { newline = '\n', byteOrderMark = false } = dialect ?? {};
  const asTyped = dialect?.separator === separator;
  const quote = cellQuoter(separator);
  const convert = (row: Row) => {
    const cells = sheet.cellsOf(row);
    return names.map((_, at) => quote(defuse(textOf(cells[at])))).join(separator);
  };
  const lines = (rows: readonly Row[]) =>
    rows.length === 0 ? '' : (asTyped ? rows : rows.map(convert)).join(newline) + newline;
  const header = dialect === undefined ? names : dialect.header;
  return { start: (byteOrderMark ? '\ufeff' : '') + lines(header === undefined ? [] : [header]), lines };
}
