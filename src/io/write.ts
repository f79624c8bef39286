import { fail, show } from '../core/errors.js';
import { choice, type Given, readOptions } from '../core/options.js';
import type { Schema } from '../data/text/survey.js';
import { FileTable } from '../data/text/table.js';
import { checkOutput, writeAtomically } from './atomic.js';
import { listParts, type Paths } from './files.js';
import type { RowBatches } from './formats/format.js';
import { formatOfName, formats } from './formats/formats.js';

export const writeOptions = {
  format: choice(['csv', 'tsv', 'jsonl', 'parquet', 'arrow'], {
    about: "The format to write. By default the one that the name's ending shows, or else the input's.",
  }),
};

export type WriteOptions = Given<typeof writeOptions>;

export const BATCH_ROWS = 1000;

export function* inBatches<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += BATCH_ROWS) yield items.slice(start, start + BATCH_ROWS);
}

/** Refuses a bad place for a table before the work is done. */
export async function checkTableOutput(path: string, inputs: Paths): Promise<void> {
  formatOfName(path);
  checkOutput(path, await listParts(inputs));
}

export async function writeRows(
  path: string,
  schema: Schema,
  batches: RowBatches,
  { format }: WriteOptions,
): Promise<void> {
  const { sheet } = schema;
  const named = format ?? formatOfName(path);
  // A .csv file keeps the input's semicolons, but is never a TSV file under the wrong name.
  const separator = named === 'tsv' ? '\t' : named === 'csv' && sheet.dialect?.separator === '\t' ? ',' : undefined;
  const { write } = await formats[named === 'tsv' ? 'csv' : (named ?? sheet.format)]();
  await writeAtomically(path, write(schema, batches, separator));
}

/** Writes a table that `readTable` or a sampler gave. A failure leaves `path` as it was. */
export async function writeTable(path: string, table: FileTable, options?: WriteOptions): Promise<void> {
  if (!(table instanceof FileTable)) {
    fail('INVALID_DATA', `writeTable takes a table from readTable, or a sampler's x, but got ${show(table)}.`);
  }
  await writeRows(path, table.schema, inBatches(table.rows), readOptions(writeOptions, options));
}
