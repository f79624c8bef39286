import type { Backend } from '../../backend/backend.js';
import { sequence } from '../../core/allocate.js';
import { once } from '../../core/once.js';
import { integer, real } from '../../core/options.js';
import { pick } from '../../data/per-row.js';
import { type Space, scaleOption, spaceOf } from '../../neighbors/space.js';
import { neighborsAmong } from '../../neighbors/within.js';
import { growClasses, rowsOutside } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { splitJob } from '../strata.js';
import { targetOption } from '../target.js';
import { blendAnyPairs, copyLoneRow } from './blends.js';

/** Marks the rows of `among` that any of `others` has in its k nearest. Of a small class, a few soon mark them all. */
function markNear(backend: Backend, space: Space, among: Int32Array, others: Int32Array, k: number): Uint8Array {
  const isNear = new Uint8Array(space.points.rows);
  for (let start = 0, end = 8 * among.length; start < others.length; start = end, end *= 4) {
    const { indices } = neighborsAmong(backend, space, among, k, others.subarray(start, end));
    for (let at = 0; at < indices.length; at++) isNear[indices[at]] = 1;
    if (among.every((row) => isNear[row] === 1)) break;
  }
  return isNear;
}

/** Peels a class from the border inward. Each level is the positions of the rows left that are near another class. */
function proximityLevels(
  backend: Backend,
  space: Space,
  rows: Int32Array,
  others: Int32Array,
  k: number,
  most: number,
) {
  const levels: Int32Array[] = [];
  let left = sequence(rows.length);
  while (levels.length < most - 1 && left.length > k) {
    const isNear = markNear(backend, space, pick(rows, left), others, k);
    levels.push(left.filter((at) => isNear[rows[at]] === 1));
    left = left.filter((at) => isNear[rows[at]] === 0);
  }
  return left.length > 0 ? [...levels, left] : levels;
}

/**
 * Sorts a class into levels by proximity to the other classes, and blends random pairs within each level, most of all
 * in the nearest. Barua, Islam and Murase 2013, "ProWSyn: Proximity Weighted Synthetic Oversampling Technique for
 * Imbalanced Data Set Learning".
 *
 * A level with one row has no pair, so that row joins the level before it. A new row takes the categories of its
 * nearer parent.
 *
 * @example
 * prowsyn({ levels: 5, decay: 1 }).resample({ x, y }, { seed: 7 });
 */
export const prowsyn = /* @__PURE__ */ defineSampler({
  method: 'prowsyn',
  options: {
    k: integer({
      about: 'The rows that each row of another class adds to a level.',
      default: 5,
      min: 1,
      python: ['n_neighbors'],
    }),
    levels: integer({ about: 'The most levels of proximity.', default: 5, min: 1, python: ['L'] }),
    decay: real({
      about: 'From one level to the next, weights fall by e to this power.',
      default: 1,
      min: 0,
      python: ['theta'],
    }),
    target: targetOption,
    scale: scaleOption,
  },
  plan(dataset, { k, levels, decay, target, scale }, run) {
    const space = once(() => spaceOf(dataset.features, scale));
    return growClasses(dataset, target, run, (job) => {
      if (job.rows.length === 1) return copyLoneRow(job, run);
      const groups: Int32Array[] = [];
      for (const level of proximityLevels(run.backend, space(), job.rows, rowsOutside(dataset, job.code), k, levels)) {
        const before = groups.at(-1);
        if (before === undefined || (before.length > 1 && level.length > 1)) groups.push(level);
        else groups[groups.length - 1] = Int32Array.from([...before, ...level]).sort();
      }
      const weights = groups.map(({ length }, level) => length * Math.exp(-decay * level));
      return splitJob(job, groups, weights).map(blendAnyPairs);
    });
  },
});
