import type { Run } from '../backend/run.js';
import { count } from '../core/errors.js';
import { integer } from '../core/options.js';
import type { Features } from '../data/features.js';
import { allocateOrigin, type Origin } from '../data/origin.js';
import { neighborsAmong } from '../neighbors/among.js';
import { type ClassJob, growClasses } from './per-class.js';
import { evenQuotas } from './quota.js';
import { copyEvenly } from './random-oversample.js';
import { defineSampler } from './sampler.js';
import { targetOption } from './target.js';

function smoteClass(features: Features, job: ClassJob, wantedK: number, run: Run): Origin {
  const { name, rows, amount, random } = job;
  const k = Math.min(wantedK, rows.length - 1);
  if (k === 0) {
    run.note(`${name} has only one row, so it is copied.`);
    return copyEvenly(job);
  }
  if (k < wantedK) run.note(`${name} has only ${count(rows.length, 'row')}, so k is ${k} for it, not ${wantedK}.`);

  const { indices } = neighborsAmong(run.backend, features, rows, k);
  const quotas = evenQuotas(amount, rows.length, random.fork('quotas'));
  const draws = random.fork('blends');
  const { row, neighbor, step } = allocateOrigin(amount);
  for (let seed = 0, at = 0; seed < rows.length; seed++) {
    for (const end = at + quotas[seed]; at < end; at++) {
      row[at] = rows[seed];
      neighbor[at] = rows[indices[seed * k + draws.below(k)]];
      step[at] = draws.uniform();
    }
  }
  return { row, neighbor, step };
}

/**
 * Grows the smaller classes with new rows, each a random step from one of the class's rows toward one of its k nearest
 * neighbors in the class. Chawla, Bowyer, Hall and Kegelmeyer 2002, "SMOTE: Synthetic Minority Over-sampling Technique".
 *
 * The paper's pseudocode draws a step for each column. As its text describes, one step serves the whole row here, so a
 * new row lies on the segment between its parents.
 *
 * @example
 * const { x, y, origin, report } = smote({ k: 5 }).resample({ x: rows, y: labels }, { seed: 7 });
 */
export const smote = /* @__PURE__ */ defineSampler({
  method: 'smote',
  options: {
    k: integer({ about: 'The neighbors that a row may blend with.', default: 5, min: 1, python: ['k_neighbors'] }),
    target: targetOption,
  },
  plan: (dataset, { k, target }, run) =>
    growClasses(dataset, target, run, (job) => smoteClass(dataset.features, job, k, run)),
});
