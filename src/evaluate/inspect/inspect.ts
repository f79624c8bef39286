import type { RunOptions } from '../../backend/run.js';
import { cellScreen } from '../../backend/screen.js';
import { allocate } from '../../core/allocate.js';
import { within } from '../../core/errors.js';
import type { Random } from '../../core/random.js';
import { type Data, readDataset } from '../../data/dataset.js';
import { type Label, type Labels, rowsByClass } from '../../data/labels.js';
import type { Matrix } from '../../data/matrix.js';
import { columnsOf } from '../../models/columns.js';
import { readCall } from '../call.js';
import { adviceOn } from './advice.js';
import { type ColumnSummary, summarizeColumns } from './columns.js';
import { type Duplicates, findDuplicates } from './duplicates.js';
import { findOverlap, type Overlap } from './overlap.js';

export interface Findings {
  readonly rows: number;
  readonly classes: readonly {
    readonly label: Label;
    readonly rows: number;
    readonly share: number;
    readonly overlap: Overlap;
  }[];
  /** The rows of the largest class for each row of the smallest. */
  readonly imbalance: number;
  readonly columns: readonly ColumnSummary[];
  readonly missing: { readonly cells: number; readonly rows: number };
  readonly duplicates: Duplicates;
}

export interface Inspection extends Findings {
  /** In plain words, most urgent first. */
  readonly advice: readonly string[];
}

/** Overlap and strength are measured on this many rows at most, shared evenly among the classes. */
const SAMPLE_ROWS = 10_000;

function sampleByClass(labels: Labels, random: Random): Int32Array {
  const most = Math.ceil(SAMPLE_ROWS / labels.classes.length);
  const samples = rowsByClass(labels).flatMap((rows, code) => {
    const size = Math.min(most, rows.length);
    return [...random.fork(code).shuffle(rows, size).subarray(0, size)];
  });
  return Int32Array.from(samples);
}

function pickColumns(matrix: Matrix, chosen: readonly number[]): Matrix {
  const { data, rows, columns } = matrix;
  if (chosen.length === columns) return matrix;
  const cells = allocate(Float64Array, rows * chosen.length, 'a working copy of the rows');
  for (let row = 0, to = 0; row < rows; row++) for (const column of chosen) cells[to++] = data[row * columns + column];
  return { data: cells, rows, columns: chosen.length };
}

function countIncomplete({ data, columns }: Matrix): number {
  let incomplete = 0;
  for (let at = 0; at < data.length; at++) {
    if (!Number.isNaN(data[at])) continue;
    incomplete++;
    at += columns - 1 - (at % columns);
  }
  return incomplete;
}

/**
 * Describes labeled data before any model is fitted: its classes and their overlap, missing cells, duplicates, and
 * columns that look like IDs or leaks, with advice. The result is plain JSON. The seed is 0 unless you give another.
 *
 * @example
 * for (const line of inspect({ x: records, y: 'churned' }).advice) console.log(line);
 */
export function inspect(data: Data, options?: RunOptions): Inspection {
  return within('inspect', () => {
    const { run } = readCall({}, { seed: 0 }, options);
    const dataset = readDataset(data, cellScreen(run.backend));
    const { features, labels } = dataset;
    const { rows } = features.matrix;
    const sample = sampleByClass(labels, run.random.fork('sample'));
    const columns = summarizeColumns(dataset, sample);

    // An ID would make every row distinct, and add noise to every distance.
    const others = [...columns.keys()].filter((at) => columns[at].suspect !== 'id');
    const kept = others.length > 0 ? others : [...columns.keys()];
    const matrix = pickColumns(features.matrix, kept);
    const overlaps = findOverlap(
      matrix,
      columnsOf(features).filter((_, at) => kept.includes(at)),
      labels,
      sample,
      run,
    );
    const sizes = labels.counts.toSorted();
    const findings: Findings = {
      rows,
      classes: labels.classes.map((label, code) => ({
        label,
        rows: labels.counts[code],
        share: labels.counts[code] / rows,
        overlap: overlaps[code],
      })),
      imbalance: sizes[sizes.length - 1] / sizes[0],
      columns,
      missing: { cells: features.missing, rows: features.missing > 0 ? countIncomplete(features.matrix) : 0 },
      duplicates: findDuplicates(matrix, labels.codes),
    };
    return { ...findings, advice: adviceOn(findings) };
  });
}
