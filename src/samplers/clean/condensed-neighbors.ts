import type { Backend } from '../../backend/backend.js';
import { rowsByClass } from '../../data/labels.js';
import { pick, positionsWhere } from '../../data/per-row.js';
import { type Space, spaceOf, squaredDistance } from '../../neighbors/space.js';
import { neighborsAmong } from '../../neighbors/within.js';
import { limitNeighbors } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { classesToClean, cleanerOptions } from './cleaning.js';
import { editingOptions } from './editing.js';
import { seedsOption, startStore } from './store.js';

/** Rows of one class that are not in the store, and what each needs to be classified rightly. */
interface Waiting {
  readonly rows: Int32Array;
  /** The squared distance at which the stored rows of other classes deny it a majority. */
  readonly limits: Float64Array;
  /** How many more stored rows of its class must vote for it. */
  readonly lacking: Int32Array;
}

/** A stored row of the same class votes if it is strictly within the limit, or is the row's very copy. */
function votes(distance: number, limit: number): boolean {
  return distance < limit || distance === 0;
}

/** The squared distance from each of `rows` to the `rank`-th nearest of `among`, which may have fewer. */
function distancesAtRank(
  backend: Backend,
  space: Space,
  among: Int32Array,
  rank: number,
  rows: Int32Array,
): Float64Array {
  if (rank > among.length) return new Float64Array(rows.length).fill(Infinity);
  const { distances } = neighborsAmong(backend, space, among, rank, rows);
  return rank === 1 ? distances : distances.filter((_, at) => at % rank === rank - 1);
}

/**
 * Shows the waiting rows to the store in turn, and returns those that it must take in. `stored` are those of their class.
 *
 * Taking in a row can only help the rest of its class. So rows are shown one by one only until a batch has been taken
 * in, and then one search against that batch clears most of those still waiting.
 */
function absorb(backend: Backend, space: Space, stored: Int32Array, waiting: Waiting, majority: number): number[] {
  const taken: number[] = [];
  for (let batch = stored; waiting.rows.length > 0; ) {
    const { rows, limits, lacking } = waiting;
    const reach = Math.min(majority, batch.length);
    const { distances } = neighborsAmong(backend, space, batch, reach, rows);
    for (let at = 0, place = 0; at < rows.length; at++) {
      for (const end = place + reach; place < end; place++) if (votes(distances[place], limits[at])) lacking[at]--;
    }
    const wrong = positionsWhere(rows.length, (at) => lacking[at] > 0);
    const [start, most] = [taken.length, Math.sqrt(wrong.length) + 16];
    let shown = 0;
    for (; shown < wrong.length && taken.length - start < most; shown++) {
      const at = wrong[shown];
      for (let next = start; next < taken.length && lacking[at] > 0; next++) {
        if (votes(squaredDistance(space, rows[at], taken[next]), limits[at])) lacking[at]--;
      }
      if (lacking[at] > 0) taken.push(rows[at]);
    }
    batch = Int32Array.from(taken.slice(start));
    const rest = wrong.subarray(shown);
    waiting = { rows: pick(rows, rest), limits: pick(limits, rest), lacking: pick(lacking, rest) };
  }
  return taken;
}

/**
 * Keeps a small set of rows by which the nearest-neighbor rule still classifies every other row rightly. Hart 1968, "The
 * Condensed Nearest Neighbor Rule". Rows are shown class by class, in a random order, until a pass adds none.
 *
 * The paper has one neighbor. With more, a row goes only if over half of its k nearest kept rows have its class.
 *
 * @example
 * condensedNeighbors().resample({ x, y }, { seed: 7 });
 */
export const condensedNeighbors = /* @__PURE__ */ defineSampler({
  method: 'condensedNeighbors',
  options: { k: { ...editingOptions.k, default: 1 }, seeds: seedsOption, ...cleanerOptions },
  plan({ features, labels }, settings, run) {
    const { codes } = labels;
    const k = limitNeighbors(run, 'k', settings.k, 'the data', codes.length);
    const majority = Math.floor(k / 2) + 1;
    const space = spaceOf(features, settings.scale);
    const isStored = startStore(labels, classesToClean(labels, settings.classes), settings.seeds, run);
    const stored = (test: (code: number) => boolean) =>
      positionsWhere(codes.length, (row) => isStored[row] === 1 && test(codes[row]));
    const orders = rowsByClass(labels).map((rows, code) => run.random.fork('order', code).shuffle(rows));
    // A class is settled from its own turn until another class takes in a row.
    for (let code = 0, settled = 0; settled < orders.length; code = (code + 1) % orders.length) {
      settled++;
      const rows = orders[code].filter((row) => isStored[row] === 0);
      if (rows.length === 0) continue;
      const [own, others] = [stored((each) => each === code), stored((each) => each !== code)];
      const limits = distancesAtRank(run.backend, space, others, k - majority + 1, rows);
      const lacking = new Int32Array(rows.length).fill(majority);
      for (const row of absorb(run.backend, space, own, { rows, limits, lacking }, majority)) {
        isStored[row] = 1;
        settled = 1;
      }
    }
    return { keep: stored(() => true) };
  },
});
