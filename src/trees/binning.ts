import type { Run } from '../backend/run.js';
import { BINS, type Binning, type BinsOf, type Grow, sortColumns, withBins } from '../backend/trees.js';
import { allocate, sequence } from '../core/allocate.js';
import { fail } from '../core/errors.js';
import type { Random } from '../core/random.js';
import type { Dataset } from '../data/dataset.js';
import { type Labels, rowsByClass } from '../data/labels.js';
import { asFloat64, type Matrix } from '../data/matrix.js';
import { positionsWhere } from '../data/per-row.js';

/** Edges are placed on up to this many rows of each class, so a rare class keeps its detail. */
const SAMPLE_ROWS = 2 ** 15;

/** Each class takes a histogram, and a share in every leaf. */
const MOST_CLASSES = 5000;

/** A column's distinct cells, ascending, and the number of rows with each. */
interface Runs {
  readonly cells: Float64Array;
  readonly sizes: Int32Array;
  /** The sum of the sizes. */
  readonly rows: number;
}

/** Ascending, since the rows are then read in the order of memory. */
function sampleRows(labels: Labels, random: Random): Int32Array {
  const { codes, counts } = labels;
  if (counts.every((size) => size <= SAMPLE_ROWS)) return sequence(codes.length);
  const taken = new Uint8Array(codes.length);
  for (const rows of rowsByClass(labels)) {
    if (rows.length > SAMPLE_ROWS) random.shuffle(rows, SAMPLE_ROWS);
    for (let at = Math.min(rows.length, SAMPLE_ROWS) - 1; at >= 0; at--) taken[rows[at]] = 1;
  }
  return positionsWhere(codes.length, (row) => taken[row] === 1);
}

/** Columns are sorted about this many cells at a time, so that wide data is never held twice. */
const SORTED_CELLS = 2 ** 19;

/** Overwrites `sorted`, and `sizes`, which is as long. */
function runsOf(sorted: Float64Array, sizes: Int32Array): Runs {
  let rows = sorted.length;
  while (rows > 0 && Number.isNaN(sorted[rows - 1])) rows--;
  let runs = Math.min(rows, 1);
  // Up to the first repeat, which many columns never have, the cells are in place already.
  while (runs < rows && sorted[runs] !== sorted[runs - 1]) runs++;
  sizes.fill(1, 0, runs);
  for (let at = runs; at < rows; at++) {
    if (sorted[at] === sorted[runs - 1]) {
      sizes[runs - 1]++;
    } else {
      sorted[runs] = sorted[at];
      sizes[runs++] = 1;
    }
  }
  return { cells: sorted.subarray(0, runs), sizes: sizes.subarray(0, runs), rows };
}

/** A cell that would fill a bin gets one to itself, and the others share the remaining bins evenly. */
function numericEdges({ cells, sizes, rows }: Runs, maxBins: number): number[] {
  const heavy = cells.length <= maxBins ? 0 : Math.ceil(rows / maxBins) | 0;
  let bins = maxBins;
  // Without enough repeats, no cell is heavy.
  for (let at = rows - cells.length + 1 < heavy ? sizes.length : 0; at < sizes.length; at++) {
    if (sizes[at] < heavy) continue;
    rows -= sizes[at];
    bins--;
  }
  const edges: number[] = [];
  const last = cells.length - 1;
  const strides = heavy > 1 && rows === cells.length && bins === maxBins;
  for (let at = 0, held = 0; at < last; at++) {
    if (strides && held === 0) {
      // Where no cell repeats, counting finds a bin's last cell.
      held = (Math.ceil(rows / bins) - 1) | 0;
      at += held;
      if (at >= last) break;
    }
    const size = sizes[at];
    if (size < heavy) {
      held += size;
      if (held * bins < rows && sizes[at + 1] < heavy) continue;
    }
    // Between adjacent floats, the midpoint may round up to the greater.
    const middle = (cells[at] + cells[at + 1]) / 2;
    edges.push(middle < cells[at + 1] ? middle : cells[at]);
    if (edges.length + 1 >= maxBins) break;
    if (held > 0) bins--;
    rows -= held;
    held = 0;
  }
  return edges;
}

/** The commonest categories get a bin each. Any others count as missing. */
function categoricalEdges({ cells, sizes }: Runs, maxBins: number): number[] {
  const commonest = [...cells.keys()].sort((a, b) => sizes[b] - sizes[a]).slice(0, maxBins);
  return commonest.sort((a, b) => a - b).map((at) => cells[at]);
}

function chooseBinning({ features, labels }: Dataset, x: Matrix<Float64Array>, maxBins: number, run: Run): Binning {
  const sample = sampleRows(labels, run.random.fork('bins'));
  const batch = Math.min(x.columns, Math.max(8, 2 * run.backend.threads, Math.floor(SORTED_CELLS / sample.length)));
  const room = allocate(Float64Array, batch * sample.length, 'a sample of the rows');
  const categorical = Uint8Array.from(features.columns, ({ kind }) => Number(kind === 'categorical'));
  const edges = new Float64Array(x.columns * BINS).fill(Infinity);
  const sizes = new Int32Array(sample.length);
  for (let column = 0; column < x.columns; column++) {
    const start = (column % batch) * sample.length;
    if (start === 0)
      sortColumns(run.backend, x, sample, column, room.subarray(0, (x.columns - column) * sample.length));
    const runs = runsOf(room.subarray(start, start + sample.length), sizes);
    edges.set((categorical[column] ? categoricalEdges : numericEdges)(runs, maxBins), column * BINS);
  }
  return { edges, categorical };
}

/** A dataset's rows, ready for growing trees on. */
export interface Ground {
  readonly x: Matrix<Float64Array>;
  readonly binning: Binning;
  readonly grow: Grow;
  readonly binsOf: BinsOf;
}

/** Bins a dataset once, for all the trees that `use` grows. */
export function withGround<Result>(
  dataset: Dataset,
  maxBins: number,
  run: Run,
  use: (ground: Ground) => Result,
): Result {
  const classes = dataset.labels.classes.length;
  if (classes > MOST_CLASSES) {
    const remedy = 'If y is a quantity, use gradientBoosting with a regression loss.';
    fail('TOO_LARGE', `y has ${classes} classes, but trees take at most ${MOST_CLASSES}. ${remedy}`);
  }
  const x = asFloat64(dataset.features.matrix);
  const binning = chooseBinning(dataset, x, maxBins, run);
  return withBins(run.backend, x, binning, (grow, binsOf) => use({ x, binning, grow, binsOf }));
}
