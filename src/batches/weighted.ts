import { structured } from '../core/options.js';
import { sumOf } from '../data/scores.js';
import { batchesPerEpochOption, defineBatches } from './batches.js';
import { shuffledQuotas } from './schedules.js';

const options = {
  temperature: structured<number>({
    about: 'From 1, the natural class shares, to Infinity, equal shares.',
    default: 2,
    expected: 'a number from 1 (natural shares) to Infinity (equal shares)',
    accepts: (value) => typeof value === 'number' && value >= 1,
  }),
  batchesPerEpoch: batchesPerEpochOption,
};

/**
 * Gives each class a share of the epoch in proportion to size^(1 / temperature). At 1, an epoch is a plain shuffle;
 * at 2, it is square-root sampling (Mahajan et al. 2018).
 *
 * @example
 * for (const rows of weightedBatches(y, { batchSize: 64, temperature: 3, seed: 7 }).epoch(0)) train(rows);
 */
export const weightedBatches = /* @__PURE__ */ defineBatches(
  'weightedBatches',
  options,
  ({ codes, counts }, { batchSize, temperature, batchesPerEpoch }) => {
    const length = batchesPerEpoch === undefined ? codes.length : batchesPerEpoch * batchSize;
    const shares = Array.from(counts, (size) => size ** (1 / temperature));
    const scale = length / sumOf(shares);
    // Rounding the running total at a random offset keeps each quota within one row of its share, and right on average.
    return shuffledQuotas(length, (random) => {
      const offset = random.uniform();
      let due = 0;
      let given = 0;
      return shares.map((share, code) => {
        due += share * scale;
        const reached = code === shares.length - 1 ? length : Math.min(length, Math.floor(due + offset));
        const quota = reached - given;
        given = reached;
        return quota;
      });
    });
  },
);
