import type { Matrix } from '../data/matrix.js';
import type { Addon, Machine } from './addon.js';
import type { Backend } from './backend.js';
import { CATEGORICAL, type Forest, isListed, MISSING_RIGHT } from './forest.js';
import { addRankedLeaves } from './ranked.js';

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

function addBlock(
  forest: Forest,
  { data, columns }: Matrix<Float64Array>,
  begin: number,
  end: number,
  sums: Float64Array,
): void {
  const { outputs, width, roots, links, cuts, sets, values, slots } = forest;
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
      if (width === 1) sums[to] += values[~child];
      else for (let at = ~child, last = at + links[node << 1]; at < last; at++) sums[to + slots[at]] += values[at];
    }
    output = output + width === outputs ? 0 : output + width;
  }
}

/** Ranking costs a visit to each node once, and a search in each tested column for every row. */
function isWorthRanking({ roots, cuts }: Forest, { rows, columns }: Matrix): boolean {
  if (rows < 64 || rows * roots.length < cuts.length) return false;
  const steps = roots.length * Math.log2(cuts.length / roots.length);
  return steps >= Math.min(columns, cuts.length / 2);
}

/**
 * Adds the values of the leaves that each row reaches to its sums, tree after tree. For many rows the addon checks
 * every node first, and for a few only those on their way. Unless it ranks the cells, the WASM backend stays in
 * JavaScript, since it would have to copy the trees in.
 */
export function addLeaves(backend: Backend, forest: Forest, x: Matrix<Float64Array>, sums: Float64Array): void {
  if (isWorthRanking(forest, x) && addRankedLeaves(backend, forest, x, sums)) return;
  const { outputs, width, roots, links, cuts, sets, values, slots } = forest;
  const addon = backend.addon as DescendAddon | undefined;
  if (addon !== undefined && x.rows >= 8 && x.rows * roots.length > 500 + cuts.length / 8) {
    addon.addLeaves(backend, x.columns, x.data, width, outputs, roots, links, cuts, sets, values, slots, sums);
    return;
  }
  if (addon !== undefined && cuts.length >= FEW_NODES) {
    if (fewSums?.length !== sums.length) fewSums = new Float64Array(sums.length);
    fewSums.set(sums);
    addon.addLeavesByRow(x.columns, x.data, width, outputs, roots, links, cuts, sets, values, slots, fewSums);
    sums.set(fewSums);
    return;
  }
  for (let begin = 0; begin < x.rows; begin += BLOCK_ROWS) {
    addBlock(forest, x, begin, Math.min(x.rows, begin + BLOCK_ROWS), sums);
  }
}
