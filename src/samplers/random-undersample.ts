import { shrinkClasses } from './per-class.js';
import { defineSampler } from './sampler.js';
import { targetOption } from './target.js';

/**
 * Shrinks the larger classes by keeping a uniform sample of each, without replacement.
 *
 * @example
 * randomUndersample({ target: { counts: { ham: 1000 } } }).resample({ x, y }, { seed: 7 });
 */
export const randomUndersample = /* @__PURE__ */ defineSampler({
  method: 'randomUndersample',
  options: { target: targetOption },
  plan: (dataset, { target }, run) =>
    shrinkClasses(dataset, target, run, ({ rows, amount, random }) =>
      random.shuffle(rows.slice(), amount).subarray(0, amount),
    ),
});
