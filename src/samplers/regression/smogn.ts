import { sequence } from '../../core/allocate.js';
import { real } from '../../core/options.js';
import type { Random } from '../../core/random.js';
import { firstAtLeast } from '../../core/search-sorted.js';
import { allocateOrigin } from '../../data/origin.js';
import { pick, positionsWhere } from '../../data/per-row.js';
import { deviationOf, medianOf } from '../../data/summaries.js';
import { type Space, spaceOf, squaredDistance } from '../../neighbors/space.js';
import { smoteClass } from '../over/blends.js';
import { deviationsAmong, jitterRows } from '../over/copies.js';
import { pickNewRows } from '../plan.js';
import { defineSampler } from '../sampler.js';
import { balanceBins, binOptions, blendValues, checkBins } from './bins.js';

/** In a range with more rows than this, a row's median distance to the rest is taken from a sample. */
const MOST_COMPARED = 128;

/** For each row, the square of half its median distance to the others. */
function safeDistances(space: Space, random: Random): Float64Array {
  const { rows } = space.points;
  const compared = random.shuffle(sequence(rows)).subarray(0, MOST_COMPARED);
  const distances = new Float64Array(compared.length);
  return new Float64Array(rows).map((_, row) => {
    let count = 0;
    for (const other of compared) if (other !== row) distances[count++] = Math.sqrt(squaredDistance(space, row, other));
    return (medianOf(distances.subarray(0, count)) / 2) ** 2;
  });
}

/**
 * `smoter`, except where the neighbor is farther than half the seed's median distance to its range. Such a blend is
 * unsafe, so the new row is the seed with Gaussian noise on its numbers and its target, and may lie outside the range.
 * Branco, Torgo and Ribeiro 2017, "SMOGN: a Pre-processing Approach for Imbalanced Regression".
 *
 * The paper redraws a noisy row's categories. Here they stay the seed's.
 *
 * @example
 * smogn({ scale: 'standard' }).resample({ x: houses, y: 'price' }, { seed: 7 });
 */
export const smogn = /* @__PURE__ */ defineSampler({
  method: 'smogn',
  task: 'regression',
  options: {
    ...binOptions,
    jitter: real({
      about: "The noise, in each column's standard deviations.",
      default: 0.02,
      min: 0,
      max: 1,
      python: ['pert'],
    }),
  },
  check: checkBins,
  plan: (observations, settings, run) =>
    balanceBins(observations, settings, run, (job, values) => {
      const { features } = observations;
      const { rows, amount, random } = job;
      const space = spaceOf(features, settings.scale, rows);
      const made = smoteClass(features, job, { ...settings, space }, run);
      const limits = safeDistances(space, random.fork('compared'));
      const isSafe = made.row.map((row, at) => {
        const [seed, neighbor] = [firstAtLeast(rows, row), firstAtLeast(rows, made.neighbor[at])];
        return Number(made.neighbor[at] < 0 || squaredDistance(space, seed, neighbor) < limits[seed]);
      });
      const blends = pickNewRows(
        made,
        positionsWhere(amount, (at) => isSafe[at] === 1),
      );
      const seeds = made.row.filter((_, at) => isSafe[at] === 0);
      const noise = random.fork('jitter');
      const deviations = deviationsAmong(features, rows).map((deviation) => settings.jitter * deviation);
      const noisy = {
        ...allocateOrigin(seeds.length),
        row: seeds,
        cells: jitterRows(features, seeds, deviations, noise),
      };
      const spread = settings.jitter * deviationOf(pick(values, rows));
      const y = pick(values, seeds).map((value) => value + spread * noise.normal());
      return { parts: [blends, noisy], y: [blendValues(values, blends), y] };
    }),
});
