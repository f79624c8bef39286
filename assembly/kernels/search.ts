// The twin of native/kernels/search.cc, on one thread. docs/search.md explains the method.

import { mark, release, Span } from '../memory';
import { findCopies } from './copies';
import { estimateFilterCycles, filterAndRefine } from './filter';
import { Layout, takeFrame } from './frame';
import { Lists } from './lists';
import { divideUp, Indices, roundUp, Search } from './problem';
import { BATCH, ROWS_AT_ONCE } from './search_loops';
import { buildTree, LEAF_ROWS, orderQueries, Tree } from './tree';
import { Goal, prepareWalks, walk } from './walk';

enum Strategy {
  Automatic,
  Walk,
  Filter,
}

const MOST_FRAMES = 24;

/** The cycles that it takes to compare one query with this many rows. */
function scanCycles(rows: i32): f64 {
  return (<f64>rows * (Search.columns + 3)) / 2;
}

/** Walks from a sample of the queries, and gives up once that has cost more than the filter would. */
function isWalkCheaper(queries: Indices): bool {
  const filterCycles = estimateFilterCycles();
  // Long lists are costly to keep either way, which the cost of a bare scan leaves out.
  if (scanCycles(Tree.order.count) < (Lists.areLong() ? 0.3 : 1.5) * filterCycles) return true;
  const batches = divideUp(queries.count, BATCH);
  const probes = max(1, min(batches / 48, 24));
  // A head start forgives a costly batch, and yet a hopeless walk is given up early.
  const headStart = min(probes, 3);
  const allowance = filterCycles * BATCH;
  let budget = allowance * headStart;
  for (let probe = 0; probe < probes && budget > 0; probe++) {
    const first = <i32>((<i64>batches * (2 * probe + 1)) / (2 * probes)) * BATCH;
    budget -= walk(queries.items.from(first), min(BATCH, queries.count - first), Goal.Neighbors, budget);
    if (budget > 0 && probe + headStart < probes) budget += allowance;
  }
  return budget > 0;
}

function walkAll(queries: Indices, goal: Goal): void {
  for (let first = 0; first < queries.count; first += BATCH) {
    walk(queries.items.from(first), min(BATCH, queries.count - first), goal, Infinity);
  }
}

function searchTree(strategy: Strategy, reach: f64): void {
  const ordered = Search.self ? Tree.order : orderQueries(Indices.sequence(Search.queryCount));
  Layout.choose();
  if (strategy === Strategy.Walk || (strategy === Strategy.Automatic && isWalkCheaper(ordered))) {
    walkAll(ordered, Goal.Neighbors);
    return;
  }
  if (reach === Infinity) walkAll(ordered, Goal.Limit);
  else for (let query = 0; query < Search.queryCount; query++) Lists.clear(query, reach);
  // Unless blocks of queries meet each other, their order is free, and input order reads memory from front to back.
  const pending = Search.self ? ordered.copy() : Indices.sequence(Search.queryCount);
  const marked = mark();
  for (let round = 0; round < MOST_FRAMES && takeFrame(pending); round++) {
    filterAndRefine();
    release(marked);
  }
  walkAll(Search.self ? pending : orderQueries(pending), Goal.Neighbors);
}

/** Fills each query's list with its k nearest rows and their squared distances. `queries` is `rows` for a self-search. */
export function findNeighbors(
  columns: i32,
  numeric: i32,
  mismatch: f64,
  k: i32,
  reach: f64,
  strategy: Strategy,
  rows: Span<f64>,
  rowCount: i32,
  queries: Span<f64>,
  queryCount: i32,
  indices: Span<i32>,
  distances: Span<f64>,
): void {
  Search.columns = columns;
  Search.numeric = numeric;
  Search.mismatch = mismatch;
  Search.rows = rows;
  Search.rowCount = rowCount;
  Search.queries = queries;
  Search.queryCount = queryCount;
  Search.self = rows === queries;
  Lists.k = k;
  Lists.rows = indices;
  Lists.distances = distances;
  if (queryCount === 0) return;
  prepareWalks();

  // Ordering the rows costs about this many cycles for each.
  if (strategy === Strategy.Automatic && scanCycles(queryCount) < 6.0 * columns + 400) {
    buildTree(Indices.sequence(rowCount), rowCount);
    walkAll(Indices.sequence(queryCount), Goal.Neighbors);
    return;
  }
  const twins = Span.of<i32>(rowCount);
  // Small leaves cost time to build, which few queries cannot repay.
  buildTree(findCopies(twins), max(LEAF_ROWS, roundUp(4 * (rowCount / queryCount), ROWS_AT_ONCE)));
  searchTree(strategy, reach);
  if (!Search.self) return;
  for (let row = 0; row < rowCount; row++) {
    if (twins[row] >= 0) Lists.copy(twins[row], row);
  }
}
