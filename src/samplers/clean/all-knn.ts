import { flag } from '../../core/options.js';
import { defineSampler } from '../sampler.js';
import { edit, editingOptions } from './editing.js';

/**
 * Runs `editedNeighbors` with 1 neighbor, then 2, and so on up to k. Tomek 1976, "An Experiment with the Edited
 * Nearest-Neighbor Rule". The paper judges every round on the full data. Here, as in imbalanced-learn, each round sees
 * what the last one left.
 *
 * @example
 * allKnn({ k: 5 }).resample({ x, y });
 */
export const allKnn = /* @__PURE__ */ defineSampler({
  method: 'allKnn',
  options: {
    ...editingOptions,
    pastSmallest: flag({
      about: 'Go on after a round leaves a class smaller than the one that was the smallest.',
      default: false,
      python: ['allow_minority'],
    }),
  },
  plan: (dataset, settings, run) =>
    edit(dataset, settings, { most: settings.k, widening: true, pastSmallest: settings.pastSmallest }, run),
});
