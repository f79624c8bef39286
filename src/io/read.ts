import { memoryLimits, YOUNG_HEAP } from '../backend/host.js';
import { count, fail, show } from '../core/errors.js';
import { type Given, readOptions } from '../core/options.js';
import type { Data } from '../data/dataset.js';
import { showClasses } from '../data/labels.js';
import type { TextSettings } from '../data/text/options.js';
import { isHeaderless, type Row, type Sheet, textOf } from '../data/text/sheet.js';
import { type Schema, Survey } from '../data/text/survey.js';
import { FileTable } from '../data/text/table.js';
import { fileOptions, type OnProgress, type Paths, TableFiles } from './files.js';
import type { SheetBatch } from './formats/format.js';
import { columnNamed, dataOf, type FileRoles, roleOptions } from './roles.js';

export type ReadOptions = Given<typeof fileOptions> & { readonly onProgress?: OnProgress };

export type ReadDataOptions = ReadOptions & Given<typeof roleOptions>;

function labelPosition(sheet: Sheet, label?: string): number {
  const { names } = sheet;
  if (label !== undefined) return names.indexOf(columnNamed(names, label, 'option "label" names'));
  if (isHeaderless(sheet)) return names.length - 1;
  return fail(
    'INVALID_OPTION',
    `give the option "label", the column of classes. The last is ${show(names.at(-1))}, of ${showClasses(names)}.`,
  );
}

export interface Surveyed {
  readonly schema: Schema;
  readonly rows: number;
  /** The position of the label's column, or −1 without `roles`. */
  readonly label: number;
}

/** Reads every row once, to check it and learn the columns. `visit` gets each batch, and the text of its labels. */
export async function surveyFiles(
  files: TableFiles,
  roles: FileRoles | undefined,
  visit: (rows: readonly Row[], labels: readonly string[]) => void,
  onProgress?: OnProgress,
): Promise<Surveyed> {
  const survey = new Survey(files.settings);
  let label = -1;
  const add = (batch: SheetBatch) => {
    const { sheet, rows, place } = batch;
    if (roles !== undefined && label < 0) label = labelPosition(sheet, roles.label);
    const labels = survey.add(sheet, batch, label).map((cell, index) => {
      const text = textOf(cell).trim();
      if (text === '' || survey.marks.has(text)) {
        const found = `${place(index)} has no label: column ${show(sheet.names[label])} is ${text ? show(text) : 'blank'}`;
        const otherwise = text ? ', or leave that word out of the option "missing"' : '';
        fail('INVALID_LABELS', `${found}. Label the row or remove it${otherwise}.`);
      }
      return text;
    });
    visit(rows, labels);
  };
  for await (const _ of files.scan(add, onProgress));
  const schema = survey.finish(files.sheet);
  const { name, doubt, caseInDoubt } = schema.columns[label] ?? {};
  if (caseInDoubt)
    fail('INVALID_LABELS', `the label column ${show(name)} ${doubt}, or rename one if they are two classes.`);
  return { schema, rows: survey.rows, label };
}

/** Holds every row, unless the heap runs short or the machine could not hold the cells as numbers, twice. */
export async function loadFiles(files: TableFiles, roles?: FileRoles, onProgress?: OnProgress) {
  const rows: Row[] = [];
  const { total, heapRoom } = memoryLimits();
  // The work that follows needs room too, and so does the array of rows when it grows.
  const spare = YOUNG_HEAP + Math.min(1.5e8, 0.2 * (heapRoom - YOUNG_HEAP));
  let batches = 0;
  const hold = (more: readonly Row[]) => {
    for (const row of more) rows.push(row);
    const { format, names } = files.sheet;
    // Asking takes longer than reading a piece of text does.
    const isDue = ++batches % 16 === 0 || (batches > 1 && (format === 'parquet' || format === 'arrow'));
    const isShort = isDue && memoryLimits().heapRoom < spare + 16 * rows.length;
    if (!isShort && 16 * rows.length * names.length <= total) return;
    const remedy = `Under-sample it first, which streams, or ${isShort ? 'raise --max-old-space-size' : 'drop columns'}.`;
    fail(
      'TOO_LARGE',
      `memory ran short after ${count(rows.length, 'row')} of ${count(names.length, 'column')}. ${remedy}`,
    );
  };
  const { schema, label } = await surveyFiles(files, roles, hold, onProgress);
  return { table: new FileTable(schema, rows), label };
}

/** The names that roles mention, which show a first row to be a header. */
export const namesIn = ({ label, ignore }: FileRoles) => (label === undefined ? ignore : [label, ...ignore]);

/**
 * Reads CSV, TSV or JSON Lines, gzipped or not, or Parquet or Arrow. Every method takes the table as `x`.
 *
 * @example
 * const table = await readTable('customers.csv');
 * model.predict(table);
 */
export async function readTable(paths: Paths, { onProgress, ...options }: ReadOptions = {}): Promise<FileTable> {
  const settings = readOptions(fileOptions, options);
  return TableFiles.use(paths, settings, [], async (files) => (await loadFiles(files, undefined, onProgress)).table);
}

/**
 * Reads a table with labels, as the data for any method. A row without a label is refused by its line.
 *
 * @example
 * const { x } = smote().resample(await readData('churn.csv', { label: 'Churn', ignore: ['customerID'] }));
 * await writeTable('balanced.csv', x);
 */
export function readData(paths: Paths, options: ReadDataOptions = {}): Promise<Data<FileTable, string>> {
  return readDataLike(undefined, paths, options);
}

export async function readDataLike(
  like: TextSettings['like'],
  paths: Paths,
  { onProgress, ...options }: ReadDataOptions,
): Promise<Data<FileTable, string>> {
  const settings = { ...readOptions({ ...fileOptions, ...roleOptions }, options), like };
  return TableFiles.use(paths, settings, namesIn(settings), async (files) => {
    const { table, label } = await loadFiles(files, settings, onProgress);
    return dataOf(table, label, settings);
  });
}
