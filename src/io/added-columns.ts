import { fail, show } from '../core/errors.js';
import type { Label } from '../data/labels.js';
import { writeNumeral } from '../data/text/numerals.js';
import type { FileColumn } from '../data/text/profile.js';
import { cellQuoter, defuse } from '../data/text/rows.js';
import type { Row } from '../data/text/sheet.js';
import type { Schema } from '../data/text/survey.js';

export interface AddedColumns {
  readonly schema: Schema;
  extend(row: Row, cells: readonly Label[]): Row;
}

/** Puts columns after a file's own, in its separator and decimal mark, and leaves the rest of each row as it is. */
export function addColumns(schema: Schema, added: readonly Pick<FileColumn, 'name' | 'type'>[]): AddedColumns {
  const { sheet, columns } = schema;
  const { dialect } = sheet;
  const taken = added.find(({ name }) => sheet.names.includes(name));
  if (taken !== undefined) {
    fail('INVALID_DATA', `the table already has a column ${show(taken.name)}, which would be added. Rename it.`);
  }
  const decimal = columns.some((column) => column.decimal === ',') ? ',' : '.';
  const quote = cellQuoter(dialect?.separator ?? ',');
  const isBare = decimal === '.' && !/[\w.+-]/.test(dialect?.separator ?? ',');
  const spell = (cell: Label) =>
    typeof cell !== 'number' ? quote(defuse(`${cell}`)) : isBare ? cell : quote(writeNumeral(cell, decimal));
  const extend = (row: Row, cells: readonly Label[]) =>
    typeof row === 'string'
      ? `${row}${dialect?.separator}${cells.map(spell).join(dialect?.separator)}`
      : [...columns.map((_, at) => row[at]), ...cells];
  const more = added.map(({ name }) => name);
  const header = dialect?.header && (extend(dialect.header, more) as string);
  return {
    schema: {
      ...schema,
      sheet: { ...sheet, names: [...sheet.names, ...more], dialect: dialect && { ...dialect, header } },
      columns: [...columns, ...added.map((column) => ({ ...column, decimal, hasUnit: false, missing: 0 }) as const)],
    },
    extend,
  };
}
