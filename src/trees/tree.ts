import { BINS, type Binning, type Grown, MISSING_BIN, SPLIT_WORDS } from '../backend/trees.js';
import { pick } from '../data/per-row.js';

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
  /** If `leaves` omits the zeros: where each leaf's values end in it, and the sum that each value goes to. */
  readonly sparse?: { readonly ends: Int32Array; readonly slots: Int32Array };
  /** How much each split lowered the loss. A loaded tree has none. */
  readonly gains?: Float64Array;
}

export function countNodes({ gains }: Grown): number {
  return 2 * gains.length + 1;
}

/** The nodes that were never split, ascending. */
export function leafNodes(grown: Grown): Int32Array {
  const isSplit = new Uint8Array(countNodes(grown));
  for (let at = 0; at < grown.splits.length; at += SPLIT_WORDS) isSplit[grown.splits[at]] = 1;
  const nodes = new Int32Array(grown.gains.length + 1);
  for (let node = 0, at = 0; node < isSplit.length; node++) if (!isSplit[node]) nodes[at++] = node;
  return nodes;
}

/** Turns bins back into cells. */
export function splitsOf(grown: Grown, { edges, categorical }: Binning): Omit<Tree, 'leaves'> {
  const { splits, gains } = grown;
  const [nodes, columns] = [new Int32Array(gains.length), new Int32Array(gains.length)];
  const missing = new Uint8Array(gains.length);
  const cuts: Tree['cuts'][number][] = [];
  for (let split = 0; split < gains.length; split++) {
    const bits = split * SPLIT_WORDS + 2;
    const column = splits[bits - 1];
    nodes[split] = splits[bits - 2];
    columns[split] = column;
    missing[split] = splits[bits + (MISSING_BIN >> 5)] >>> 31;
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
  return { nodes, columns, cuts, missing, gains: gains.slice() };
}

/** `values` has an entry for every node, though only leaves' are read. */
export function treeOf(grown: Grown, binning: Binning, values: Float64Array): Tree {
  return { ...splitsOf(grown, binning), leaves: pick(values, leafNodes(grown)) };
}
