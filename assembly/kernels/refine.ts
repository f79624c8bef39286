// The twin of native/kernels/refine.h, which explains the shortlists. Queries are numbered by their place in the frame.

import { Span } from '../memory';
import { Frame, Layout } from './frame';
import { halfReach, halfReachOfGap } from './grid';
import { Lists } from './lists';
import { Search } from './problem';
import { PAIRS_AT_ONCE, pairDistances } from './search_loops';

let half = changetype<Span<i32>>(0);
let slack = changetype<Span<i32>>(0);
let piled = false;
let room = 0;
let sizes = changetype<Span<i32>>(0);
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
  piled = !Layout.sharesBuckets && Lists.areLong();
  room = Layout.sharesBuckets ? 0 : Lists.k + (piled ? Lists.k / 2 + 8 : 0) + min(3 + Layout.width / 64, 32);
  entries = Span.of<i64>(<f64>count * room);
  if (!piled) entries.fill(count * room, i64.MAX_VALUE);
  sizes = Span.of<i32>(count);
  sizes.fill(count, piled ? 0 : room);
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

const BANDS = 128;
const counts = changetype<Span<i32>>(memory.data(BANDS * 4, 16));

/** Bounds the k-th gap of a pile by counting its entries in bands, and drops those that this puts out of reach. */
function prune(query: i32): void {
  const pile = entries.from(query * room);
  const size = sizes[query];
  if (size < Lists.k) return;
  // The bands run down from the reach, and the last takes all that is nearer than they go.
  const reach = <i64>(slack[query] + half[query]);
  let nearest = reach;
  for (let place = 0; place < size; place += 4) nearest = min(nearest, pile[place] >> 32);
  let shift: i64 = 0;
  while ((reach - nearest) >> shift >= BANDS) shift++;
  memory.fill(counts.address(0), 0, BANDS * 4);
  for (let place = 0; place < size; place++) {
    counts[<i32>max(0, min((reach - (pile[place] >> 32)) >> shift, BANDS - 1))] += 1;
  }
  let band = 0;
  for (let nearer = size - counts[0]; nearer >= Lists.k; nearer -= counts[band]) band++;
  if (band > 0) tighten(query, halfReachOfGap(<i32>(reach - ((<i64>band) << shift))));

  const farthest = slack[query] + half[query];
  let kept = 0;
  for (let place = 0; place < size; place++) {
    const entry = pile[place];
    pile[kept] = entry;
    kept += i32(<i32>(entry >> 32) <= farthest);
  }
  sizes[query] = kept;
}

function empty(query: i32): void {
  const shortlist = entries.from(query * room);
  for (let place = 0, size = sizes[query]; place < size; place++) refineIfInReach(query, shortlist[place]);
  sizes[query] = 0;
}

export function propose(query: i32, row: i32, halfGap: i32): void {
  if (!inReach(query, halfGap)) return;
  const places = room;
  const shortlist = entries.from(query * places);
  let carried = ((<i64>halfGap) << 32) + row;
  if (piled) {
    const size = sizes[query];
    shortlist[size] = carried;
    sizes[query] = size + 1;
    if (size + 1 < places) return;
    prune(query);
    // Only exact distances can part so many near ties.
    if (4 * sizes[query] > 3 * places + Lists.k) empty(query);
    return;
  }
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
    if (piled) prune(query);
    empty(query);
  }
  if (waiting > 0) flush();
  for (let query = 0; query < count; query++) Lists.sort(Frame.queries.items[query]);
}
