// The twin of native/kernels/tree.cc.

import { mark, release, reserve, Span } from '../memory';
import { divideUp, Indices, Search } from './problem';
import { widenBox } from './search_loops';
import { selectAt } from './selection';

export const LEAF_ROWS = 16;

/** Nodes are in preorder, so a node's left child is the next one. */
@unmanaged
export class Node {
  /** Its range of `Tree.order`. */
  begin: i32;
  end: i32;
  /** 0 in a leaf. */
  right: i32;
  /** Rows on the left are at most `split` in this column, and rows on the right at least. */
  column: i32;
  split: f64;
}

/** A balanced k-d ordering of the rows, with a tight box around each node. The rows themselves do not move. */
export class Tree {
  static order: Indices = changetype<Indices>(0);
  static nodeCount: i32 = 0;
  static nodes: usize = 0;
  static boxes: Span<f64> = changetype<Span<f64>>(0);

  @inline static node(index: i32): Node {
    return changetype<Node>(Tree.nodes + <usize>index * offsetof<Node>());
  }

  @inline static low(index: i32): Span<f64> {
    return Tree.boxes.from(2 * index * Search.columns);
  }

  @inline static high(index: i32): Span<f64> {
    return Tree.low(index).from(Search.columns);
  }
}

/** The column that adds most to the distances between a sample of the node's rows. */
function widestColumn(begin: i32, end: i32, spreads: Span<f64>): i32 {
  const columns = Search.columns;
  const numeric = Search.numeric;
  const half = (end - begin) / 2;
  const pairs = min(half, max(columns > 64 ? 4 : 16, min(half / 4, 64)));
  spreads.fill(columns, 0);
  for (let pair = 0; pair < pairs; pair++) {
    const at = begin + pair * (half / pairs);
    const a = Search.row(Tree.order.items[at]);
    const b = Search.row(Tree.order.items[at + half]);
    for (let column = 0; column < numeric; column++) {
      const difference = a[column] - b[column];
      spreads[column] += difference * difference;
    }
    for (let column = numeric; column < columns; column++) {
      spreads[column] += f64(a[column] !== b[column]) * Search.mismatch;
    }
  }
  let widest = 0;
  for (let column = 1; column < columns; column++) {
    if (spreads[column] > spreads[widest]) widest = column;
  }
  return widest;
}

/** Every leaf but the last is full. */
function build(index: i32, begin: i32, end: i32, leafRows: i32, keys: Span<f64>, spreads: Span<f64>): void {
  const columns = Search.columns;
  const rows = Tree.order.items;
  const node = Tree.node(index);
  const low = Tree.low(index);
  const high = Tree.high(index);
  node.begin = begin;
  node.end = end;
  node.right = 0;
  low.fill(columns, Infinity);
  high.fill(columns, -Infinity);
  const leftLeaves = divideUp(end - begin, leafRows) / 2;
  if (leftLeaves === 0) {
    for (let at = begin; at < end; at++) widenBox(columns, Search.row(rows[at]), low, high);
    return;
  }

  const middle = begin + leftLeaves * leafRows;
  node.column = widestColumn(begin, end, spreads);
  const cells = Search.rows.from(node.column);
  for (let at = begin; at < end; at++) keys[at] = cells[rows[at] * columns];
  selectAt(keys, Tree.order.items, begin, end, middle);
  node.split = keys[middle];
  node.right = index + 2 * leftLeaves;
  build(index + 1, begin, middle, leafRows, keys, spreads);
  build(node.right, middle, end, leafRows, keys, spreads);
  widenBox(columns, Tree.low(index + 1), low, high);
  widenBox(columns, Tree.high(index + 1), low, high);
  widenBox(columns, Tree.low(node.right), low, high);
  widenBox(columns, Tree.high(node.right), low, high);
}

export function buildTree(rows: Indices, leafRows: i32): void {
  Tree.order = rows;
  Tree.nodeCount = 2 * divideUp(rows.count, leafRows) - 1;
  Tree.nodes = reserve(<f64>Tree.nodeCount * <f64>offsetof<Node>());
  Tree.boxes = Span.of<f64>(2.0 * Tree.nodeCount * Search.columns);
  const marked = mark();
  build(0, 0, rows.count, leafRows, Span.of<f64>(rows.count), Span.of<f64>(Search.columns));
  release(marked);
}

/** Some of the queries, sorted by the leaf that each falls in. */
export function orderQueries(queries: Indices): Indices {
  const count = queries.count;
  const sorted = queries.copy();
  const marked = mark();
  const homes = Span.of<i32>(count);
  const next = Span.of<i32>(Tree.nodeCount + 1);
  next.fill(Tree.nodeCount + 1, 0);
  for (let at = 0; at < count; at++) {
    const cells = Search.query(queries.items[at]);
    let index = 0;
    for (let node = Tree.node(0); node.right !== 0; node = Tree.node(index)) {
      index = select(index + 1, node.right, cells[node.column] < node.split);
    }
    homes[at] = index;
    next[index + 1] += 1;
  }
  for (let index = 1; index <= Tree.nodeCount; index++) next[index] += next[index - 1];
  for (let at = 0; at < count; at++) {
    sorted.items[next[homes[at]]] = queries.items[at];
    next[homes[at]] += 1;
  }
  release(marked);
  return sorted;
}
