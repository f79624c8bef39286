import { count } from '../../core/errors.js';
import { once } from '../../core/once.js';
import { choice, integer } from '../../core/options.js';
import type { Labels } from '../../data/labels.js';
import { pick, positionsWhere } from '../../data/per-row.js';
import { smallest } from '../../data/summaries.js';
import { farthestDistances } from '../../neighbors/farthest.js';
import { nearestOverall, sumRoots } from '../../neighbors/nearest-overall.js';
import { scaleOption, spaceOf } from '../../neighbors/space.js';
import { neighborsAmong } from '../../neighbors/within.js';
import { limitNeighbors, shrinkClasses } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { smallestSize, targetOption } from '../target.js';

/** Gives, for a class, the rows of the smallest class other than it, or of all that tie for that. */
function rareRowFinder({ codes, counts }: Labels): (code: number) => Int32Array {
  const find = (code: number) => {
    const least = smallestSize(counts.with(code, 0));
    return positionsWhere(codes.length, (row) => codes[row] !== code && counts[codes[row]] === least);
  };
  const least = smallestSize(counts);
  let shared: Int32Array | undefined;
  return (code) => {
    if (counts[code] === least) return find(code);
    shared ??= find(code);
    return shared;
  };
}

/**
 * Shrinks the larger classes to the rows that lie nearest the smallest class. Mani and Zhang 2003, "kNN Approach to
 * Unbalanced Data Distributions: A Case Study Involving Information Extraction".
 *
 * Version 1 keeps the rows nearest their k nearest rare rows, and version 2 those nearest their k farthest. Version 3
 * shortlists the m nearest to each rare row, and keeps those that are farthest by version 1's measure. Where the
 * shortlist is too short, version 1 chooses the rest.
 *
 * @example
 * nearMiss({ version: 3 }).resample({ x, y });
 */
export const nearMiss = /* @__PURE__ */ defineSampler({
  method: 'nearMiss',
  options: {
    version: choice([1, 2, 3], { about: 'Which of the three rules chooses the rows.', default: 1 }),
    k: integer({
      about: 'The rare rows that a distance is averaged over.',
      default: 3,
      min: 1,
      python: ['n_neighbors'],
    }),
    m: integer({
      about: 'The rows that version 3 shortlists for each rare row.',
      default: 3,
      min: 1,
      python: ['n_neighbors_ver3'],
    }),
    target: targetOption,
    scale: scaleOption,
  },
  plan(dataset, settings, run) {
    const { version, target, scale } = settings;
    const { backend } = run;
    const space = once(() => spaceOf(dataset.features, scale));
    const rareRows = rareRowFinder(dataset.labels);
    return shrinkClasses(dataset, target, run, ({ code, name, rows, amount }) => {
      const rare = rareRows(code);
      const k = limitNeighbors(
        run,
        'k',
        settings.k,
        `the rare class that ${name} is measured against`,
        rare.length,
        rare.length,
      );
      const nearness = (of: Int32Array) => sumRoots(neighborsAmong(backend, space(), rare, k, of).distances, k);
      const best = (among: Int32Array, scores: Float64Array, wanted = amount) => pick(among, smallest(scores, wanted));
      if (version === 1) return nearestOverall(backend, space(), rare, k, rows, amount);
      if (version === 2) return best(rows, sumRoots(farthestDistances(backend, space(), rare, k, rows), k));

      const m = limitNeighbors(run, 'm', settings.m, name, rows.length, rows.length);
      const isListed = new Uint8Array(dataset.labels.codes.length);
      for (const row of neighborsAmong(backend, space(), rows, m, rare).indices) isListed[row] = 1;
      const listed = positionsWhere(isListed.length, (row) => isListed[row] === 1);
      if (listed.length >= amount)
        return best(
          listed,
          nearness(listed).map((sum) => -sum),
        );
      run.note(`version 3 shortlisted only ${count(listed.length, 'row')} of ${name}, so version 1 chose the rest.`);
      return best(
        rows,
        nearness(rows).map((sum, at) => (isListed[rows[at]] === 1 ? -1 : sum)),
      );
    });
  },
});
