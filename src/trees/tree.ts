import { CATEGORICAL, type Forest, MISSING_RIGHT } from '../backend/descend.js';
import { BINS, type Binning, type Grown, MISSING_BIN, SPLIT_WORDS } from '../backend/trees.js';
import { allocate } from '../core/allocate.js';

/** A tree as its splits, in the order they were made. The root is node 0, and split s makes 2s + 1 and 2s + 2. */
export interface Tree {
  /** The node that each split divides. */
  readonly nodes: ArrayLike<number>;
  readonly columns: ArrayLike<number>;
  /** A number, above which a cell goes right; or the ascending categories that go the other way than a missing cell. */
  readonly cuts: readonly (number | readonly number[])[];
  /** 1 where a missing cell goes right, and 0 where it goes left. */
  readonly missing: ArrayLike<number>;
  /** The values of each node that was never split, in the order of the nodes. */
  readonly leaves: Float64Array;
  /** How much each split lowered the loss. A loaded tree has none. */
  readonly gains?: Float64Array;
}

export function countNodes({ gains }: Grown): number {
  return 2 * gains.length + 1;
}

/** Turns bins back into cells. `values` has the same number of entries for every node, though only leaves' are read. */
export function treeOf(grown: Grown, { edges, categorical }: Binning, values: Float64Array): Tree {
  const { splits, gains } = grown;
  const [nodes, columns] = [new Int32Array(gains.length), new Int32Array(gains.length)];
  const missing = new Uint8Array(gains.length);
  const cuts: Tree['cuts'][number][] = [];
  const isSplit = new Uint8Array(countNodes(grown));
  for (let split = 0; split < gains.length; split++) {
    const bits = split * SPLIT_WORDS + 2;
    const column = splits[bits - 1];
    nodes[split] = splits[bits - 2];
    columns[split] = column;
    missing[split] = splits[bits + (MISSING_BIN >> 5)] >>> 31;
    isSplit[nodes[split]] = 1;
    if (categorical[column]) {
      const listed: number[] = [];
      for (let bin = 0; edges[column * BINS + bin] < Infinity; bin++) {
        if (((splits[bits + (bin >> 5)] >> bin) & 1) !== missing[split]) listed.push(edges[column * BINS + bin]);
      }
      cuts.push(listed);
    } else {
      let word = 0;
      while (word < MISSING_BIN >> 5 && splits[bits + word] === 0) word++;
      const lowest = splits[bits + word] & -splits[bits + word];
      const firstRight = lowest === 0 ? MISSING_BIN : 32 * word + 31 - Math.clz32(lowest);
      // A split of missing cells from all others has no finite edge, and JSON has no infinity.
      cuts.push(Math.min(edges[column * BINS + firstRight - 1], Number.MAX_VALUE));
    }
  }
  const width = values.length / isSplit.length;
  const leaves = new Float64Array((gains.length + 1) * width);
  for (let node = 0, at = 0; node < isSplit.length; node++) {
    if (!isSplit[node]) for (let offset = 0; offset < width; offset++) leaves[at++] = values[node * width + offset];
  }
  return { nodes, columns, cuts, missing, leaves, gains: gains.slice() };
}

/** Bits are faster to test than a list, but would grow with the number of a column's categories. */
const MOST_WORDS = 16;

function packSet(codes: readonly number[], sets: number[]): void {
  const words = ((codes.at(-1) ?? 0) >> 5) + 1;
  const first = sets.push(words > MOST_WORDS ? codes.length : -words);
  if (words > MOST_WORDS) {
    for (const code of codes) sets.push(code);
  } else {
    sets.push(...new Array(words).fill(0));
    for (const code of codes) sets[first + (code >> 5)] |= 1 << code;
  }
}

export function packTrees(trees: readonly Tree[], outputs: number, width: number): Forest {
  const splits = trees.reduce((sum, { cuts }) => sum + cuts.length, 0);
  const roots = new Int32Array(trees.length);
  const links = allocate(Int32Array, 2 * (2 * splits + trees.length), 'the trees');
  const cuts = allocate(Float64Array, 2 * splits + trees.length, 'the trees');
  const values = allocate(Float64Array, (splits + trees.length) * width, 'the trees');
  const sets: number[] = [];
  for (let index = 0, root = 0, place = 0; index < trees.length; index++) {
    const tree = trees[index];
    roots[index] = root;
    values.set(tree.leaves, place);
    for (let split = 0; split < tree.cuts.length; split++) {
      const node = root + tree.nodes[split];
      const cut = tree.cuts[split];
      const listed = typeof cut !== 'number';
      links[2 * node] = (tree.columns[split] << 2) | (listed ? CATEGORICAL : 0) | (tree.missing[split] * MISSING_RIGHT);
      links[2 * node + 1] = root + 2 * split + 1;
      cuts[node] = listed ? sets.length : cut;
      if (listed) packSet(cut, sets);
    }
    for (const end = root + 2 * tree.cuts.length + 1; root < end; root++) {
      if (links[2 * root + 1] !== 0) continue;
      links[2 * root + 1] = ~place;
      place += width;
    }
  }
  return { outputs, width, roots, links, cuts, sets: new Int32Array(sets), values };
}
