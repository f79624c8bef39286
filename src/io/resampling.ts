/** Two ways to the same rows: with the whole table in memory, and as a stream. */
import { checkResultSize, type RunOptions, startRun } from '../backend/run.js';
import { allocate } from '../core/allocate.js';
import { count, fail, show } from '../core/errors.js';
import { readObservations } from '../data/dataset.js';
import { encodeLabels, labelsFromCodes } from '../data/labels.js';
import { allocateOrigin, type Origin, sliceOrigin } from '../data/origin.js';
import { sumOf } from '../data/scores.js';
import { meaningOf } from '../data/text/decode.js';
import { detach, type Row } from '../data/text/sheet.js';
import type { Schema } from '../data/text/survey.js';
import { FileTable } from '../data/text/table.js';
import { buildOutput, type Report } from '../samplers/output.js';
import { checkClasses, type Sampler } from '../samplers/sampler.js';
import { growInPieces, streamingOf } from '../samplers/streamed.js';
import { type Target, targetSizes } from '../samplers/target.js';
import type { OnProgress, TableFiles } from './files.js';
import { loadFiles, surveyFiles } from './read.js';
import { dataOf, type FileRoles } from './roles.js';
import { BATCH_ROWS } from './write.js';

/** Consecutive rows of a result. */
export interface Piece {
  readonly rows: readonly Row[];
  readonly origin: Origin;
}

export interface Resampling {
  readonly schema: Schema;
  readonly label: number;
  /** Its notes are complete once the pieces have been read. */
  readonly report: Report;
  /** The rows of the whole result. */
  readonly size: number;
  readonly streamed: boolean;
  /** The rows of the result from `start` up to `end`. */
  pieces(start: number, end: number): Iterable<Piece> | AsyncIterable<Piece>;
}

export interface Job {
  readonly sampler: Sampler;
  readonly files: TableFiles;
  readonly roles: FileRoles;
  readonly how: RunOptions;
  readonly onProgress?: OnProgress;
}

export async function resampleInMemory({ sampler, files, roles, how, onProgress }: Job): Promise<Resampling> {
  const { table, label } = await loadFiles(files, roles, onProgress);
  const { x, origin, report } = sampler.resample(dataOf(table, label, roles), how);
  function* pieces(start: number, end: number) {
    for (let at = start; at < end; at += BATCH_ROWS) {
      const stop = Math.min(at + BATCH_ROWS, end);
      yield { rows: x.rows.slice(at, stop), origin: sliceOrigin(origin, at, stop) };
    }
  }
  return { schema: table.schema, label, report, size: x.rows.length, streamed: false, pieces };
}

const MOST_CLASSES = 2 ** 16;

/** The first pass. All that it keeps of a row is two bytes, which tell its class. */
async function surveyClasses({ files, roles, onProgress }: Job) {
  const spellings = new Map<string, number>();
  let codes = new Uint16Array(2 ** 16);
  let rows = 0;
  let example: Row | undefined;
  const tally = (batch: readonly Row[], labels: readonly string[]) => {
    example ??= detach(batch[0]);
    if (rows + labels.length > codes.length) {
      const longer = allocate(Uint16Array, 2 * (rows + labels.length), 'the labels');
      longer.set(codes);
      codes = longer;
    }
    for (const text of labels)
      codes[rows++] = spellings.get(text) ?? spellings.set(detach(text), spellings.size).size - 1;
    if (spellings.size <= MOST_CLASSES) return;
    fail(
      'INVALID_LABELS',
      `the labels have over ${count(MOST_CLASSES, 'value')}, such as ${show(labels[0])}, so they are no classes.`,
    );
  };
  const { schema, label } = await surveyFiles(files, roles, tally, onProgress);
  const meanings = Array.from(spellings.keys(), (text) => meaningOf(text, schema.columns[label], schema.marks));
  const { classes, codes: classOf } = encodeLabels(meanings, schema.sheet.names[label]);
  const counts = new Int32Array(classes.length);
  for (let row = 0; row < rows; row++) {
    codes[row] = classOf[codes[row]];
    counts[codes[row]]++;
  }
  return { schema, label, classes, counts, codes: codes.subarray(0, rows), example: example as Row };
}

/**
 * Reads the files twice. The second pass writes the rows that stay, and holds those of the classes that grow. Where the
 * first pass shows columns on which the sampler needs every row, the second holds them all.
 */
export async function resampleAsStream(job: Job): Promise<Resampling> {
  const { sampler, files, roles, how } = job;
  const run = startRun({ maxRows: 2 ** 31 - 1, ...how });
  const { schema, label, classes, counts, codes, example } = await surveyClasses(job);
  const observe = (rows: Row[]) => readObservations(dataOf(new FileTable(schema, rows), label, roles));
  // One row is enough to check the columns, before anything is written.
  const probe = observe([example]);
  checkClasses({ labels: { classes } });
  const direction = streamingOf(sampler, probe.features.columns);
  if (direction === undefined) return resampleInMemory(job);
  const sizes = targetSizes(sampler.options.target as Target, { classes, counts }, direction);
  checkResultSize(run, sumOf(sizes), 0);
  const { keep } =
    direction === 'under'
      ? sampler.plan({ ...probe, y: codes, labels: { classes, counts, codes: new Int32Array(codes) } }, run)
      : { keep: undefined };
  const kept = keep?.length ?? codes.length;

  async function* pieces(start: number, end: number): AsyncGenerator<Piece> {
    let place = kept;
    const growths = sizes.flatMap((size, code) => {
      const [first, amount] = [place, Math.max(size - counts[code], 0)];
      place += amount;
      return Math.max(first, start) < Math.min(place, end)
        ? [{ code, size, start: start - first, end: end - first }]
        : [];
    });
    const grows = new Set(growths.map(({ code }) => code));
    const held: Row[] = [];
    const heldNumbers: number[] = [];
    let [number, at] = [0, 0];
    const sort = (batch: { rows: readonly Row[] }): Piece => {
      const rows: Row[] = [];
      const origin = allocateOrigin(batch.rows.length);
      for (const row of batch.rows) {
        if (grows.has(codes[number])) {
          held.push(detach(row));
          heldNumbers.push(number);
        }
        if (keep === undefined || keep[at] === number) {
          if (at >= start && at < end) origin.row[rows.push(row) - 1] = number;
          at++;
        }
        number++;
      }
      return { rows, origin };
    };
    for await (const piece of files.scan(sort)) {
      if (piece.rows.length > 0) yield piece;
      if (at >= end && grows.size === 0) break;
    }
    if (grows.size === 0) return;

    const y = Int32Array.from(heldNumbers, (row) => codes[row]);
    const dataset = { ...observe(held), y, labels: labelsFromCodes(classes, y) };
    const inInput = (rows: Int32Array) => rows.map((row) => (row < 0 ? row : heldNumbers[row]));
    for (const growth of growths) {
      for (const addition of growInPieces(sampler, dataset, growth, run)) {
        const { x, origin } = buildOutput(dataset, { keep: new Int32Array(), additions: [addition] }, run);
        const { row, neighbor, step } = origin;
        yield { rows: (x as FileTable).rows, origin: { row: inInput(row), neighbor: inInput(neighbor), step } };
      }
    }
  }

  const features = new Set(probe.features.columns.map(({ name }) => name));
  const report = {
    seed: run.seed,
    backend: run.backend.name,
    classes: classes.map((label, code) => ({ label, before: counts[code], after: sizes[code] })),
    missing: sumOf(schema.columns.filter(({ name }) => features.has(name)).map(({ missing }) => missing)),
    notes: run.notes,
  };
  return { schema, label, report, size: sumOf(sizes), streamed: true, pieces };
}
