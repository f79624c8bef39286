/** From trees to the layout that the kernels read, and from that to the lists of a model file. */
import { CATEGORICAL, type Forest, MISSING_RIGHT, packSet, unpackSet } from '../backend/forest.js';
import { allocate } from '../core/allocate.js';
import { count, fail } from '../core/errors.js';
import type { Tree } from './tree.js';

/** A file lists every class's share in every leaf, in two characters at least, and V8's longest string has 2²⁹. */
const MOST_SAVED_VALUES = 2 ** 28;

function withoutZeros(tree: Tree, width: number): Tree {
  if (width === 1 || tree.sparse !== undefined) return tree;
  const dense = tree.leaves;
  let size = 0;
  for (let at = 0; at < dense.length; at++) size += +(dense[at] !== 0);
  const [leaves, slots, ends] = [new Float64Array(size), new Int32Array(size), new Int32Array(dense.length / width)];
  for (let leaf = 0, kept = 0; leaf < ends.length; leaf++) {
    for (let slot = 0; slot < width; slot++) {
      if (dense[leaf * width + slot] === 0) continue;
      slots[kept] = slot;
      leaves[kept++] = dense[leaf * width + slot];
    }
    ends[leaf] = kept;
  }
  return { ...tree, leaves, sparse: { ends, slots } };
}

export function packTrees(given: readonly Tree[], outputs: number, width: number): Forest {
  const trees = given.map((tree) => withoutZeros(tree, width));
  const nodes = trees.reduce((sum, { cuts }) => sum + 2 * cuts.length + 1, 0);
  const size = trees.reduce((sum, { leaves }) => sum + leaves.length, 0);
  const roots = new Int32Array(trees.length);
  const links = allocate(Int32Array, 2 * nodes, 'the trees');
  const cuts = allocate(Float64Array, nodes, 'the trees');
  const values = allocate(Float64Array, size, 'the trees');
  const slots = allocate(Int32Array, width === 1 ? 0 : size, 'the trees');
  const sets: number[] = [];
  for (let index = 0, root = 0, place = 0; index < trees.length; index++) {
    const tree = trees[index];
    const { sparse } = tree;
    roots[index] = root;
    values.set(tree.leaves, place);
    if (sparse !== undefined) slots.set(sparse.slots, place);
    for (let split = 0; split < tree.cuts.length; split++) {
      const node = root + tree.nodes[split];
      const cut = tree.cuts[split];
      const listed = typeof cut !== 'number';
      links[2 * node] = (tree.columns[split] << 2) | (listed ? CATEGORICAL : 0) | (tree.missing[split] * MISSING_RIGHT);
      links[2 * node + 1] = root + 2 * split + 1;
      cuts[node] = listed ? sets.length : cut;
      if (listed) packSet(cut, sets);
    }
    for (let leaf = 0, first = place, end = root + 2 * tree.cuts.length + 1; root < end; root++) {
      if (links[2 * root + 1] !== 0) continue;
      links[2 * root] = sparse === undefined ? 1 : first + sparse.ends[leaf++] - place;
      links[2 * root + 1] = ~place;
      place += links[2 * root];
    }
  }
  return { outputs, width, roots, links, cuts, sets: new Int32Array(sets), values, slots };
}

function unpackTree({ width, links, cuts, sets, values, slots }: Forest, root: number, end: number): object {
  const splits = (end - root) >> 1;
  const zeros = (length: number) => new Array(length).fill(0);
  const tree = {
    nodes: zeros(splits),
    columns: zeros(splits),
    cuts: zeros(splits),
    missing: zeros(splits),
    leaves: zeros((splits + 1) * width),
  };
  for (let node = root, start = 0; node < end; node++) {
    const test = links[2 * node];
    const child = links[2 * node + 1];
    if (child < 0) {
      for (let at = ~child; at < ~child + test; at++) tree.leaves[start + (width === 1 ? 0 : slots[at])] = values[at];
      start += width;
      continue;
    }
    const split = (child - root) >> 1;
    tree.nodes[split] = node - root;
    tree.columns[split] = test >> 2;
    tree.cuts[split] = test & CATEGORICAL ? unpackSet(sets, cuts[node]) : cuts[node];
    tree.missing[split] = test & MISSING_RIGHT;
  }
  return tree;
}

/** Each tree as the plain lists of a `Tree`, zeros included. */
export function unpackTrees(forest: Forest): object[] {
  const { roots, cuts, width } = forest;
  const leaves = (cuts.length + roots.length) / 2;
  if (leaves * width > MOST_SAVED_VALUES) {
    const size = `${count(leaves, 'leaf', 'leaves')} of ${count(width, 'value')} each`;
    fail('TOO_LARGE', `the trees have ${size}, which no JSON text can hold. Use fewer trees, or set maxLeaves.`);
  }
  return Array.from(roots, (root, tree) => unpackTree(forest, root, roots[tree + 1] ?? cuts.length));
}
