import type { Growth, TreeJob } from '../backend/trees.js';
import type { Random } from '../core/random.js';
import { countOutputs, type Labels } from '../data/labels.js';
import type { Ground } from './binning.js';
import { countNodes, type Tree, treeOf } from './tree.js';

export type Limits = Pick<Growth, 'maxLeaves' | 'maxDepth' | 'tries' | 'minLeafRows'>;

/** What one classification tree learns from. */
export interface Bag {
  /** Distinct rows. By default, all of them. */
  readonly rows?: Int32Array;
  /** One for each of those rows, above 0. */
  readonly weights: Float64Array;
  readonly random: Random;
  /** Room for as many numbers as `weights` has, which spares a series of small trees an allocation each. */
  readonly spare?: Float64Array;
}

type ClassJob = TreeJob & { codes: Int32Array };

/** With a row's weight as its hessian, and as its gradient for its own class, the gain is the fall in Gini impurity. */
function jobOf({ rows, weights, random, spare }: Bag, labels: Labels): ClassJob {
  let { codes } = labels;
  if (rows !== undefined) {
    codes = new Int32Array(rows.length);
    for (let at = 0; at < rows.length; at++) codes[at] = labels.codes[rows[at]];
  }
  let gradients = weights;
  if (labels.classes.length === 2) {
    gradients = spare ?? new Float64Array(codes.length);
    for (let at = 0; at < codes.length; at++) gradients[at] = weights[at] * codes[at];
  }
  return { key: random.bits(), rows, gradients, hessians: weights, codes };
}

/** Adds up each node's weight, and each output's part of it. */
function sumLeaves(leaves: Int32Array, job: ClassJob, totals: Float64Array, parts: Float64Array): void {
  const { gradients, hessians, codes } = job;
  const outputs = parts.length / totals.length;
  for (let at = 0; at < leaves.length; at++) {
    totals[leaves[at]] += hessians[at];
    parts[outputs === 1 ? leaves[at] : leaves[at] * outputs + codes[at]] += gradients[at];
  }
}

/** The same for one split and one output. In memory, each of so few sums would wait for its last addition. */
function sumStump(
  leaves: Int32Array,
  { gradients, hessians }: ClassJob,
  totals: Float64Array,
  parts: Float64Array,
): void {
  let leftTotal = 0;
  let leftPart = 0;
  let rightTotal = 0;
  let rightPart = 0;
  for (let at = 0; at < leaves.length; at++) {
    const right = leaves[at] >> 1;
    const total = hessians[at] * right;
    const part = gradients[at] * right;
    leftTotal += hessians[at] - total;
    leftPart += gradients[at] - part;
    rightTotal += total;
    rightPart += part;
  }
  totals[1] = leftTotal;
  totals[2] = rightTotal;
  parts[1] = leftPart;
  parts[2] = rightPart;
}

export interface ClassTree {
  /** Its leaves hold the classes' shares of the weight. */
  readonly tree: Tree;
  /** The same shares, for every node. */
  readonly shares: Float64Array;
  /** The weight that ended in each node. */
  readonly totals: Float64Array;
  /** The node in which each of the bag's rows ended. */
  readonly leaves: Int32Array;
}

/** Grows a CART classification tree (Breiman et al. 1984) on each bag. */
export function growClassTrees(ground: Ground, labels: Labels, limits: Limits, bags: readonly Bag[]): ClassTree[] {
  const outputs = countOutputs(labels.classes.length);
  const jobs = bags.map((bag) => jobOf(bag, labels));
  const { maxLeaves, maxDepth, tries, minLeafRows } = limits;
  const growth = { maxLeaves, maxDepth, tries, minLeafRows, outputs, minLeafHessian: 0, l2: 0, smoothing: 0 };
  return ground.grow(growth, jobs).map((grown, index) => {
    const { leaves } = grown;
    const totals = new Float64Array(countNodes(grown));
    const shares = new Float64Array(totals.length * outputs);
    (shares.length === 3 && totals.length === 3 ? sumStump : sumLeaves)(leaves, jobs[index], totals, shares);
    for (let node = 0, at = 0; node < totals.length; node++) {
      for (let output = 0; output < outputs; output++) shares[at++] /= totals[node];
    }
    return { tree: treeOf(grown, ground.binning, shares), shares, totals, leaves };
  });
}
