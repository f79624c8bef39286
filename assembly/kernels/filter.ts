// The twin of native/kernels/filter.cc, on one thread.

import { reserve, Span } from '../memory';
import { Frame, Layout } from './frame';
import { fitGrid, halfReach, quantizeRow } from './grid';
import { Lists } from './lists';
import { divideUp, Indices, roundUp, Search } from './problem';
import { PAIRS_AT_ONCE, PANEL_WIDTH, pairDistances, TILE_ROWS } from './search_loops';
import { filterTile } from './tile';
import { LEAF_ROWS, Tree } from './tree';

const BLOCK = 192;
const WAITING_PAIRS = 16;

/** Rows on the grid, as tiles (the side that is broadcast), as panels (the side that fills vectors), or as both. */
@unmanaged
class Side {
  indices: Indices;
  tiles: Span<i32>;
  panels: Span<i32>;
  /** Half of each row's squared length, rounded down. */
  half: Span<i32>;
  /** Half of the squared distance that still interests the row, less `half`. */
  slack: Span<i32>;
}

function place(quantized: Span<i32>, at: i32, groupRows: i32, groups: Span<i32>): void {
  const words = Layout.width / 2;
  const first = groups.from((at - (at % groupRows)) * words + (at % groupRows));
  for (let word = 0; word < words; word++) first[word * groupRows] = quantized[word];
}

/** Padding rows lie at the center. */
function pack(cells: Span<f64>, indices: Indices, asTiles: bool, asPanels: bool): Side {
  const words = Layout.width / 2;
  const padded = roundUp(indices.count, PANEL_WIDTH);
  const side = changetype<Side>(reserve(<f64>offsetof<Side>()));
  side.indices = indices;
  side.tiles = Span.of<i32>(asTiles ? <f64>padded * words : 0);
  side.panels = Span.of<i32>(asPanels ? <f64>padded * words : 0);
  side.half = Span.of<i32>(padded);
  side.slack = Span.of<i32>(padded);
  const quantized = Span.of<i32>(words);
  for (let at = 0; at < padded; at++) {
    if (at < indices.count) {
      side.half[at] = quantizeRow(cells.from(indices.items[at] * Search.columns), changetype<Span<i16>>(quantized));
    } else {
      side.half[at] = 0;
      quantized.fill(words, 0);
    }
    side.slack[at] = -side.half[at];
    if (asTiles) place(quantized, at, TILE_ROWS, side.tiles);
    if (asPanels) place(quantized, at, PANEL_WIDTH, side.panels);
  }
  return side;
}

const passed = changetype<Span<i32>>(memory.data((BLOCK / PANEL_WIDTH) * 4));
const waitingQueries = changetype<Span<i32>>(memory.data(WAITING_PAIRS * 4));
const waitingRows = changetype<Span<i32>>(memory.data(WAITING_PAIRS * 4));
const queryCells = changetype<Span<Span<f64>>>(memory.data(WAITING_PAIRS * 4));
const rowCells = changetype<Span<Span<f64>>>(memory.data(WAITING_PAIRS * 4));
const distances = changetype<Span<f64>>(memory.data(WAITING_PAIRS * 8, 16));

function offer(queries: Side, query: i32, row: i32, distance: f64): void {
  const list = queries.indices.items[query];
  if (Lists.offer(list, distance, row)) queries.slack[query] = halfReach(Lists.limit(list)) - queries.half[query];
}

function refine(queries: Side, rows: Side, waiting: i32): void {
  for (let pair = 0; pair < roundUp(waiting, PAIRS_AT_ONCE); pair++) {
    queryCells[pair] = Search.query(queries.indices.items[waitingQueries[min(pair, waiting - 1)]]);
    rowCells[pair] = Search.row(rows.indices.items[waitingRows[min(pair, waiting - 1)]]);
  }
  for (let pair = 0; pair < waiting; pair += PAIRS_AT_ONCE) {
    pairDistances(queryCells.from(pair), rowCells.from(pair), distances.from(pair));
  }
  for (let pair = 0; pair < waiting; pair++) {
    const query = waitingQueries[pair];
    const row = waitingRows[pair];
    offer(queries, query, rows.indices.items[row], distances[pair]);
    if (queries === rows) offer(rows, row, queries.indices.items[query], distances[pair]);
  }
}

/** One block of queries against one of rows. When both are the same side, each pair is offered to both lists. */
function sweep(queries: Side, queryBlock: i32, rows: Side, rowBlock: i32): void {
  const mutual = queries === rows;
  const words = Layout.width / 2;
  const queryEnd = min((queryBlock + 1) * BLOCK, queries.indices.count);
  const rowEnd = min((rowBlock + 1) * BLOCK, rows.indices.count);
  let waiting = 0;
  for (let tile = queryBlock * BLOCK; tile < queryEnd; tile += TILE_ROWS) {
    const rowBegin = max(rowBlock * BLOCK, mutual ? tile & -PANEL_WIDTH : 0);
    let panels = filterTile(
      queries.tiles.address(tile * words),
      queries.half.address(tile),
      queries.slack.address(tile),
      rows.panels.address(rowBegin * words),
      rows.half.address(rowBegin),
      rows.slack.address(rowBegin),
      words,
      divideUp(rowEnd - rowBegin, PANEL_WIDTH),
      passed,
    );
    for (; panels !== 0; panels &= panels - 1) {
      for (let mask = passed[ctz(panels)]; mask !== 0; mask &= mask - 1) {
        const query = tile + <u32>ctz(mask) / PANEL_WIDTH;
        const row = rowBegin + ctz(panels) * PANEL_WIDTH + (ctz(mask) & (PANEL_WIDTH - 1));
        if (query >= queryEnd || row >= rowEnd || (mutual && query >= row)) continue;
        waitingQueries[waiting] = query;
        waitingRows[waiting] = row;
        if (++waiting < WAITING_PAIRS) continue;
        refine(queries, rows, waiting);
        waiting = 0;
      }
    }
  }
  refine(queries, rows, waiting);
}

/** In round r, block i meets block i XOR r. Near blocks meet first, which tightens the limits early. */
function sweepAmong(queries: Side): void {
  const blocks = divideUp(queries.indices.count, BLOCK);
  for (let round = 0; round < 2 * blocks; round++) {
    for (let first = 0; first < blocks; first++) {
      const second = first ^ round;
      if (second >= first && second < blocks) sweep(queries, first, queries, second);
    }
  }
}

/** Both sides are in the tree's order, so each block of queries starts at the block of rows likely nearest. */
function sweepAcross(queries: Side, rows: Side): void {
  const queryBlocks = divideUp(queries.indices.count, BLOCK);
  const blocks = divideUp(rows.indices.count, BLOCK);
  for (let queryBlock = 0; queryBlock < queryBlocks; queryBlock++) {
    const nearest = <i32>((<i64>queryBlock * blocks) / queryBlocks);
    for (let step = 0; step < blocks; step++) sweep(queries, queryBlock, rows, (nearest + step) % blocks);
  }
}

/** A rough count of the cycles that one query costs, to set against the walk's. */
export function estimateFilterCycles(): f64 {
  const rows = <f64>Tree.order.count;
  const k = <f64>Lists.k;
  const columns = <f64>Search.columns;
  const packing = (8.0 * Layout.width + 100) * (Search.self ? 1 : 1 + rows / Search.queryCount);
  const firstLimit = (k + LEAF_ROWS) * (columns / 2 + 10);
  const doublings = 32 - clz(Tree.order.count / (Lists.k + LEAF_ROWS));
  const refining = k * (1 + 0.7 * doublings) * (1.5 * columns + 40);
  return packing + firstLimit + refining + (rows * (Layout.width + 8)) / (Search.self ? 26 : 13);
}

/** Makes the lists of the frame's queries final. It tests every pair in int16, and computes exactly the few that pass. */
export function filterAndRefine(): void {
  fitGrid();
  const served = Frame.queries;
  const queries = pack(Search.queries, served, true, Search.self);
  for (let at = 0; at < served.count; at++) queries.slack[at] += halfReach(Lists.limit(served.items[at]));
  if (Search.self) sweepAmong(queries);
  sweepAcross(queries, pack(Search.rows, Frame.rows, false, true));
  for (let at = 0; at < served.count; at++) Lists.sort(served.items[at]);
}
