import { allocate } from '../core/allocate.js';
import type { Matrix } from '../data/matrix.js';
import { type Addon, callAddon, type Machine } from './addon.js';
import type { Backend } from './backend.js';
import { base64 } from './generated/trees.js';
import { wasmModule } from './wasm.js';

export const BINS = 256;
export const MISSING_BIN = 255;

/** A split is its node, its column, and a bit for each bin that goes right. Split s makes nodes 2s + 1 and 2s + 2. */
export const SPLIT_WORDS = 2 + BINS / 32;

/** Columns are stored in groups of this many. */
export const GROUP = 4;

/** WASM bins this many cells at a time, so that it never holds the matrix itself. */
const CHUNK_CELLS = 2 ** 14;

/** How cells become bins. */
export interface Binning {
  /**
   * BINS ascending numbers for each column, padded with Infinity. A cell's bin is the number of them below it. `NaN`
   * gets MISSING_BIN, and so does a category that equals none of them.
   */
  readonly edges: Float64Array;
  readonly categorical: Uint8Array;
}

/** A split is chosen to raise the sum, over its sides and the outputs, of (Σ gradient)² / (Σ hessian + l2). */
export interface Growth {
  /** With more than one, a row's gradient goes to the output that its code names. */
  readonly outputs: number;
  /** With a limit, the leaf of greatest gain is split first. */
  readonly maxLeaves?: number;
  readonly maxDepth?: number;
  /** The number of columns drawn for each split. More are drawn while none of them offers a split. */
  readonly tries: number;
  readonly minLeafRows: number;
  readonly minLeafHessian: number;
  readonly l2: number;
  /** Among more than four categories: the fewest rows that one needs to be placed by itself, and a further `l2`. */
  readonly smoothing: number;
}

export interface TreeJob {
  /** Fixes the order in which columns are drawn. */
  readonly key: number;
  /** By default, all of them. Each of the other arrays has an entry for each of these rows, and is finite. */
  readonly rows?: Int32Array;
  readonly gradients: Float64Array;
  readonly hessians: Float64Array;
  /** With codes, a node is split until its rows share one, even at no gain. Without, a split needs a gain. */
  readonly codes?: Int32Array;
}

export interface Grown {
  /** The node in which each of the job's rows ended. */
  readonly leaves: Int32Array;
  readonly splits: Int32Array;
  readonly gains: Float64Array;
}

export type Grow = (growth: Growth, jobs: readonly TreeJob[]) => Grown[];

/** A column's bins, for all the rows, with row r's at r × GROUP. They are valid until the next tree is grown. */
export type BinsOf = (column: number) => Uint8Array;

const columnIn = (bins: Uint8Array, rows: number, column: number) =>
  bins.subarray((column - (column % GROUP)) * rows + (column % GROUP));

type Cells = [columns: number, cells: Float64Array];

interface TreesAddon extends Addon {
  sortColumns(machine: Machine, ...rest: [...Cells, sample: Int32Array, first: number, sorted: Float64Array]): void;
  binRows(machine: Machine, ...rest: [...Cells, edges: Float64Array, categorical: Uint8Array, bins: Uint8Array]): void;
  growTrees(machine: Machine, ...growthBinsAndJobs: unknown[]): void;
}

const inWasm = wasmModule<{
  mark(): number;
  release(marked: number): void;
  sortCells(cells: number, count: number): void;
  binRows(...sizesAndAddresses: number[]): void;
  growTree(...growthSizesAndAddresses: number[]): number;
}>(base64);

/** Copies the cells of `sample` in some columns, column after column, reading each row's memory once. */
function gatherColumns(
  { data, columns }: Matrix<Float64Array>,
  sample: Int32Array,
  first: number,
  to: Float64Array,
): void {
  const rows = sample.length;
  for (let begin = 0; begin < rows; begin += 64) {
    const end = Math.min(rows, begin + 64);
    for (let start = 0, column = first; start < to.length; start += rows, column++) {
      for (let at = begin; at < end; at++) to[start + at] = data[sample[at] * columns + column];
    }
  }
}

/** Fills `sorted` with the columns from `first` on: each one's cells at the rows of `sample`, ascending with `NaN` last. */
export function sortColumns(
  backend: Backend,
  x: Matrix<Float64Array>,
  sample: Int32Array,
  first: number,
  sorted: Float64Array,
): void {
  const addon = backend.addon as TreesAddon | undefined;
  if (addon !== undefined) {
    callAddon(() => addon.sortColumns(backend, x.columns, x.data, sample, first, sorted));
    return;
  }
  gatherColumns(x, sample, first, sorted);
  inWasm((wasm) => {
    const address = wasm.reserve(sample.length * 8);
    for (let start = 0; start < sorted.length; start += sample.length) {
      const cells = sorted.subarray(start, start + sample.length);
      wasm.write(address, cells);
      wasm.exports.sortCells(address, sample.length);
      wasm.read(address, cells);
    }
  });
}

function growthArguments(growth: Growth): number[] {
  const { outputs, maxLeaves, maxDepth = Infinity, tries, minLeafRows, minLeafHessian, l2, smoothing } = growth;
  const limits = [maxDepth, tries, minLeafRows].map((limit) => Math.min(limit, 2 ** 30));
  return [outputs, Number(maxLeaves !== undefined), ...limits, minLeafHessian, l2, smoothing];
}

function mostSplits({ maxLeaves = Infinity, maxDepth = Infinity, minLeafRows }: Growth, rows: number): number {
  return Math.max(1, Math.min(maxLeaves, 2 ** maxDepth, Math.floor(rows / minLeafRows))) - 1;
}

function roomFor(rows: number, splits: number): Grown {
  return {
    leaves: allocate(Int32Array, rows, 'a tree'),
    splits: allocate(Int32Array, splits * SPLIT_WORDS, 'a tree'),
    gains: allocate(Float64Array, splits, 'a tree'),
  };
}

function nativeGrower(backend: Backend, bins: Uint8Array, categorical: Uint8Array): Grow {
  const addon = backend.addon as TreesAddon;
  return (growth, jobs) => {
    const made = new Int32Array(jobs.length);
    const grown = jobs.map(({ gradients }) => roomFor(gradients.length, mostSplits(growth, gradients.length)));
    const parts = jobs.flatMap(({ key, rows = null, gradients, hessians, codes = null }, tree) => {
      const { leaves, splits, gains } = grown[tree];
      return [key >>> 0, rows, gradients, hessians, codes, leaves, splits, gains];
    });
    callAddon(() => addon.growTrees(backend, ...growthArguments(growth), bins, categorical, made, ...parts));
    return grown.map(({ leaves, splits, gains }, tree) => ({
      leaves,
      splits: splits.subarray(0, made[tree] * SPLIT_WORDS),
      gains: gains.subarray(0, made[tree]),
    }));
  };
}

/** Bins `x` once, and lets `use` grow any number of trees on it. The addon grows one call's trees side by side. */
export function withBins<Result>(
  backend: Backend,
  x: Matrix<Float64Array>,
  binning: Binning,
  use: (grow: Grow, binsOf: BinsOf) => Result,
): Result {
  const bytes = Math.ceil(x.columns / GROUP) * GROUP * x.rows;
  const addon = backend.addon as TreesAddon | undefined;
  if (addon !== undefined) {
    const bins = allocate(Uint8Array, bytes, 'the binned rows');
    addon.adviseHugePages(bins);
    addon.binRows(backend, x.columns, x.data, binning.edges, binning.categorical, bins);
    return use(nativeGrower(backend, bins, binning.categorical), (column) => columnIn(bins, x.rows, column));
  }
  return inWasm((wasm) => {
    const { exports } = wasm;
    const [edges, categorical, bins] = [wasm.put(binning.edges), wasm.put(binning.categorical), wasm.reserve(bytes)];
    const chunkRows = Math.ceil(CHUNK_CELLS / x.columns);
    const chunk = wasm.reserve(chunkRows * x.columns * 8);
    for (let first = 0; first < x.rows; first += chunkRows) {
      const size = Math.min(chunkRows, x.rows - first);
      wasm.write(chunk, x.data.subarray(first * x.columns, (first + size) * x.columns));
      exports.binRows(chunk, size, x.columns, edges, categorical, x.rows, bins + first * GROUP);
    }
    const growOne = (growth: Growth, { key, rows, gradients, hessians, codes }: TreeJob): Grown => {
      const marked = exports.mark();
      const size = gradients.length;
      const most = mostSplits(growth, size);
      const inputs = [rows, gradients, hessians, codes].map((array) => (array === undefined ? 0 : wasm.put(array)));
      const outputs = [size * 4, most * SPLIT_WORDS * 4, most * 8].map((room) => wasm.reserve(room));
      const shared = [...growthArguments(growth), bins, categorical, x.rows, x.columns];
      const grown = roomFor(size, exports.growTree(...shared, key, size, most, ...inputs, ...outputs));
      for (const [at, array] of [grown.leaves, grown.splits, grown.gains].entries()) wasm.read(outputs[at], array);
      exports.release(marked);
      return grown;
    };
    return use(
      (growth, jobs) => jobs.map((job) => growOne(growth, job)),
      (column) => columnIn(wasm.view(Uint8Array, bins, bytes), x.rows, column),
    );
  });
}
