import { defineBatches } from './batches.js';
import { evenBatches } from './schedules.js';

/**
 * Per-batch under-sampling. An epoch uses each row of the smallest class once, beside as many from every other class.
 * Those are drawn afresh for each batch and epoch, so no row is thrown away for good.
 *
 * @example
 * for (const rows of undersampledBatches(y, { batchSize: 64, seed: 7 }).epoch(0)) train(rows);
 */
export const undersampledBatches = /* @__PURE__ */ defineBatches('undersampledBatches', {}, ({ counts }) =>
  evenBatches(counts.length * counts.reduce((a, b) => Math.min(a, b)), counts.length),
);
