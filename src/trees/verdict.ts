/** A classification tree as one of AdaBoost's voters: which class each leaf votes for, and which rows it gets wrong. */
import { addLeaves } from '../backend/descend.js';
import type { Run } from '../backend/run.js';
import { BINS, GROUP, type Grown } from '../backend/trees.js';
import { sumOf } from '../data/scores.js';
import type { Ground } from './binning.js';
import type { ClassTree } from './class-trees.js';
import { packTrees } from './pack.js';
import { leafNodes, type Tree } from './tree.js';

/** Keeps a row that is always right from vanishing, which would leave a leaf without any weight. */
const LEAST_WEIGHT = 1e-200;

/** The likeliest class of each leaf, the lowest among equals, and the share of the leaf's weight that is not its own. */
interface Elected {
  readonly votes: Float64Array;
  readonly missed: Float64Array;
}

export function electClasses({ leaves, sparse }: Tree): Elected {
  if (sparse === undefined) {
    const votes = leaves.map((share) => Number(share > 0.5));
    return { votes, missed: votes.map((vote, leaf) => Math.abs(vote - leaves[leaf])) };
  }
  const { ends, slots } = sparse;
  const [votes, missed] = [new Float64Array(ends.length), new Float64Array(ends.length)];
  for (let leaf = 0, at = 0; leaf < ends.length; leaf++) {
    let best = at;
    for (; at < ends[leaf]; at++) if (leaves[at] > leaves[best]) best = at;
    votes[leaf] = slots[best];
    missed[leaf] = 1 - leaves[best];
  }
  return { votes, missed };
}

/** How a tree does on all the rows. */
interface Verdict {
  /** The weight of the rows that it gets wrong, and of them all. */
  readonly wrong: number;
  readonly total: number;
  /** Multiplies each weight by the first factor where the tree is right, and by the second where it is wrong. */
  rescale(factors: Float64Array): void;
}

/** 1 where two class codes differ. A comparison would be a branch that no processor foresees. */
function differ(a: number, b: number): number {
  return (0 - (a ^ b)) >>> 31;
}

function rescaleByLeaves(
  votes: Int32Array,
  leaves: Int32Array,
  codes: Int32Array,
  weights: Float64Array,
  factors: Float64Array,
): void {
  for (let row = 0; row < codes.length; row++) {
    weights[row] = weights[row] * factors[differ(votes[leaves[row]], codes[row])] + LEAST_WEIGHT;
  }
}

/** A tree that was grown on all the rows has them summed in its leaves already. */
export function judgeByLeaves(
  { totals, grown }: ClassTree,
  elected: Elected,
  codes: Int32Array,
  weights: Float64Array,
): Verdict {
  const votes = new Int32Array(totals.length);
  let wrong = 0;
  for (const [leaf, node] of leafNodes(grown).entries()) {
    votes[node] = elected.votes[leaf];
    wrong += totals[node] * elected.missed[leaf];
  }
  return {
    wrong,
    total: sumOf(totals),
    rescale: (factors) => rescaleByLeaves(votes, grown.leaves, codes, weights, factors),
  };
}

/** Sets `misses` to 1 for the rows that a tree gets wrong. A stump reads one column of bins, and not the rows' cells. */
export function markMisses(
  tree: Tree,
  { splits }: Grown,
  { x, binsOf }: Ground,
  codes: Int32Array,
  misses: Uint8Array,
  run: Run,
): void {
  if (tree.cuts.length === 1) {
    const byBin = new Int32Array(BINS);
    for (let bin = 0; bin < BINS; bin++) byBin[bin] = tree.leaves[(splits[2 + (bin >> 5)] >> bin) & 1];
    const bins = binsOf(tree.columns[0]);
    for (let row = 0; row < codes.length; row++) misses[row] = differ(byBin[bins[row * GROUP]], codes[row]);
    return;
  }
  const guesses = new Float64Array(codes.length);
  addLeaves(run.backend, packTrees([tree], 1, 1), x, guesses);
  for (let row = 0; row < codes.length; row++) misses[row] = differ(guesses[row], codes[row]);
}

function rescaleByMisses(misses: Uint8Array, weights: Float64Array, factors: Float64Array): void {
  for (let row = 0; row < misses.length; row++) weights[row] = weights[row] * factors[misses[row]] + LEAST_WEIGHT;
}

export function judgeByMisses(misses: Uint8Array, weights: Float64Array): Verdict {
  let wrong = 0;
  let total = 0;
  for (let row = 0; row < misses.length; row++) {
    wrong += weights[row] * misses[row];
    total += weights[row];
  }
  return { wrong, total, rescale: (factors) => rescaleByMisses(misses, weights, factors) };
}
