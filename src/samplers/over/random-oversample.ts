import { real } from '../../core/options.js';
import { columnsOfKind } from '../../data/columns.js';
import { growClasses } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { checkStrata, strataOptions, stratifiedJobs } from '../strata.js';
import { targetOption } from '../target.js';
import { copyEvenly, deviationsAmong, jitterRows } from './copies.js';

/** Silverman's rule of thumb for the width of a Gaussian kernel, in standard deviations. */
function bandwidth(rows: number, columns: number): number {
  return (4 / ((columns + 2) * rows)) ** (1 / (columns + 4));
}

/**
 * Grows the smaller classes with copies of their own rows.
 *
 * Drawing with replacement would copy some rows many times and others never. Here every row is copied equally often,
 * and a draw decides only which rows get the remainder. With `jitter` it is the smoothed bootstrap of Menardi and
 * Torelli 2014 (ROSE), whose rows may lie outside the range of their class.
 *
 * @example
 * randomOversample({ target: { ratio: 0.5 }, jitter: 0.2 }).resample({ x, y }, { seed: 7 });
 */
export const randomOversample = /* @__PURE__ */ defineSampler({
  method: 'randomOversample',
  options: {
    target: targetOption,
    jitter: real({
      about: 'Gaussian noise on the numeric cells of each copy, as a multiple of the usual kernel bandwidth.',
      default: 0,
      min: 0,
      max: 1e6,
      python: ['shrinkage'],
    }),
    ...strataOptions,
  },
  check: checkStrata,
  plan: (dataset, settings, run) =>
    growClasses(dataset, settings.target, run, (job) => {
      const { features, labels } = dataset;
      const copies = stratifiedJobs(features, job, settings, run).map(copyEvenly);
      if (settings.jitter === 0) return copies;
      const width = settings.jitter * bandwidth(labels.codes.length, columnsOfKind(features.columns, 'numeric').length);
      const deviations = deviationsAmong(features, job.rows).map((deviation) => width * deviation);
      const noise = job.random.fork('jitter');
      return copies.map((part) => ({ ...part, cells: jitterRows(features, part.row, deviations, noise) }));
    }),
});
