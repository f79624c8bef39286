// The twin of native/kernels/filter.cc, on one thread.

import { reserve, Span } from '../memory';
import { Frame, Layout } from './frame';
import { fitGrid, quantizeRow } from './grid';
import { Lists } from './lists';
import { divideUp, Indices, roundUp, Search } from './problem';
import { finishShortlists, propose, startShortlists } from './refine';
import { PANEL_WIDTH, TILE_ROWS } from './search_loops';
import { filterTile, Passed } from './tile';
import { LEAF_ROWS, Tree } from './tree';

const BLOCK = 192;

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

const passed = memory.data(TILE_ROWS * BLOCK * <i32>offsetof<Passed>());

/** One block of queries against the rows from `first` up to `end`. When both are the same side, each pair is offered to both lists. */
function sweep(queries: Side, queryBlock: i32, rows: Side, first: i32, end: i32): void {
  const mutual = queries === rows;
  const words = Layout.width / 2;
  const queryEnd = min((queryBlock + 1) * BLOCK, queries.indices.count);
  const rowEnd = min(end, rows.indices.count);
  for (let tile = queryBlock * BLOCK; tile < queryEnd; tile += TILE_ROWS) {
    const rowBegin = max(first, mutual ? tile & -PANEL_WIDTH : 0);
    const passedEnd = filterTile(
      queries.tiles.address(tile * words),
      queries.half.address(tile),
      queries.slack.address(tile),
      rows.panels.address(rowBegin * words),
      rows.half.address(rowBegin),
      rows.slack.address(rowBegin),
      words,
      divideUp(rowEnd - rowBegin, PANEL_WIDTH),
      mutual,
      passed,
    );
    for (let entry = passed; entry < passedEnd; entry += offsetof<Passed>()) {
      const pair = changetype<Passed>(entry);
      const query = tile + pair.tileRow;
      const row = rowBegin + pair.panelRow;
      if (query >= queryEnd || row >= rowEnd || (mutual && query >= row)) continue;
      propose(query, rows.indices.items[row], pair.halfGap);
      if (mutual) propose(row, rows.indices.items[query], pair.halfGap);
    }
  }
}

/** In round r, block i meets block i XOR r. Near blocks meet first, which tightens the limits early. */
function sweepAmong(queries: Side): void {
  const blocks = divideUp(queries.indices.count, BLOCK);
  for (let round = 0; round < 2 * blocks; round++) {
    for (let first = 0; first < blocks; first++) {
      const second = first ^ round;
      if (second >= first && second < blocks) sweep(queries, first, queries, second * BLOCK, (second + 1) * BLOCK);
    }
  }
}

function sweepAcross(queries: Side, rows: Side): void {
  for (let queryBlock = 0; queryBlock * BLOCK < queries.indices.count; queryBlock++) {
    // The first limits are loose and fall fast, so the first rows are taken in growing steps.
    for (let first = 0, step = 2 * PANEL_WIDTH; first < rows.indices.count; first += step, step = min(first, BLOCK)) {
      sweep(queries, queryBlock, rows, first, first + step);
    }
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
  const refining = k * (1.5 * columns + 80 * (1 + 0.7 * doublings));
  return packing + firstLimit + refining + (rows * (Layout.width + 8)) / (Search.self ? 26 : 13);
}

/** Makes the lists of the frame's queries final. It tests every pair in int16, and computes exactly the few that pass. */
export function filterAndRefine(): void {
  fitGrid();
  const queries = pack(Search.queries, Frame.queries, true, Search.self);
  startShortlists(queries.half, queries.slack);
  if (Search.self) sweepAmong(queries);
  sweepAcross(queries, pack(Search.rows, Frame.rows, false, true));
  finishShortlists();
}
