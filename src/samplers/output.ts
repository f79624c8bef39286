import type { Backend, BackendName } from '../backend/backend.js';
import { checkResultSize, type Run } from '../backend/run.js';
import { allocateOutput, synthesize } from '../backend/synthesis.js';
import type { ColumnName } from '../data/columns.js';
import { type Dataset, type Observations, pickPerRow, subsetDataset } from '../data/dataset.js';
import { type Features, type Input, withMatrix } from '../data/features.js';
import type { Label, LabelArray } from '../data/labels.js';
import { holdsIntegers, type Matrix, type NumericArray } from '../data/matrix.js';
import type { Origin } from '../data/origin.js';
import type { PerRow } from '../data/per-row.js';
import type { Block } from '../data/source.js';
import { syntheticBlocks } from './new-rows.js';
import { type Addition, type ClassCount, originOf, type Plan, sizeOf } from './plan.js';

export interface Report {
  /** Give this as `seed` to get the same result again. */
  readonly seed: number;
  readonly backend: BackendName;
  /** Each class, in ascending order of label, with its number of rows. */
  readonly classes: readonly ClassCount[];
  /** The number of missing cells in the input. */
  readonly missing: number;
  /** Each place where the data was too small or too easy for the method as defined, and what was done about it. */
  readonly notes: readonly string[];
}

type SameForm<X> =
  X extends Matrix<infer Cells>
    ? Matrix<Cells>
    : X extends readonly (readonly (infer Cell)[])[]
      ? Cell[][]
      : X extends readonly (infer Row)[]
        ? Row[]
        : X;

/** Kept rows come first, in input order and unchanged. New rows follow, class by class. */
export interface Resampled<X extends Input = Input, Y = LabelArray> {
  readonly x: SameForm<X>;
  readonly y: Y extends NumericArray ? Y : Y extends readonly (infer Entry)[] ? Entry[] : Label[];
  readonly weights?: PerRow<number>;
  readonly groups?: PerRow<Label>;
  /** As given, so that the result is data for the next step. */
  readonly categorical?: readonly ColumnName[];
  /** As given, with the label, weight and group columns, which the next step would otherwise take for features. */
  readonly ignore?: readonly ColumnName[];
  readonly origin: Origin;
  readonly report: Report;
}

/** Refuses a result of `rows` rows that could not be held. Call it before planning anything of that size. */
export function checkOutputSize({ features: { matrix, source }, y }: Observations, rows: number, run: Run): void {
  // A row has 16 bytes of origin in the plan and 16 in the result.
  const typedBytes = 32 + (source?.typedBytes ?? matrix.columns * matrix.data.BYTES_PER_ELEMENT);
  const heapBytes = (Array.isArray(y) ? 8 : 0) + (source?.heapBytes ?? 0);
  checkResultSize(run, rows, rows * typedBytes, rows * heapBytes);
}

function* blocksOf(backend: Backend, features: Features, plan: Plan, wanted = (_: Addition) => true): Generator<Block> {
  let first = plan.keep?.length ?? features.matrix.rows;
  for (const addition of plan.additions ?? []) {
    if (wanted(addition)) yield* syntheticBlocks(backend, features, addition, first);
    first += addition.row.length;
  }
}

/** One call of the kernel writes every row. Those that it cannot finish by itself are then written over. */
function buildMatrix(backend: Backend, features: Features, plan: Plan, origin: Origin): Matrix {
  const { matrix, columns } = features;
  const rows = origin.row.length;
  const data = allocateOutput(backend, matrix.data, rows * matrix.columns);
  synthesize(backend, matrix, origin, data);
  const rounds = holdsIntegers(data);
  const plain = columns.every((column) => column.kind === 'numeric' && column.integer === rounds);
  for (const { at, cells } of blocksOf(backend, features, plan, ({ cells }) => !plain || cells !== undefined)) {
    data.set(cells.data, at * matrix.columns);
  }
  return { data, rows, columns: matrix.columns };
}

function checkedOrigin(observations: Observations, plan: Plan, run: Run): Origin {
  const { rows } = observations.features.matrix;
  checkOutputSize(observations, sizeOf(plan, rows), run);
  return originOf(plan, rows);
}

/** Gives the new rows, which come last, the labels that the plan has for them. */
function relabel(y: PerRow, { relabeled }: Plan): void {
  if (relabeled === undefined) return;
  const first = y.length - relabeled.y.length;
  for (let at = 0; at < relabeled.y.length; at++) (y as unknown[])[first + at] = relabeled.y[at];
}

/** Carries out a plan for a method that goes on with the rows, and leaves them encoded. */
export function applyPlan(dataset: Dataset, plan: Plan, run: Run): Dataset & { readonly origin: Origin } {
  const features = { ...dataset.features, source: undefined };
  const origin = checkedOrigin({ ...dataset, features }, plan, run);
  const matrix = buildMatrix(run.backend, features, plan, origin);
  const applied = subsetDataset(dataset, origin.row, withMatrix(features, matrix));
  relabel(applied.y, plan);
  return { ...applied, origin };
}

function countClasses({ labels }: Dataset, { keep, additions = [] }: Plan): ClassCount[] {
  const after = keep === undefined ? labels.counts.slice() : new Int32Array(labels.counts.length);
  if (keep !== undefined) for (let i = 0; i < keep.length; i++) after[labels.codes[keep[i]]]++;
  for (const { code, row } of additions) after[code] += row.length;
  return labels.classes.map((label, code) => ({ label, before: labels.counts[code], after: after[code] }));
}

/** Carries out a plan, in the caller's form. A new row takes its seed's label, weight and group. */
export function buildRows(observations: Observations, plan: Plan, run: Run): Omit<Resampled, 'report'> {
  const { features, labelColumn, roles = {} } = observations;
  const { source } = features;
  const origin = checkedOrigin(observations, plan, run);
  const x =
    source?.write(origin.row, blocksOf(run.backend, features, plan)) ??
    buildMatrix(run.backend, features, plan, origin);
  const perRow = pickPerRow(observations, origin.row);
  relabel(perRow.y, plan);
  if (plan.relabeled && labelColumn !== undefined) source?.replaceLast?.(x, labelColumn, plan.relabeled.y);
  const { categorical } = roles;
  const ignore = [...new Set([...(roles.ignore ?? []), ...(roles.carried ?? [])])];
  return {
    x,
    ...perRow,
    ...(categorical && { categorical }),
    ...(ignore.length > 0 && { ignore }),
    origin,
  } as Resampled;
}

/** A sampler's whole result. */
export function buildOutput(dataset: Dataset, plan: Plan, run: Run): Resampled {
  const classes = plan.relabeled?.classes ?? countClasses(dataset, plan);
  const notes = [...new Set(run.notes)];
  const report = { seed: run.seed, backend: run.backend.name, classes, missing: dataset.features.missing, notes };
  return { ...buildRows(dataset, plan, run), report };
}
