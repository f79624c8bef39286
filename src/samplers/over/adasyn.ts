import { once } from '../../core/once.js';
import { pick } from '../../data/per-row.js';
import { scaleOption, spaceOf } from '../../neighbors/space.js';
import { growClasses } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { targetOption } from '../target.js';
import { fallBackOnSmote, kOption, smoteClass } from './blends.js';
import { foreignShares } from './hardness.js';

/**
 * SMOTE that seeds each row in proportion to how hard it is: the share of its k nearest neighbors that have another
 * class. He, Bai, Garcia and Li 2008, "ADASYN: Adaptive Synthetic Sampling Approach for Imbalanced Learning".
 *
 * The paper rounds each row's quota, and so misses the target. Here the largest remainders make it up.
 *
 * @example
 * adasyn({ k: 5 }).resample({ x, y }, { seed: 7 });
 */
export const adasyn = /* @__PURE__ */ defineSampler({
  method: 'adasyn',
  options: { k: kOption, target: targetOption, scale: scaleOption },
  plan(dataset, { k, target, scale }, run) {
    const { features } = dataset;
    const shares = once(() => foreignShares(dataset, spaceOf(features, scale), target, 'k', k, run));
    return growClasses(dataset, target, run, (job) => {
      const weights = pick(shares(), job.rows);
      if (!weights.some(Boolean)) return fallBackOnSmote(features, job, { k, scale }, run, 'no row was hard');
      return smoteClass(features, job, { k, scale, weights }, run);
    });
  },
});
