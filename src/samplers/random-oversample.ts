import { allocateOrigin, type Origin } from '../data/origin.js';
import { type ClassJob, growClasses } from './per-class.js';
import { evenQuotas } from './quota.js';
import { defineSampler } from './sampler.js';
import { targetOption } from './target.js';

/** `amount` copies of a class's rows, in input order. No row is copied twice more than another. */
export function copyEvenly({ rows, amount, random }: ClassJob): Origin {
  const copies = allocateOrigin(amount);
  const quotas = evenQuotas(amount, rows.length, random.fork('quotas'));
  for (let seed = 0, at = 0; seed < rows.length; seed++) {
    for (const end = at + quotas[seed]; at < end; at++) copies.row[at] = rows[seed];
  }
  return copies;
}

/**
 * Grows the smaller classes with copies of their own rows.
 *
 * Drawing with replacement would copy some rows many times and others never. Here every row is copied equally often,
 * and a draw decides only which rows get the remainder.
 *
 * @example
 * randomOversample({ target: { ratio: 0.5 } }).resample({ x, y }, { seed: 7 });
 */
export const randomOversample = /* @__PURE__ */ defineSampler({
  method: 'randomOversample',
  options: { target: targetOption },
  plan: (dataset, { target }, run) => growClasses(dataset, target, run, copyEvenly),
});
