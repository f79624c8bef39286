import type { Backend } from '../../backend/backend.js';
import { rowsByClass } from '../../data/labels.js';
import { pick, positionsWhere } from '../../data/per-row.js';
import { type Space, spaceOf, squaredDistance } from '../../neighbors/space.js';
import { neighborsAmong } from '../../neighbors/within.js';
import { defineSampler } from '../sampler.js';
import { classesToClean, cleanerOptions } from './cleaning.js';
import { seedsOption, startStore } from './store.js';

/** A row is classified rightly if a stored row of its class is strictly the nearest, or is its very copy. */
function isRight(toOwn: number, toOther: number): boolean {
  return toOwn < toOther || toOwn === 0;
}

/**
 * Shows `rows`, of one class, to the store in turn, and returns those that it must take in. `toOther` holds each one's
 * squared distance to the stored rows of other classes.
 *
 * Taking in a row can only help the rest of its class. So rows are shown one by one only until a batch has been taken
 * in, and then one search against that batch clears most of those still waiting.
 */
function absorb(backend: Backend, space: Space, stored: Int32Array, rows: Int32Array, toOther: Float64Array): number[] {
  const taken: number[] = [];
  for (let batch = stored; rows.length > 0; ) {
    const { distances } = neighborsAmong(backend, space, batch, 1, rows);
    const limits = toOther;
    const wrong = positionsWhere(rows.length, (at) => !isRight(distances[at], limits[at]));
    const [start, most] = [taken.length, Math.sqrt(wrong.length) + 16];
    let shown = 0;
    for (; shown < wrong.length && taken.length - start < most; shown++) {
      const row = rows[wrong[shown]];
      let next = start;
      while (next < taken.length && !isRight(squaredDistance(space, row, taken[next]), limits[wrong[shown]])) next++;
      if (next === taken.length) taken.push(row);
    }
    batch = Int32Array.from(taken.slice(start));
    rows = pick(rows, wrong.subarray(shown));
    toOther = pick(limits, wrong.subarray(shown));
  }
  return taken;
}

/**
 * Keeps a small set of rows by which the nearest-neighbor rule still classifies every row rightly. Hart 1968, "The
 * Condensed Nearest Neighbor Rule". Rows are shown class by class, in a random order, until a pass adds none.
 *
 * @example
 * condensedNeighbors().resample({ x, y }, { seed: 7 });
 */
export const condensedNeighbors = /* @__PURE__ */ defineSampler({
  method: 'condensedNeighbors',
  options: { seeds: seedsOption, ...cleanerOptions },
  plan({ features, labels }, { seeds, classes, scale }, run) {
    const { codes } = labels;
    const cleaned = classesToClean(labels, classes);
    const space = spaceOf(features, scale);
    const isStored = startStore(labels, cleaned, seeds, run);
    const stored = (test: (code: number) => boolean) =>
      positionsWhere(codes.length, (row) => isStored[row] === 1 && test(codes[row]));
    const orders = rowsByClass(labels).map((rows, code) => run.random.fork('order', code).shuffle(rows));
    // A class is settled from its own turn until another class takes in a row.
    for (let code = 0, settled = 0; settled < orders.length; code = (code + 1) % orders.length) {
      settled++;
      const waiting = orders[code].filter((row) => isStored[row] === 0);
      if (waiting.length === 0) continue;
      const { distances } = neighborsAmong(
        run.backend,
        space,
        stored((other) => other !== code),
        1,
        waiting,
      );
      for (const row of absorb(
        run.backend,
        space,
        stored((own) => own === code),
        waiting,
        distances,
      )) {
        isStored[row] = 1;
        settled = 1;
      }
    }
    return { keep: stored(() => true) };
  },
});
