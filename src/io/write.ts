import { fail, show } from '../core/errors.js';
import { choice, type Given, readOptions } from '../core/options.js';
import type { Row } from '../data/text/sheet.js';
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

/** A writer makes one string of a batch, so a batch of wide rows has fewer. */
async function* inSmallBatches(batches: RowBatches, columns: number): AsyncGenerator<readonly Row[]> {
  const size = Math.min(BATCH_ROWS, Math.ceil(1e5 / columns));
  for await (const rows of batches) for (let at = 0; at < rows.length; at += size) yield rows.slice(at, at + size);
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
  await writeAtomically(path, write(schema, inSmallBatches(batches, sheet.names.length), separator));
}

/** Writes a table that `readTable` or a sampler gave. A failure leaves `path` as it was. */
export async function writeTable(path: string, table: FileTable, options?: WriteOptions): Promise<void> {
  if (!(table instanceof FileTable)) {
    fail('INVALID_DATA', `writeTable takes a table from readTable, or a sampler's x, but got ${show(table)}.`);
  }
  await writeRows(path, table.schema, [table.rows], readOptions(writeOptions, options));
}
