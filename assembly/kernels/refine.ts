// The twin of native/kernels/refine.h, which explains the shortlists. Queries are numbered by their place in the frame.

import { Span } from '../memory';
import { Frame, Layout } from './frame';
import { halfReach, halfReachOfGap } from './grid';
import { Lists } from './lists';
import { Search } from './problem';
import { PAIRS_AT_ONCE, pairDistances } from './search_loops';

let half = changetype<Span<i32>>(0);
let slack = changetype<Span<i32>>(0);
let room = 0;
/** An entry holds a half gap above a row. */
let entries = changetype<Span<i64>>(0);

let waiting = 0;
const waitingQueries = changetype<Span<i32>>(memory.data(PAIRS_AT_ONCE * 4));
const waitingRows = changetype<Span<i32>>(memory.data(PAIRS_AT_ONCE * 4));
const queryCells = changetype<Span<Span<f64>>>(memory.data(PAIRS_AT_ONCE * 4));
const rowCells = changetype<Span<Span<f64>>>(memory.data(PAIRS_AT_ONCE * 4));
const distances = changetype<Span<f64>>(memory.data(PAIRS_AT_ONCE * 8, 16));

export function startShortlists(queryHalf: Span<i32>, querySlack: Span<i32>): void {
  const count = Frame.queries.count;
  half = queryHalf;
  slack = querySlack;
  room = Layout.sharesBuckets || Lists.k > 64 ? 0 : Lists.k + min(3 + Layout.width / 64, 32);
  entries = Span.of<i64>(<f64>count * room);
  entries.fill(count * room, i64.MAX_VALUE);
  for (let query = 0; query < count; query++) {
    slack[query] = halfReach(Lists.limit(Frame.queries.items[query])) - half[query];
  }
}

function inReach(query: i32, halfGap: i32): bool {
  return halfGap <= slack[query] + half[query];
}

function tighten(query: i32, reach: i32): void {
  slack[query] = min(slack[query], reach - half[query]);
}

function flush(): void {
  for (let pair = 0; pair < PAIRS_AT_ONCE; pair++) {
    queryCells[pair] = Search.query(Frame.queries.items[waitingQueries[min(pair, waiting - 1)]]);
    rowCells[pair] = Search.row(waitingRows[min(pair, waiting - 1)]);
  }
  pairDistances(queryCells, rowCells, distances);
  for (let pair = 0; pair < waiting; pair++) {
    const list = Frame.queries.items[waitingQueries[pair]];
    if (!Lists.offer(list, distances[pair], waitingRows[pair])) continue;
    tighten(waitingQueries[pair], halfReach(Lists.limit(list)));
  }
  waiting = 0;
}

function refineIfInReach(query: i32, entry: i64): void {
  if (!inReach(query, <i32>(entry >> 32))) return;
  waitingQueries[waiting] = query;
  waitingRows[waiting] = <i32>entry;
  if (++waiting === PAIRS_AT_ONCE) flush();
}

export function propose(query: i32, row: i32, halfGap: i32): void {
  if (!inReach(query, halfGap)) return;
  const places = room;
  const shortlist = entries.from(query * places);
  let carried = ((<i64>halfGap) << 32) + row;
  for (let place = 0; place < places; place++) {
    const entry = shortlist[place];
    shortlist[place] = min(entry, carried);
    carried = max(entry, carried);
  }
  if (places > 0) tighten(query, halfReachOfGap(<i32>(shortlist[Lists.k - 1] >> 32)));
  refineIfInReach(query, carried);
}

/** Makes the lists of the frame's queries final. */
export function finishShortlists(): void {
  const count = Frame.queries.count;
  for (let query = 0; query < count; query++) {
    for (let place = 0; place < room; place++) refineIfInReach(query, entries[query * room + place]);
  }
  if (waiting > 0) flush();
  for (let query = 0; query < count; query++) Lists.sort(Frame.queries.items[query]);
}
