import { sequence } from '../../core/allocate.js';
import { real } from '../../core/options.js';
import { spaceOf } from '../../neighbors/space.js';
import { neighborsWithin } from '../../neighbors/within.js';
import { limitNeighbors } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { smallestSize } from '../target.js';
import { classesToClean, cleanerOptions, removeMarked } from './cleaning.js';
import { editingOptions, judge } from './editing.js';

/**
 * Removes the rows that their k neighbors outvote, and the neighbors that outvote a row of the smallest class.
 * Laurikkala 2001, "Improving Identification of Difficult Small Classes by Balancing Class Distribution".
 *
 * @example
 * neighborhoodCleaning({ k: 3 }).resample({ x, y });
 */
export const neighborhoodCleaning = /* @__PURE__ */ defineSampler({
  method: 'neighborhoodCleaning',
  options: {
    k: editingOptions.k,
    threshold: real({
      about: 'A class loses rows for outvoting the smallest only if it is more than this many times its size.',
      default: 0.5,
      min: 0,
      python: ['threshold_cleaning'],
    }),
    ...cleanerOptions,
  },
  plan(dataset, settings, run) {
    const { codes, counts } = dataset.labels;
    const cleaned = classesToClean(dataset.labels, settings.classes);
    const least = smallestSize(counts);
    const k = limitNeighbors(run, 'k', settings.k, 'the data', codes.length);
    const { indices } = neighborsWithin(run.backend, spaceOf(dataset.features, settings.scale), k);
    const isOutvoted = judge(dataset, 'majority');
    const marked = new Uint8Array(codes.length);
    for (let row = 0; row < codes.length; row++) {
      if (!isOutvoted(row, indices, row * k, k)) continue;
      marked[row] = 1;
      if (counts[codes[row]] > least) continue;
      for (const neighbor of indices.subarray(row * k, (row + 1) * k)) {
        if (codes[neighbor] !== codes[row] && counts[codes[neighbor]] > settings.threshold * least)
          marked[neighbor] = 1;
      }
    }
    return { keep: removeMarked(dataset, sequence(codes.length), marked, cleaned, run) };
  },
});
