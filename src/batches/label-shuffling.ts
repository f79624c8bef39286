import { defineBatches } from './batches.js';
import { shuffledQuotas } from './schedules.js';

/**
 * Label shuffling (Hikvision's entry to ILSVRC 2016): an epoch holds m rows of each class, where m is the size of the
 * largest, so a row appears ⌊m / size⌋ or ⌈m / size⌉ times. The original takes a permutation modulo the class's size,
 * which always gives the extra turn to its first rows; here those rows are drawn anew each epoch.
 *
 * @example
 * for (const rows of labelShuffling(y, { batchSize: 64, seed: 7 }).epoch(0)) train(rows);
 */
export const labelShuffling = /* @__PURE__ */ defineBatches('labelShuffling', {}, ({ counts }) => {
  const largest = counts.reduce((a, b) => Math.max(a, b));
  return shuffledQuotas(counts.length * largest, () => Array.from(counts, () => largest));
});
