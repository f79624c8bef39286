import { constants } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { RunOptions } from '../backend/run.js';
import { megabytes } from '../core/allocate.js';
import { count, fail, show } from '../core/errors.js';
import type { Option } from '../core/options.js';
import type { Label } from '../data/labels.js';
import { placeholderName } from '../data/text/dialect.js';
import { levelFinder } from '../data/text/levels.js';
import { type TextSettings, textOptions } from '../data/text/options.js';
import { isHeaderless } from '../data/text/sheet.js';
import { FileTable } from '../data/text/table.js';
import { writeAtomically } from '../io/atomic.js';
import { fileFailure } from '../io/failures.js';
import { columnNamed } from '../io/roles.js';
import { decide } from '../models/decision.js';
import type { Model } from '../models/model.js';
import { loadModel } from '../registry/predictors.js';

/** What `train` notes in a model file about the table that it read. */
export interface TableNotes {
  /** The column of classes. */
  readonly label?: string;
  /** The cells that counted as missing, if they were given. */
  readonly missing?: readonly string[];
  /** Its separator, decimal mark and order of day and month. */
  readonly spelling?: TextSettings['like'];
  /** How many columns it had, if it had no header. */
  readonly unnamedColumns?: number;
}

export interface ModelFile extends TableNotes {
  readonly model: Model;
}

/** A model is one string, so any that could be written can be read. */
const LARGEST_MODEL = constants.MAX_STRING_LENGTH;

const PAST_LIMIT = `past the limit of ${megabytes(LARGEST_MODEL)} for a model file`;

export async function writeModel(path: string, model: Model, notes: TableNotes): Promise<void> {
  let text: string | undefined;
  try {
    text = `${JSON.stringify({ ...model.toJSON(), ...notes })}\n`;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  if (text !== undefined && Buffer.byteLength(text) <= LARGEST_MODEL) return writeAtomically(path, [text]);
  fail('TOO_LARGE', `cannot write ${path}: it would be ${PAST_LIMIT}. Use fewer or smaller trees.`);
}

async function readText(path: string): Promise<string> {
  const check = (bytes: number) => bytes <= LARGEST_MODEL || fail('TOO_LARGE', `it is ${PAST_LIMIT}.`);
  check((await stat(path)).size);
  const file = createReadStream(path, { highWaterMark: 2 ** 20 });
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of /\.gz$/i.test(path)
    ? pipeline(file, createGunzip({ chunkSize: 2 ** 20 }), () => {})
    : file) {
    bytes += chunk.length;
    check(bytes);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** A note that is absent or damaged is passed over, which leaves the new file to speak for itself. */
function noted<Value>(option: Option<Value>, value: unknown): Value | undefined {
  return option.accepts(value) ? (value as Value) : undefined;
}

export async function readModel(path: string): Promise<ModelFile> {
  try {
    const saved = JSON.parse(await readText(path));
    return {
      model: loadModel(saved),
      label: typeof saved.label === 'string' ? saved.label : undefined,
      missing: noted(textOptions.missing, saved.missing),
      spelling: {
        separator: noted(textOptions.separator, saved.spelling?.separator),
        decimal: noted(textOptions.decimal, saved.spelling?.decimal),
        dateOrder: noted(textOptions.dateOrder, saved.spelling?.dateOrder),
      },
      unnamedColumns: Number.isInteger(saved.unnamedColumns) ? saved.unnamedColumns : undefined,
    };
  } catch (error) {
    if (error instanceof SyntaxError) fail('INVALID_MODEL', `cannot read ${path}: it is not JSON, so it is no model.`);
    throw fileFailure('read', path, error);
  }
}

/** Without names, a column more or fewer would shift the others. Only a label that came last may be left out. */
function checkPositions({ label, unnamedColumns: trained }: TableNotes, width: number): void {
  if (trained === undefined || width === trained) return;
  if (width === trained - 1 && label === placeholderName(width)) return;
  const found = `the table has no header and ${count(width, 'column')}, but the training file had ${trained}`;
  fail('INVALID_DATA', `${found}, with the label in ${label}. Give it the same columns. The label's may be blank.`);
}

/** The table with the model's names for its columns, which may differ in letter case. It must have them all. */
export function namedFor({ model, ...notes }: ModelFile, { schema, rows, names }: FileTable): FileTable {
  if (isHeaderless(schema.sheet)) checkPositions(notes, names.length);
  const columns = [...schema.columns];
  const present = new Set(names);
  for (const name of model.columns.map((column) => `${column.name}`).filter((name) => !present.has(name))) {
    const at = names.indexOf(columnNamed(names, name, 'the model needs the column', false));
    columns[at] = { ...columns[at], name };
  }
  return new FileTable({ ...schema, columns }, rows);
}

/** The predictions and the probabilities, from one pass through the model. A regression has no probabilities. */
export function scoreTable(model: Model, x: FileTable, run: RunOptions) {
  const { classes, decision } = model;
  if (classes.length === 0) return { predicted: model.predict(x, run) };
  const scores = model.predictProbabilities(x, run);
  return { predicted: Array.from(decide(scores.data, classes.length, decision), (code) => classes[code]), scores };
}

/** Counts the cells whose category training never saw. Many of them may be names that are spelled another way. */
export class UnseenCategories {
  private readonly found = new Map<string, { rows: number; first: Label }>();

  constructor(private readonly model: Model) {}

  add(x: FileTable): void {
    for (const { name, levels } of this.model.columns) {
      if (levels === undefined) continue;
      const find = levelFinder(levels);
      const unseen = x
        .values(x.names.indexOf(`${name}`), { levels })
        .filter((cell) => cell !== null && find(cell) === undefined);
      if (unseen.length === 0) continue;
      const { rows = 0, first = unseen[0] as Label } = this.found.get(`${name}`) ?? {};
      this.found.set(`${name}`, { rows: rows + unseen.length, first });
    }
  }

  get notes(): string[] {
    return Array.from(
      this.found,
      ([name, { rows, first }]) =>
        `In ${count(rows, 'row')}, column ${show(name)} has a category that training never saw, such as ${show(first)}. It is read as missing.`,
    );
  }
}
