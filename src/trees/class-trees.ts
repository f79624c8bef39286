import type { Binning, Grown, Growth, TreeJob } from '../backend/trees.js';
import type { Random } from '../core/random.js';
import { countOutputs, type Labels, labelsFromCodes, rowsByClass } from '../data/labels.js';
import type { Ground } from './binning.js';
import { countNodes, leafNodes, splitsOf, type Tree, treeOf } from './tree.js';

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

/** Adds up each node's weight, and the second class's part of it. */
function sumLeaves(leaves: Int32Array, job: ClassJob, totals: Float64Array, parts: Float64Array): void {
  const { gradients, hessians } = job;
  for (let at = 0; at < leaves.length; at++) {
    totals[leaves[at]] += hessians[at];
    parts[leaves[at]] += gradients[at];
  }
}

/** The same for one split. In memory, each of so few sums would wait for its last addition. */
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
  /** The weight that ended in each node. */
  readonly totals: Float64Array;
  readonly grown: Grown;
}

function ofTwoClasses(grown: Grown, job: ClassJob, binning: Binning): ClassTree {
  const [totals, shares] = [new Float64Array(countNodes(grown)), new Float64Array(countNodes(grown))];
  (totals.length === 3 ? sumStump : sumLeaves)(grown.leaves, job, totals, shares);
  for (let node = 0; node < totals.length; node++) shares[node] /= totals[node];
  return { tree: treeOf(grown, binning, shares), totals, grown };
}

/** A leaf lists only the classes that it holds, so that a tree takes no more room than its rows. */
function ofManyClasses(grown: Grown, { codes, hessians }: ClassJob, binning: Binning, classes: number): ClassTree {
  const { leaves } = grown;
  const totals = new Float64Array(countNodes(grown));
  const places = new Int32Array(totals.length + 1);
  for (let at = 0; at < leaves.length; at++) {
    totals[leaves[at]] += hessians[at];
    places[leaves[at] + 1]++;
  }
  for (let node = 0; node < totals.length; node++) places[node + 1] += places[node];
  // By leaf and, within it, by class. Each node's place ends up at the end of its rows.
  const order = new Int32Array(leaves.length);
  for (const rows of rowsByClass(labelsFromCodes(new Array(classes), codes))) {
    for (let at = 0; at < rows.length; at++) order[places[leaves[rows[at]]]++] = rows[at];
  }
  const nodes = leafNodes(grown);
  const ends = new Int32Array(nodes.length);
  const slots = new Int32Array(Math.min(leaves.length, nodes.length * classes));
  const shares = new Float64Array(slots.length);
  let size = 0;
  for (let leaf = 0, at = 0; leaf < nodes.length; leaf++) {
    for (const end = places[nodes[leaf]]; at < end; size++) {
      const code = codes[order[at]];
      let part = 0;
      while (at < end && codes[order[at]] === code) part += hessians[order[at++]];
      slots[size] = code;
      shares[size] = part / totals[nodes[leaf]];
    }
    ends[leaf] = size;
  }
  const sparse = { ends, slots: slots.slice(0, size) };
  return { tree: { ...splitsOf(grown, binning), leaves: shares.slice(0, size), sparse }, totals, grown };
}

/** Grows a CART classification tree (Breiman et al. 1984) on each bag. */
export function growClassTrees(ground: Ground, labels: Labels, limits: Limits, bags: readonly Bag[]): ClassTree[] {
  const outputs = countOutputs(labels.classes.length);
  const jobs = bags.map((bag) => jobOf(bag, labels));
  const { maxLeaves, maxDepth, tries, minLeafRows } = limits;
  const growth = { maxLeaves, maxDepth, tries, minLeafRows, outputs, minLeafHessian: 0, l2: 0, smoothing: 0 };
  const finish = outputs === 1 ? ofTwoClasses : ofManyClasses;
  return ground.grow(growth, jobs).map((grown, index) => finish(grown, jobs[index], ground.binning, outputs));
}
