import type { RunOptions } from '../backend/run.js';
import { fail, show } from '../core/errors.js';
import type { Data } from '../data/dataset.js';
import { type Label, showClasses } from '../data/labels.js';
import { rowMaker } from '../data/text/new-rows.js';
import { defuse } from '../data/text/rows.js';
import { textOf } from '../data/text/sheet.js';
import { FileTable } from '../data/text/table.js';
import type { Report } from '../samplers/output.js';
import type { Target } from '../samplers/target.js';
import { balanceTexts } from '../text/balance.js';
import type { TextOperation } from '../text/operation.js';
import { columnNamed } from './roles.js';

/** The column asked for, or else the only one of text that has no other role. */
function textColumn({ x: { names, columns }, y, ignore = [] }: Data<FileTable, string>, wanted?: string): number {
  const free = columns
    .filter(({ name, type }) => type === 'text' && name !== y && !ignore.includes(name))
    .map(({ name }) => name);
  const name =
    wanted === undefined ? free.length === 1 && free[0] : columnNamed(names, wanted, 'option "column" names');
  if (name !== false && free.includes(name)) return names.indexOf(name);
  const choices =
    free.length > 0 ? `It may be ${showClasses(free)}` : `Only the label, ${show(y)}, or ignored columns hold any`;
  return fail('INVALID_OPTION', `the option "column" must name the column of text to change. ${choices}.`);
}

/** Adds rows to the smaller classes: copies whose text is changed, and whose ignored columns are empty. */
export function augmentTable(
  data: Data<FileTable, string>,
  { column, ...options }: { readonly column?: string; readonly augment: TextOperation; readonly target: Target },
  run: RunOptions,
): { table: FileTable; report: Report } {
  const { schema, rows, names } = data.x;
  const { sheet } = schema;
  const position = textColumn(data, column);
  const texts = rows.map((row) => textOf(sheet.cellsOf(row)[position]));
  const { x, origin, report } = balanceTexts(
    { x: texts, y: data.x.values(names.indexOf(data.y)) as Label[] },
    options,
    run,
  );
  const { quote, join } = rowMaker(schema);
  const added = x.slice(rows.length).map((text, at) => {
    const seed = origin.row[rows.length + at];
    const cells = [...sheet.cellsOf(rows[seed])];
    for (const name of data.ignore ?? []) cells[names.indexOf(name as string)] = sheet.dialect ? '' : null;
    // Deleting a first word must not uncover a formula for a spreadsheet to run.
    const mayUncover = sheet.dialect !== undefined && defuse(texts[seed]) === texts[seed];
    if (text !== texts[seed]) cells[position] = mayUncover ? defuse(text) : text;
    return join(cells.map(quote));
  });
  return { table: new FileTable(schema, rows.concat(added)), report };
}
