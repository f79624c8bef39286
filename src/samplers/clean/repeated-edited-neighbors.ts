import { integer } from '../../core/options.js';
import { defineSampler } from '../sampler.js';
import { edit, editingOptions } from './editing.js';

/**
 * Repeats `editedNeighbors` until a round removes nothing, or leaves a class smaller than the one that was the
 * smallest. Tomek 1976, "An Experiment with the Edited Nearest-Neighbor Rule".
 *
 * @example
 * repeatedEditedNeighbors({ rounds: 10 }).resample({ x, y });
 */
export const repeatedEditedNeighbors = /* @__PURE__ */ defineSampler({
  method: 'repeatedEditedNeighbors',
  options: {
    ...editingOptions,
    rounds: integer({ about: 'The most rounds.', default: 100, min: 1, python: ['max_iter'] }),
  },
  plan: (dataset, settings, run) => edit(dataset, settings, { most: settings.rounds }, run),
});
