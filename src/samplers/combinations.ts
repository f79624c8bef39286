import { planChain } from './chain.js';
import { editedNeighbors } from './clean/edited-neighbors.js';
import { editingOptions } from './clean/editing.js';
import { tomekLinks } from './clean/tomek-links.js';
import { smote, smoteOptions } from './over/smote.js';
import { defineSampler } from './sampler.js';

/**
 * SMOTE, and then `editedNeighbors` on every class. Batista, Prati and Monard 2004, "A Study of the Behavior of Several
 * Methods for Balancing Machine Learning Training Data". `target` holds before the cleaning.
 *
 * @example
 * smoteEnn({ vote: 'majority' }).resample({ x, y }, { seed: 7 });
 */
export const smoteEnn = /* @__PURE__ */ defineSampler({
  method: 'smoteEnn',
  options: { ...smoteOptions, editK: { ...editingOptions.k, python: ['enn'] }, vote: editingOptions.vote },
  plan: (dataset, { editK, vote, ...growing }, run) =>
    planChain(
      [smote(growing), editedNeighbors({ k: editK, vote, classes: 'all', scale: growing.scale })],
      dataset,
      run,
    ),
});

/**
 * SMOTE, and then `tomekLinks` on every class, from the same paper as `smoteEnn`. `target` holds before the cleaning.
 *
 * @example
 * smoteTomek().resample({ x, y }, { seed: 7 });
 */
export const smoteTomek = /* @__PURE__ */ defineSampler({
  method: 'smoteTomek',
  options: smoteOptions,
  plan: (dataset, growing, run) =>
    planChain([smote(growing), tomekLinks({ classes: 'all', scale: growing.scale })], dataset, run),
});
