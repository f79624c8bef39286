import { once } from '../../core/once.js';
import { integer, real } from '../../core/options.js';
import type { Random } from '../../core/random.js';
import { pick, positionsByCode } from '../../data/per-row.js';
import { kmeans } from '../../neighbors/kmeans.js';
import { type Space, scaleOption, spaceOf, squaredDistance } from '../../neighbors/space.js';
import { growClasses, limitNeighbors } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { splitJob } from '../strata.js';
import { targetOption } from '../target.js';
import { fallBackOnSmote, kOption, smoteClass } from './blends.js';

/** Past about this many pairs, a mean distance is taken from a sample of them. */
const MOST_PAIRS = 20_000;

/** Pairs each row with those some places after it in a shuffled ring. All such shifts give every pair equally often. */
function meanDistance(space: Space, rows: Int32Array, random: Random): number {
  const ring = random.shuffle(rows.slice());
  const shifts = Math.min(ring.length - 1, Math.ceil(MOST_PAIRS / ring.length));
  let sum = 0;
  for (let shift = 1; shift <= shifts; shift++) {
    for (let at = 0; at < ring.length; at++) {
      sum += Math.sqrt(squaredDistance(space, ring[at], ring[(at + shift) % ring.length]));
    }
  }
  return sum / (shifts * ring.length);
}

/** Each group's mean distance to the power of `exponent`, over its size. Logarithms keep the power from overflowing. */
export function sparsities(space: Space, groups: Int32Array[], exponent: number | undefined, random: Random): number[] {
  const logarithms = groups.map((rows) => {
    const power = exponent ?? 0.16 * (Math.log(rows.length) / Math.log(1.6)) ** 1.8;
    return power * Math.log(Math.max(meanDistance(space, rows, random), Number.MIN_VALUE)) - Math.log(rows.length);
  });
  const most = logarithms.reduce((a, b) => Math.max(a, b));
  return logarithms.map((logarithm) => Math.exp(logarithm - most));
}

/**
 * Clusters all the rows, and runs SMOTE inside the clusters that a class dominates, giving more new rows to the sparser
 * ones. Douzas, Bacao and Last 2018, "Improving imbalanced learning through a heuristic oversampling method based on
 * k-means and SMOTE".
 *
 * The paper's exponent is the number of columns. The default here is imbalanced-learn's, which grows with the cluster.
 *
 * @example
 * kmeansSmote({ clusters: 50 }).resample({ x, y }, { seed: 7 });
 */
export const kmeansSmote = /* @__PURE__ */ defineSampler({
  method: 'kmeansSmote',
  options: {
    k: { ...kOption, default: 2 },
    clusters: integer({
      about: 'The number of clusters.',
      default: 8,
      min: 1,
      python: ['kmeans_estimator', 'n_clusters'],
    }),
    share: real({
      about: 'The least share of a cluster that a class must have to grow there.',
      default: 0.5,
      min: 0,
      max: 1,
      python: ['cluster_balance_threshold'],
    }),
    exponent: real({
      about: 'How strongly sparse clusters are favored. By default it grows with the size of the cluster.',
      min: 0,
      max: 1e6,
      python: ['density_exponent'],
    }),
    target: targetOption,
    scale: scaleOption,
  },
  plan(dataset, { k, clusters, share, exponent, target, scale }, run) {
    const { features } = dataset;
    const clustering = once(() => {
      const space = spaceOf(features, scale);
      const count = limitNeighbors(run, 'clusters', clusters, 'the data', space.points.rows, space.points.rows);
      const { indices } = kmeans(run.backend, space, count, run.random.fork('clusters'));
      return { space, indices, members: positionsByCode(indices, count) };
    });
    return growClasses(dataset, target, run, (job) => {
      const { space, indices, members } = clustering();
      const groups = positionsByCode(pick(indices, job.rows), members.length).filter(
        ({ length }, cluster) => length > k && length >= share * members[cluster].length,
      );
      if (groups.length === 0) return fallBackOnSmote(features, job, { k, scale }, run, 'no cluster was rich enough');
      const rows = groups.map((group) => pick(job.rows, group));
      const weights = sparsities(space, rows, exponent, job.random.fork('pairs'));
      return splitJob(job, groups, weights).map((part) => smoteClass(features, part, { k, scale }, run));
    });
  },
});
