import type { Matrix } from '../data/matrix.js';
import type { Addon, Machine } from './addon.js';
import type { Backend } from './backend.js';

/** The low bits of a node's test. Its column is in the bits above them. */
export const MISSING_RIGHT = 1;
export const CATEGORICAL = 2;

/** Trees, packed for descending. A node's two children lie side by side, after it. */
export interface Forest {
  /** The number of sums for each row. */
  readonly outputs: number;
  /** The number of values in a leaf. With fewer than `outputs`, the trees take turns among the sums. */
  readonly width: number;
  readonly roots: Int32Array;
  /** For each node, its test and its left child; for a leaf, 0 and the complement of its place in `values`. */
  readonly links: Int32Array;
  /** A greater cell goes right. For a categorical test, this is its place in `sets`. */
  readonly cuts: Float64Array;
  /**
   * The categories that go the other way than a missing cell. Each set is its length and then its members, ascending;
   * or minus a number of words, and then that many with a bit for each category.
   */
  readonly sets: Int32Array;
  readonly values: Float64Array;
}

interface DescendAddon extends Addon {
  addLeaves(machine: Machine, ...cellsForestAndSums: unknown[]): void;
  addLeavesByRow(...cellsForestAndSums: unknown[]): void;
}

/** With fewer nodes than this, a few rows are done before a call to the addon would pay. */
const FEW_NODES = 2000;

/** Reused, because the engine must move a small new array off its heap before the addon can see it. */
let fewSums: Float64Array | undefined;

/** Rows go through a tree this many at a time, while it is in the cache. */
const BLOCK_ROWS = 256;

/** 1 if `cell` is in the set at `start`, and otherwise 0. */
function isListed(sets: Int32Array, start: number, cell: number): number {
  if (sets[start] < 0) return cell < -32 * sets[start] ? (sets[start + 1 + (cell >> 5)] >> cell) & 1 : 0;
  let first = start + 1;
  for (let length = sets[start]; length > 1; length -= length >> 1) {
    first += -Number(sets[first + (length >> 1)] <= cell) & (length >> 1);
  }
  return +(sets[start] > 0 && sets[first] === cell);
}

function addBlock(
  forest: Forest,
  { data, columns }: Matrix<Float64Array>,
  begin: number,
  end: number,
  sums: Float64Array,
): void {
  const { outputs, width, roots, links, cuts, sets, values } = forest;
  for (let tree = 0, output = 0; tree < roots.length; tree++) {
    for (let row = begin; row < end; row++) {
      const start = row * columns;
      const to = row * outputs + output;
      let node = roots[tree];
      let child = links[(node << 1) | 1];
      while (child >= 0) {
        const test = links[node << 1];
        const cell = data[start + (test >> 2)];
        if (test & CATEGORICAL) node = (child + (isListed(sets, cuts[node] | 0, cell) ^ (test & MISSING_RIGHT))) | 0;
        else if (cell <= cuts[node]) node = child;
        else node = (child + (Number.isNaN(cell) ? test & MISSING_RIGHT : 1)) | 0;
        child = links[(node << 1) | 1];
      }
      sums[to] += values[~child];
      for (let at = 1; at < width; at++) sums[to + at] += values[~child + at];
    }
    output = output + width === outputs ? 0 : output + width;
  }
}

/**
 * Adds the values of the leaves that each row reaches to its sums, tree after tree. For many rows the addon checks
 * every node first, and for a few only those on their way. The WASM backend stays in JavaScript, since it would have to
 * copy the trees in.
 */
export function addLeaves(backend: Backend, forest: Forest, x: Matrix<Float64Array>, sums: Float64Array): void {
  const { outputs, width, roots, links, cuts, sets, values } = forest;
  const addon = backend.addon as DescendAddon | undefined;
  if (addon !== undefined && x.rows >= 8 && x.rows * roots.length > 500 + cuts.length / 8) {
    addon.addLeaves(backend, x.columns, x.data, width, outputs, roots, links, cuts, sets, values, sums);
    return;
  }
  if (addon !== undefined && cuts.length >= FEW_NODES) {
    if (fewSums?.length !== sums.length) fewSums = new Float64Array(sums.length);
    fewSums.set(sums);
    addon.addLeavesByRow(x.columns, x.data, width, outputs, roots, links, cuts, sets, values, fewSums);
    sums.set(fewSums);
    return;
  }
  for (let begin = 0; begin < x.rows; begin += BLOCK_ROWS) {
    addBlock(forest, x, begin, Math.min(x.rows, begin + BLOCK_ROWS), sums);
  }
}
