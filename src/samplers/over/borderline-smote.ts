import { once } from '../../core/once.js';
import { choice, integer } from '../../core/options.js';
import { pick } from '../../data/per-row.js';
import { scaleOption, spaceOf } from '../../neighbors/space.js';
import { neighborsWithin } from '../../neighbors/within.js';
import { growClasses, limitNeighbors } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { targetOption } from '../target.js';
import { chooseSeeds, drawBlends, fallBackOnSmote, kOption, smoteClass } from './blends.js';
import { foreignShares } from './hardness.js';

/**
 * SMOTE that seeds only the rows in danger: those with another class in at least half of their m nearest neighbors,
 * but not in all. Han, Wang and Mao 2005, "Borderline-SMOTE: A New Over-Sampling Method in Imbalanced Data Sets Learning".
 *
 * Kind 2 blends with the k nearest rows of any class, and goes less than halfway toward one of another class. Its new
 * rows take the categories of the nearer parent, which is always of their own class.
 *
 * @example
 * borderlineSmote({ kind: 2 }).resample({ x, y }, { seed: 7 });
 */
export const borderlineSmote = /* @__PURE__ */ defineSampler({
  method: 'borderlineSmote',
  options: {
    kind: choice([1, 2], { about: 'Kind 1 blends within the class, and kind 2 toward other classes too.', default: 1 }),
    k: kOption,
    m: integer({
      about: 'The neighbors that decide if a row is in danger.',
      default: 10,
      min: 2,
      python: ['m_neighbors'],
    }),
    target: targetOption,
    scale: scaleOption,
  },
  plan(dataset, { kind, k, m, target, scale }, run) {
    const { features, labels } = dataset;
    const space = once(() => spaceOf(features, scale));
    const shares = once(() => foreignShares(dataset, space(), target, 'm', m, run));
    return growClasses(dataset, target, run, (job) => {
      const weights = pick(shares(), job.rows).map((share) => Number(share >= 0.5 && share < 1));
      if (!weights.some(Boolean)) return fallBackOnSmote(features, job, { k, scale }, run, 'no row was on the border');
      if (kind === 1) return smoteClass(features, job, { k, scale, weights }, run);

      const seeds = chooseSeeds(job, weights);
      const reach = limitNeighbors(run, 'k', k, 'the data', labels.codes.length);
      const blends = drawBlends(job, seeds, neighborsWithin(run.backend, space(), reach, seeds.rows).indices);
      for (let at = 0; at < job.amount; at++) if (labels.codes[blends.neighbor[at]] !== job.code) blends.step[at] /= 2;
      return blends;
    });
  },
});
