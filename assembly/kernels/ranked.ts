// See src/backend/ranked.ts. A plane holds each rank less 128, since vectors compare signed bytes in one instruction.

import { mark, release, Span } from '../memory';
import { Search } from './bins';

const SWEPT_NODES = 256;

class Planes {
  @inline static put(to: Span<i8>, stride: i32, categorical: bool, marks: Span<f64>, rank: i32, cell: f64): void {
    const known = cell === (categorical ? marks[rank] : cell);
    to[0] = <i8>select<i32>(rank - 128, categorical ? 127 : -128, known);
    to[stride] = <i8>select<i32>(rank - 128, 127, known);
  }
}

/** Reads and writes whole fours of rows, since each search is a chain of dependent loads. */
export function rankRows(
  cells: Span<f64>,
  count: i32,
  columns: i32,
  scales: Span<i32>,
  scaleCount: i32,
  allMarks: Span<f64>,
  planes: Span<i8>,
  stride: i32,
): void {
  for (let scale = 0; scale < scaleCount; scale++) {
    const own = cells.from(scales[4 * scale]);
    const categorical = scales[4 * scale + 1] !== 0;
    const marks = allMarks.from(scales[4 * scale + 2]);
    const half = scales[4 * scale + 3] >> 1;
    const plane = planes.from(2 * scale * stride);
    for (let row = 0; row < count; row += 4) {
      const a = own[row * columns];
      const b = own[(row + 1) * columns];
      const c = own[(row + 2) * columns];
      const d = own[(row + 3) * columns];
      let rankA = 0;
      let rankB = 0;
      let rankC = 0;
      let rankD = 0;
      for (let step = half; step > 0; step >>= 1) {
        rankA = Search.step(marks, rankA, step, a);
        rankB = Search.step(marks, rankB, step, b);
        rankC = Search.step(marks, rankC, step, c);
        rankD = Search.step(marks, rankD, step, d);
      }
      Planes.put(plane.from(row), stride, categorical, marks, rankA, a);
      Planes.put(plane.from(row + 1), stride, categorical, marks, rankB, b);
      Planes.put(plane.from(row + 2), stride, categorical, marks, rankC, c);
      Planes.put(plane.from(row + 3), stride, categorical, marks, rankD, d);
    }
  }
}

class Lanes {
  @inline static pass(reached: v128, ranks: v128, cut: v128, node: v128, toLeft: v128): v128 {
    return i8x16.add(reached, v128.and(i8x16.eq(reached, node), i8x16.sub(toLeft, i8x16.gt_s(ranks, cut))));
  }
}

/** Moves the rows that are at `node` to `left`, or to the node after it if their rank is above `cut`. */
function passSplit(ranks: usize, cut: i32, node: i32, left: i32, reached: usize, rows: i32): void {
  const cuts = i8x16.splat(<i8>(cut - 128));
  const here = i8x16.splat(<i8>node);
  const toLeft = i8x16.splat(<i8>(left - node));
  for (let at = reached, end = reached + rows; at < end; at += 64, ranks += 64) {
    v128.store(at, Lanes.pass(v128.load(at), v128.load(ranks), cuts, here, toLeft));
    v128.store(at, Lanes.pass(v128.load(at, 16), v128.load(ranks, 16), cuts, here, toLeft), 16);
    v128.store(at, Lanes.pass(v128.load(at, 32), v128.load(ranks, 32), cuts, here, toLeft), 32);
    v128.store(at, Lanes.pass(v128.load(at, 48), v128.load(ranks, 48), cuts, here, toLeft), 48);
  }
}

/** Copies the rows that go left to the front of `to`, and the others to its back. Returns how many went left. */
function divideByCut(ranks: Span<i8>, cut: i32, from: Span<u16>, to: Span<u16>, size: i32): i32 {
  let left = to.address(0);
  let right = to.address(size - 1);
  for (let at = from.address(0), end = from.address(size); at < end; at += 2) {
    const row = <i32>load<u16>(at);
    const back = ((cut - <i32>ranks[row]) >> 31) & 2;
    store<u16>(left, row);
    store<u16>(right, row);
    left += 2 - back;
    right -= back;
  }
  return <i32>((left - to.address(0)) >> 1);
}

function divideBySet(ranks: Span<i8>, sides: Span<i32>, from: Span<u16>, to: Span<u16>, size: i32): i32 {
  let left = 0;
  let right = size - 1;
  for (let at = 0; at < size; at++) {
    const row = from[at];
    const rank = <i32>ranks[row] + 128;
    const back = (sides[rank >> 5] >> rank) & 1;
    to[left] = row;
    to[right] = row;
    left += 1 - back;
    right -= back;
  }
  return left;
}

@unmanaged
class Block {
  rows: i32;
  stride: i32;
  width: i32;
  outputs: i32;
  links: Span<i32>;
  values: Span<f64>;
  slots: Span<i32>;
  tests: Span<i32>;
  sides: Span<i32>;
  planes: Span<i8>;
  reached: Span<u8>;
  leaves: Span<f64>;
  /** Two lists of the rows. Each level of a tree copies them from one to the other. */
  lists: Span<u16>;
  /** For each node that waits: the node, where its rows start in `lists`, and their number. */
  waiting: Span<i32>;

  isSweepable(root: i32, end: i32): bool {
    if (end - root > SWEPT_NODES) return false;
    for (let node = root; node < end; node++) if (this.tests[2 * node + 1] < 0) return false;
    return true;
  }

  @inline private ranksFor(node: i32): Span<i8> {
    return this.planes.from(this.tests[2 * node] * this.stride);
  }

  @inline private addLeaf(node: i32, sums: Span<f64>): void {
    const first = ~this.links[2 * node + 1];
    for (let at = first, end = first + this.links[2 * node]; at < end; at++) sums[this.slots[at]] += this.values[at];
  }

  sweep(root: i32, end: i32, sums: Span<f64>): void {
    const rows = this.rows;
    const outputs = this.outputs;
    const reached = this.reached;
    const leaves = this.leaves;
    memory.fill(reached.address(0), 0, rows);
    for (let node = root; node < end; node++) {
      const child = this.links[2 * node + 1];
      const cut = this.tests[2 * node + 1];
      if (child >= 0)
        passSplit(this.ranksFor(node).address(0), cut, node - root, child - root, reached.address(0), rows);
      else if (this.width === 1) leaves[node - root] = this.values[~child];
    }
    if (this.width > 1) {
      for (let row = 0; row < rows; row++) this.addLeaf(root + reached[row], sums.from(row * outputs));
      return;
    }
    let row = 0;
    for (const pairs = outputs === 1 ? rows - 1 : 0; row < pairs; row += 2) {
      const first = v128.load64_zero(leaves.address(reached[row]));
      const both = v128.load64_lane(leaves.address(reached[row + 1]), first, 1);
      v128.store(sums.address(row), f64x2.add(v128.load(sums.address(row)), both));
    }
    for (; row < rows; row++) sums[row * outputs] += leaves[reached[row]];
  }

  divide(root: i32, sums: Span<f64>): void {
    const outputs = this.outputs;
    const stride = this.stride;
    const lists = this.lists;
    let waiting = this.waiting;
    let node = root;
    let start = 0;
    let size = this.rows;
    for (let row = 0; row < size; row++) lists[row] = <u16>row;
    while (true) {
      const child = this.links[2 * node + 1];
      const from = lists.from(start);
      if (child >= 0) {
        const cut = this.tests[2 * node + 1];
        start += start < stride ? stride : -stride;
        const left =
          cut >= 0
            ? divideByCut(this.ranksFor(node), cut - 128, from, lists.from(start), size)
            : divideBySet(this.ranksFor(node), this.sides.from(~cut), from, lists.from(start), size);
        waiting[0] = child + 1;
        waiting[1] = start + left;
        waiting[2] = size - left;
        waiting = waiting.from(3 * (<i32>(left > 0) & <i32>(left < size)));
        node = child + <i32>(left === 0);
        size = select<i32>(left, size, left > 0);
        continue;
      }
      if (this.width > 1) for (let at = 0; at < size; at++) this.addLeaf(node, sums.from(<i32>from[at] * outputs));
      else for (let at = 0, value = this.values[~child]; at < size; at++) sums[<i32>from[at] * outputs] += value;
      if (waiting === this.waiting) return;
      waiting = waiting.from(-3);
      node = waiting[0];
      start = waiting[1];
      size = waiting[2];
    }
  }
}

/** `stride` is a multiple of 64, and at least `rows`. */
export function addRankedBlock(
  rows: i32,
  stride: i32,
  width: i32,
  outputs: i32,
  trees: i32,
  nodes: i32,
  roots: Span<i32>,
  links: Span<i32>,
  values: Span<f64>,
  slots: Span<i32>,
  tests: Span<i32>,
  sides: Span<i32>,
  planes: Span<i8>,
  sums: Span<f64>,
): void {
  const marked = mark();
  const block = changetype<Block>(Span.of<u8>(offsetof<Block>()));
  block.rows = rows;
  block.stride = stride;
  block.width = width;
  block.outputs = outputs;
  block.links = links;
  block.values = values;
  block.slots = slots;
  block.tests = tests;
  block.sides = sides;
  block.planes = planes;
  block.reached = Span.of<u8>(stride);
  block.leaves = Span.of<f64>(SWEPT_NODES);
  block.lists = Span.of<u16>(2 * stride);
  block.waiting = Span.of<i32>(3 * stride);
  for (let tree = 0; tree < trees; tree++) {
    const end = tree + 1 < trees ? roots[tree + 1] : nodes;
    const own = sums.from((tree % (outputs / width)) * width);
    if (block.isSweepable(roots[tree], end)) block.sweep(roots[tree], end, own);
    else block.divide(roots[tree], own);
  }
  release(marked);
}
