import { defineSampler } from '../sampler.js';
import { edit, editingOptions } from './editing.js';

/**
 * Removes the rows whose k nearest neighbors disagree with their label. Wilson 1972, "Asymptotic Properties of Nearest
 * Neighbor Rules Using Edited Data". The paper's rule is `vote: 'majority'`; the default is stricter.
 *
 * @example
 * editedNeighbors({ k: 3, vote: 'majority' }).resample({ x, y });
 */
export const editedNeighbors = /* @__PURE__ */ defineSampler({
  method: 'editedNeighbors',
  options: editingOptions,
  plan: (dataset, settings, run) => edit(dataset, settings, { most: 1 }, run),
});
