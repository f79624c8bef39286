// The twin of native/kernels/frame.cc, which explains the constants.

import { mark, release, Span } from '../memory';
import { Lists } from './lists';
import { Indices, roundUp, Search } from './problem';
import { PAIRS_AT_ONCE, pairDistances } from './search_loops';
import { Tree } from './tree';

const MOST_BUCKETS = 16;
const FEWEST_SERVED = 24;
const SAMPLE_SIZE = 64;
const CENTERS_TRIED = 8;
const WIDEST_LAYOUT = 1 << 20;
const SMALLEST_LIMIT: f64 = 1e-140;
const ROUNDING: f64 = 1 + 1e-9;
const RUNGS = 8194;

/** The columns of a quantized row: the numeric ones, then a few for each category column, of which a code lights one. */
export class Layout {
  /** In all, and even. */
  static width: i32 = 0;
  /** Whether two codes may light the same column. */
  static sharesBuckets: bool = false;

  /** Queries may have codes that no row has. Those get one more bucket. */
  static buckets(column: i32): i32 {
    return <i32>max(1, min(Tree.high(0)[column] + (Search.self ? 1 : 2), <f64>MOST_BUCKETS));
  }

  static bucketOf(code: f64, buckets: i32): i32 {
    const whole = <i32>max(0, min(code, 2e9));
    return buckets === MOST_BUCKETS ? whole % MOST_BUCKETS : min(whole, buckets - 1);
  }

  static choose(): void {
    let width = Search.numeric;
    Layout.sharesBuckets = false;
    for (let column = Search.numeric; column < Search.columns; column++) {
      width += Layout.buckets(column);
      if (Layout.buckets(column) === MOST_BUCKETS) Layout.sharesBuckets = true;
    }
    Layout.width = roundUp(width, 2);
  }
}

/** A ball around one query, whose rows are quantized on one grid. */
export class Frame {
  static center: Span<f64> = changetype<Span<f64>>(0);
  /** Of the farthest row or query below. */
  static radius: f64 = 0;
  /** Those served. */
  static queries: Indices = changetype<Indices>(0);
  /** Those inside, less the queries served if the search is of the rows themselves. */
  static rows: Indices = changetype<Indices>(0);
}

const centers = changetype<Span<Span<f64>>>(memory.data(PAIRS_AT_ONCE * 4));
const others = changetype<Span<Span<f64>>>(memory.data(PAIRS_AT_ONCE * 4));

/** Distances, not squared, from `center` to the rows of `cells` at `indices`. */
function distancesFrom(center: Span<f64>, cells: Span<f64>, indices: Indices): Span<f64> {
  const count = indices.count;
  const distances = Span.of<f64>(roundUp(count, PAIRS_AT_ONCE));
  centers.fill(PAIRS_AT_ONCE, center);
  for (let first = 0; first < count; first += PAIRS_AT_ONCE) {
    for (let pair = 0; pair < PAIRS_AT_ONCE; pair++) {
      others[pair] = cells.from(indices.items[min(first + pair, count - 1)] * Search.columns);
    }
    pairDistances(centers, others, distances.from(first));
  }
  for (let at = 0; at < count; at++) distances[at] = sqrt(distances[at]);
  return distances;
}

/** The lowest radius above `length`, on a ladder with four rungs to each doubling: the top 13 bits of a float64. */
function rungAbove(length: f64): i32 {
  return <i32>(reinterpret<u64>(length) >> 50) + 1;
}

/** A query is served by the radii from this rung up to `endOfRadii`. */
function startOfRadii(query: i32, fromCenter: f64): i32 {
  return rungAbove((fromCenter + sqrt(Lists.limit(query))) * ROUNDING);
}

function endOfRadii(query: i32): i32 {
  const limit = sqrt(Lists.limit(query));
  return limit < SMALLEST_LIMIT ? 0 : rungAbove(limit * max(6.0, (Lists.areLong() ? 400.0 : 1500.0) / Layout.width));
}

let bestRung = 0;

/** Sets `bestRung` to the smallest radius that serves as many of the queries as any, and returns how many. */
function chooseRadius(queries: Indices, fromCenter: Span<f64>): i32 {
  const changes = Span.of<i32>(RUNGS);
  changes.fill(RUNGS, 0);
  for (let at = 0; at < queries.count; at++) {
    const start = startOfRadii(queries.items[at], fromCenter[at]);
    const end = endOfRadii(queries.items[at]);
    if (start >= end) continue;
    changes[start] += 1;
    changes[end] -= 1;
  }
  let mostServed = 0;
  for (let rung = 0, served = 0; rung < RUNGS; rung++) {
    served += changes[rung];
    if (served <= mostServed) continue;
    mostServed = served;
    bestRung = rung;
  }
  return mostServed;
}

/** Tries queries from dense and from sparse regions, on a sample. */
function bestCenter(pending: Indices): Span<f64> {
  const size = min(SAMPLE_SIZE, pending.count);
  const sample = Indices.sequence(size);
  for (let at = 0; at < size; at++) {
    const query = pending.items[<i32>((<i64>at * pending.count) / size)];
    let place = at;
    for (; place > 0 && Lists.limit(sample.items[place - 1]) > Lists.limit(query); place--) {
      sample.items[place] = sample.items[place - 1];
    }
    sample.items[place] = query;
  }
  let best = Search.query(sample.items[0]);
  for (let attempt = 0, mostServed = 0; attempt < CENTERS_TRIED && mostServed < size; attempt++) {
    const center = Search.query(sample.items[(attempt * size) / CENTERS_TRIED]);
    const served = chooseRadius(sample, distancesFrom(center, Search.queries, sample));
    if (served <= mostServed) continue;
    best = center;
    mostServed = served;
  }
  return best;
}

/**
 * Sets `Frame` to one that serves many of the pending queries, and removes those. Their lists must hold limits.
 * Returns false when too few would be served to pay for packing the rows.
 */
export function takeFrame(pending: Indices): bool {
  const count = pending.count;
  if (count < FEWEST_SERVED || Layout.width > WIDEST_LAYOUT) return false;
  Frame.queries = Indices.withRoom(count);
  Frame.rows = Indices.withRoom(Tree.order.count);
  const marked = mark();
  Frame.center = bestCenter(pending);
  const fromCenter = distancesFrom(Frame.center, Search.queries, pending);
  if (chooseRadius(pending, fromCenter) < FEWEST_SERVED) return false;

  const isOther = Span.of<bool>(Search.rowCount);
  isOther.fill(Search.rowCount, false);
  for (let at = 0; at < Tree.order.count; at++) isOther[Tree.order.items[at]] = true;
  Frame.radius = SMALLEST_LIMIT;
  pending.count = 0;
  for (let at = 0; at < count; at++) {
    const query = pending.items[at];
    if (bestRung < startOfRadii(query, fromCenter[at]) || bestRung >= endOfRadii(query)) {
      pending.push(query);
      continue;
    }
    Frame.queries.push(query);
    Frame.radius = max(Frame.radius, fromCenter[at]);
    if (Search.self) isOther[query] = false;
  }

  const unserved = Indices.withRoom(Tree.order.count);
  for (let row = 0; row < Search.rowCount; row++) {
    if (isOther[row]) unserved.push(row);
  }
  const distances = distancesFrom(Frame.center, Search.rows, unserved);
  for (let at = 0; at < unserved.count; at++) {
    if (rungAbove(distances[at]) > bestRung) continue;
    Frame.rows.push(unserved.items[at]);
    Frame.radius = max(Frame.radius, distances[at]);
  }
  release(marked);
  return true;
}
