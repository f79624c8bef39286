import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { fail } from '../core/errors.js';
import { FileTable } from '../data/text/table.js';
import { fileFailure } from '../io/failures.js';
import { columnNamed } from '../io/roles.js';
import type { Model } from '../models/model.js';
import { loadModel } from '../registry/predictors.js';

/** `label` is the column of classes, which `train` notes in the file. */
export async function readModel(path: string): Promise<{ model: Model; label?: string }> {
  try {
    const bytes = await readFile(path);
    const saved = JSON.parse((/\.gz$/i.test(path) ? await promisify(gunzip)(bytes) : bytes).toString());
    return { model: loadModel(saved), label: typeof saved.label === 'string' ? saved.label : undefined };
  } catch (error) {
    if (error instanceof SyntaxError) fail('INVALID_MODEL', `cannot read ${path}: it is not JSON, so it is no model.`);
    throw fileFailure('read', path, error);
  }
}

/** The table with the model's names for its columns, which may differ in letter case. It must have them all. */
export function namedFor(model: Model, { schema, rows, names }: FileTable): FileTable {
  const columns = [...schema.columns];
  for (const name of model.columns.map((column) => `${column.name}`)) {
    const at = names.indexOf(columnNamed(names, name, 'the model needs the column'));
    columns[at] = { ...columns[at], name };
  }
  return new FileTable({ ...schema, columns }, rows);
}
