// The twin of native/kernels/walk.cc.

import { Span } from '../memory';
import { Lists } from './lists';
import { Piles } from './piles';
import { Search } from './problem';
import { BATCH, LANES, ROWS_AT_ONCE, reachBox, reachRows } from './search_loops';
import { Node, Tree } from './tree';

export enum Goal {
  /** Leave each list empty, with a limit that k nearby rows are known to meet. */
  Limit,
  /** Leave each list final. */
  Neighbors,
}

const limits = changetype<Span<f64>>(memory.data(BATCH * 8, 16));
const members = changetype<Span<i32>>(memory.data(LANES * 4, 16));
const laneLimits = changetype<Span<f64>>(memory.data(LANES * 8, 16));
const distances = changetype<Span<f64>>(memory.data(ROWS_AT_ONCE * LANES * 8, 16));

/** All the queries, and LANES of them, column by column. */
let batch = changetype<Span<f64>>(0);
let vector = changetype<Span<f64>>(0);
let queries = changetype<Span<i32>>(0);
let goal = Goal.Neighbors;
/** Queries that have not met k rows yet. */
let unfilled = 0;
let spent: f64 = 0;
let budget: f64 = 0;

export function prepareWalks(): void {
  batch = Span.of<f64>(<f64>Search.columns * BATCH);
  batch.fill(Search.columns * BATCH, 0);
  vector = Span.of<f64>(<f64>Search.columns * LANES);
  if (Lists.areLong()) Piles.prepare(min(BATCH, Search.queryCount));
}

/** Returns a rough count of the cycles spent. Past `cycles` it stops, and the lists mean nothing. */
export function walk(batchQueries: Span<i32>, count: i32, wanted: Goal, cycles: f64): f64 {
  queries = batchQueries;
  goal = wanted;
  budget = cycles;
  spent = 0;
  for (let member = 0; member < count; member++) {
    spread(Search.query(queries[member]), batch.from(member), BATCH);
    if (Lists.areLong()) Piles.sizes[member] = 0;
    else Lists.clear(queries[member], Infinity);
    limits[member] = Infinity;
  }
  unfilled = -1 >>> (32 - count);
  visit(0, unfilled);
  if (spent > budget) return spent;
  for (let member = 0; member < count; member++) {
    if (goal === Goal.Limit) Lists.clear(queries[member], Lists.areLong() ? Piles.cut(member) : limits[member]);
    else if (Lists.areLong()) Piles.finish(member, queries[member]);
    else Lists.sort(queries[member]);
  }
  return spent;
}

function spread(cells: Span<f64>, to: Span<f64>, stride: i32): void {
  for (let column = 0, columns = Search.columns; column < columns; column++) to[column * stride] = cells[column];
}

function visit(index: i32, offered: i32): void {
  const filled = offered & ~unfilled;
  let active = offered & unfilled;
  if (filled !== 0 && goal === Goal.Neighbors) {
    active |= reachBox(batch, limits, filled, Tree.low(index), Tree.high(index));
    spent += 40 + 15 * Search.columns;
  }
  if (active === 0 || spent > budget) return;
  const node = Tree.node(index);
  if (node.right === 0) {
    scan(node, active);
    return;
  }

  // The side of one active query goes first, since the others lie near it. A query with no limit yet would accept
  // anything it met there, so it always starts on its own side.
  const cells = batch.from(node.column * BATCH);
  const leftFirst = cells[ctz(active)] < node.split;
  const first = select(index + 1, node.right, leftFirst);
  const second = select(node.right, index + 1, leftFirst);
  let early = 0;
  for (let rest = active & unfilled; rest !== 0; rest &= rest - 1) {
    early |= (i32(cells[ctz(rest)] < node.split) ^ i32(leftFirst)) << ctz(rest);
  }
  if (early !== 0) visit(second, early);
  visit(first, active);
  visit(second, active & ~early);
}

function scan(leaf: Node, active: i32): void {
  const order = Tree.order.items;
  const end = leaf.end;
  const piled = Lists.areLong();
  while (active !== 0) {
    // The next few active queries share a vector. A spare lane has a limit that nothing meets.
    for (let lane = 0; lane < LANES; lane++) {
      laneLimits[lane] = -1;
      if (active === 0) continue;
      members[lane] = ctz(active);
      active &= active - 1;
      laneLimits[lane] = limits[members[lane]];
      spread(Search.query(queries[members[lane]]), vector.from(lane), LANES);
    }

    for (let first = leaf.begin; first < end; first += ROWS_AT_ONCE) {
      const count = min(ROWS_AT_ONCE, end - first);
      let reached = reachRows(vector, laneLimits, order.from(first), count, distances) & ((1 << (count * LANES)) - 1);
      for (; reached !== 0; reached &= reached - 1) {
        const pair = ctz(reached);
        const lane = pair & (LANES - 1);
        const row = order[first + <u32>pair / LANES];
        const member = members[lane];
        const query = queries[member];
        if (Search.self && row === query) continue;
        if (piled) spent += 50;
        if (!(piled ? Piles.add(member, distances[pair], row) : Lists.offer(query, distances[pair], row))) continue;
        const limit = piled ? Piles.cut(member) : Lists.limit(query);
        laneLimits[lane] = limit;
        limits[member] = limit;
        unfilled &= ~(i32(limit < Infinity) << member);
      }
    }
    spent += 2.0 * (end - leaf.begin + 4) * (Search.columns + 4);
  }
}
