import { flag } from '../../core/options.js';
import { drawWithReplacement } from '../../models/bagging.js';
import { type ClassJob, shrinkClasses } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { checkStrata, strataOptions, stratifiedJobs } from '../strata.js';
import { targetOption } from '../target.js';

/** A uniform sample of `amount` of the rows, without replacement. */
export function drawRows({ rows, amount, random }: Pick<ClassJob, 'rows' | 'amount' | 'random'>): Int32Array {
  return random.shuffle(rows.slice(), amount).subarray(0, amount);
}

/**
 * Shrinks the larger classes by keeping a uniform sample of each, by default without replacement.
 *
 * @example
 * randomUndersample({ target: { counts: { ham: 1000 } }, stratify: 'region' }).resample({ x, y }, { seed: 7 });
 */
export const randomUndersample = /* @__PURE__ */ defineSampler({
  method: 'randomUndersample',
  options: {
    target: targetOption,
    replacement: flag({ about: 'A row may be drawn again. Its copies follow the kept rows.', default: false }),
    ...strataOptions,
  },
  check: checkStrata,
  plan: (dataset, settings, run) =>
    shrinkClasses(dataset, settings.target, run, (job) => {
      const kept = new Int32Array(job.amount);
      let at = 0;
      for (const stratum of stratifiedJobs(dataset.features, job, settings, run)) {
        const { rows, amount, random } = stratum;
        kept.set(settings.replacement ? drawWithReplacement(rows, amount, random) : drawRows(stratum), at);
        at += amount;
      }
      return kept;
    }),
});
