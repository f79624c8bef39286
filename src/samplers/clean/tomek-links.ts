import type { Backend } from '../../backend/backend.js';
import { sequence } from '../../core/allocate.js';
import type { Labels } from '../../data/labels.js';
import { pick, positionsWhere } from '../../data/per-row.js';
import { type Space, spaceOf } from '../../neighbors/space.js';
import { neighborsAmong, neighborsWithin } from '../../neighbors/within.js';
import { defineSampler } from '../sampler.js';
import { classesToClean, cleanerOptions, removeMarked } from './cleaning.js';

/** The rows that tie for a row's nearest are listed up to this many. `markCrowds` deals with more. */
const LISTED_TIES = 64;

/** Marks every copy of the rows `repeated` where the copies do not all have one class. */
function markCopies(backend: Backend, space: Space, codes: Int32Array, repeated: Int32Array, linked: Uint8Array): void {
  const { indices, distances } = neighborsAmong(backend, space, repeated, 1);
  const copies = positionsWhere(codes.length, (row) => distances[row] === 0);
  for (const row of copies) if (codes[row] !== codes[indices[row]]) linked[indices[row]] = 1;
  for (const row of copies) linked[row] = linked[indices[row]];
}

/**
 * Marks every link whose length is one of `lengths`, however many rows tie. Among the rows whose nearest is at one such
 * distance no two are nearer, so a row is linked if its nearest foreign one among them is that far.
 */
function markCrowds(
  backend: Backend,
  space: Space,
  codes: Int32Array,
  lengths: Float64Array,
  linked: Uint8Array,
): void {
  const crowds = new Map(Array.from(lengths, (length) => [length, [] as number[]]));
  for (const [row, nearest] of neighborsWithin(backend, space, 1).distances.entries()) crowds.get(nearest)?.push(row);
  for (const [length, members] of crowds) {
    const crowd = Int32Array.from(members);
    for (const code of new Set(pick(codes, crowd))) {
      const own = crowd.filter((row) => codes[row] === code);
      if (own.length === crowd.length) continue;
      const foreign = crowd.filter((row) => codes[row] !== code);
      const { distances } = neighborsAmong(backend, space, foreign, 1, own);
      for (const [at, row] of own.entries()) if (distances[at] === length) linked[row] = 1;
    }
  }
}

/** Marks the rows that are in a link. Every link has an end outside the largest class, so the search starts there. */
export function findLinks(backend: Backend, space: Space, { codes, counts }: Labels): Uint8Array {
  const largest = counts.indexOf(counts.reduce((a, b) => Math.max(a, b)));
  const nearest = new Float64Array(codes.length).fill(-1);
  const pairs: [number, number][] = [];
  let rows = positionsWhere(codes.length, (row) => codes[row] !== largest);
  for (const wanted of [2, LISTED_TIES]) {
    const k = Math.min(wanted, codes.length - 1);
    if (rows.length === 0) break;
    const { indices, distances } = neighborsWithin(backend, space, k, rows);
    for (const [at, row] of rows.entries()) {
      nearest[row] = distances[at * k];
      for (let place = at * k; place < (at + 1) * k && distances[place] === nearest[row]; place++) {
        if (codes[indices[place]] !== codes[row]) pairs.push([row, indices[place]]);
      }
    }
    rows = rows.filter((row, at) => nearest[row] > 0 && distances[(at + 1) * k - 1] === nearest[row]);
  }

  const linked = new Uint8Array(codes.length);
  const repeated = positionsWhere(codes.length, (row) => nearest[row] === 0);
  if (repeated.length > 0) markCopies(backend, space, codes, repeated, linked);
  if (rows.length > 0) markCrowds(backend, space, codes, pick(nearest, rows), linked);
  const ends = Int32Array.from(new Set(pairs.map(([, end]) => end).filter((end) => nearest[end] < 0))).sort();
  if (ends.length > 0) {
    for (const [at, distance] of neighborsWithin(backend, space, 1, ends).distances.entries())
      nearest[ends[at]] = distance;
  }
  for (const [row, end] of pairs) if (nearest[row] === nearest[end]) linked[row] = linked[end] = 1;
  return linked;
}

/**
 * Removes the rows in Tomek links: pairs with different labels, where no third row is nearer to either than they are to
 * each other. Tomek 1976, "Two Modifications of CNN". Identical rows with different labels are all linked.
 *
 * @example
 * tomekLinks({ classes: 'all' }).resample({ x, y });
 */
export const tomekLinks = /* @__PURE__ */ defineSampler({
  method: 'tomekLinks',
  options: cleanerOptions,
  plan(dataset, { classes, scale }, run) {
    const { features, labels } = dataset;
    const cleaned = classesToClean(labels, classes);
    const linked = findLinks(run.backend, spaceOf(features, scale), labels);
    return { keep: removeMarked(dataset, sequence(linked.length), linked, cleaned, run) };
  },
});
