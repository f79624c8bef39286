import type { Backend, BackendName } from '../backend/backend.js';
import { checkResultSize, type Run } from '../backend/run.js';
import { allocateOutput, synthesize } from '../backend/synthesis.js';
import { writeArray } from '../data/arrays.js';
import type { Dataset } from '../data/dataset.js';
import type { Features, Input, Rows } from '../data/features.js';
import type { Label, LabelArray } from '../data/labels.js';
import type { Matrix, NumericArray } from '../data/matrix.js';
import { allocateOrigin, type Origin, sliceOrigin } from '../data/origin.js';
import { type PerRow, pick } from '../data/per-row.js';
import type { Plan } from './plan.js';

export interface Report {
  /** Give this as `seed` to get the same result again. */
  readonly seed: number;
  readonly backend: BackendName;
  /** Each class, in ascending order of label, with its number of rows. */
  readonly classes: readonly { readonly label: Label; readonly before: number; readonly after: number }[];
  /** The number of missing cells in the input. */
  readonly missing: number;
  /** Each place where the data was too small or too easy for the method as defined, and what was done about it. */
  readonly notes: readonly string[];
}

type SameForm<X> =
  X extends Matrix<infer Cells> ? Matrix<Cells> : X extends readonly (readonly (infer Cell)[])[] ? Cell[][] : X;

/** Kept rows come first, in input order and unchanged. New rows follow, class by class. */
export interface Resampled<X extends Input = Input, Y extends LabelArray = LabelArray> {
  readonly x: SameForm<X>;
  readonly y: Y extends NumericArray ? Y : Y[number][];
  readonly weights?: PerRow<number>;
  readonly groups?: PerRow<Label>;
  readonly origin: Origin;
  readonly report: Report;
}

/** Arrays are blended this many cells at a time, so that no second copy of the result is ever held. */
const CHUNK_CELLS = 2 ** 15;

/** Refuses a result of `rows` rows that could not be held. Call it before planning anything of that size. */
export function checkOutputSize({ features: { matrix, source }, y }: Dataset, rows: number, run: Run): void {
  const cellBytes = matrix.columns * matrix.data.BYTES_PER_ELEMENT;
  // A row has 16 bytes of origin in the plan and 16 in the result. An array has 56 bytes of headers and a pointer.
  const typedBytes = 32 + (source.form === 'matrix' ? cellBytes : 0);
  const heapBytes = (Array.isArray(y) ? 8 : 0) + (source.form === 'matrix' ? 0 : cellBytes + 56);
  checkResultSize(run, rows, rows * typedBytes, rows * heapBytes);
}

function joinOrigins({ keep, additions = [] }: Plan, kept: number, total: number): Origin {
  const origin = allocateOrigin(total);
  if (keep === undefined) for (let row = 0; row < kept; row++) origin.row[row] = row;
  else origin.row.set(keep);
  let at = kept;
  for (const { row, neighbor, step } of additions) {
    origin.row.set(row, at);
    origin.neighbor.set(neighbor, at);
    origin.step.set(step, at);
    at += row.length;
  }
  return origin;
}

function buildArrays(backend: Backend, matrix: Matrix, rows: Rows, origin: Origin): Rows {
  const { columns } = matrix;
  const total = origin.row.length;
  const built = new Array<Rows[number]>(total);
  const chunkRows = Math.min(total, Math.ceil(CHUNK_CELLS / columns));
  const chunk = { data: new Float64Array(chunkRows * columns), rows: chunkRows, columns };
  for (let at = 0; at < total; ) {
    if (origin.neighbor[at] < 0) {
      built[at] = rows[origin.row[at]].slice();
      at++;
      continue;
    }
    const size = Math.min(chunkRows, total - at);
    synthesize(backend, matrix, sliceOrigin(origin, at, at + size), chunk.data.subarray(0, size * columns));
    for (let index = 0; index < size; index++, at++) built[at] = writeArray(rows[origin.row[at]], chunk, index);
  }
  return built;
}

function buildRows(backend: Backend, { matrix, source }: Features, origin: Origin): Input {
  if (source.form === 'arrays') return buildArrays(backend, matrix, source.rows, origin);
  const rows = origin.row.length;
  const data = allocateOutput(backend, matrix.data, rows * matrix.columns);
  synthesize(backend, matrix, origin, data);
  return { data, rows, columns: matrix.columns };
}

function countClasses({ labels }: Dataset, { keep, additions = [] }: Plan): Report['classes'] {
  const after = keep === undefined ? labels.counts.slice() : new Int32Array(labels.counts.length);
  if (keep !== undefined) for (let i = 0; i < keep.length; i++) after[labels.codes[keep[i]]]++;
  for (const { code, row } of additions) after[code] += row.length;
  return labels.classes.map((label, code) => ({ label, before: labels.counts[code], after: after[code] }));
}

/** Carries out a plan. A new row takes its seed's label, weight and group. */
export function buildOutput(dataset: Dataset, plan: Plan, run: Run): Resampled {
  const { features, y, weights, groups } = dataset;
  const classes = countClasses(dataset, plan);
  const total = classes.reduce((sum, { after }) => sum + after, 0);
  checkOutputSize(dataset, total, run);
  const origin = joinOrigins(plan, plan.keep?.length ?? features.matrix.rows, total);
  return {
    x: buildRows(run.backend, features, origin),
    y: pick(y, origin.row),
    ...(weights && { weights: pick(weights, origin.row) }),
    ...(groups && { groups: pick(groups, origin.row) }),
    origin,
    report: { seed: run.seed, backend: run.backend.name, classes, missing: features.missing, notes: run.notes },
  } as Resampled;
}
