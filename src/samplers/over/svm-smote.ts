import { once } from '../../core/once.js';
import { integer, real } from '../../core/options.js';
import { LARGEST_CELL } from '../../data/cells.js';
import type { Matrix } from '../../data/matrix.js';
import { pick } from '../../data/per-row.js';
import { penaltyOption } from '../../models/penalty.js';
import { rbfRows, separate } from '../../models/svm/rbf.js';
import { gammaOption } from '../../models/svm/svm.js';
import { scaleOption, spaceOf } from '../../neighbors/space.js';
import { growClasses } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { targetOption } from '../target.js';
import { fallBackOnSmote, kOption, smoteClass } from './blends.js';
import { foreignShares } from './hardness.js';

/** A step away from a neighbor at most triples a cell's size, so rows that pass this make only valid rows. */
function canExtrapolate({ data, columns }: Matrix, rows: Int32Array): boolean {
  return rows.every(
    (row) => !data.subarray(row * columns, (row + 1) * columns).some((cell) => Math.abs(cell) > LARGEST_CELL / 3),
  );
}

/**
 * SMOTE that seeds only a class's support vectors in an RBF SVM. Nguyen, Cooper and Kamei 2011, "Borderline
 * over-sampling for imbalanced data classification".
 *
 * A seed with other classes in at least half of its m nearest neighbors blends toward its k nearest in the class. Any
 * other extrapolates: it steps away from them, so its `step` is negative. Departing from the paper, a seed with only
 * other classes around it is left out as noise, and the SVM sees standardized columns.
 *
 * @example
 * svmSmote({ outStep: 0.25 }).resample({ x, y }, { seed: 7 });
 */
export const svmSmote = /* @__PURE__ */ defineSampler({
  method: 'svmSmote',
  options: {
    k: kOption,
    m: integer({
      about: 'The neighbors that decide if a seed is in danger.',
      default: 10,
      min: 2,
      python: ['m_neighbors'],
    }),
    outStep: real({
      about: 'The longest step away from a neighbor, as a share of its distance.',
      default: 0.5,
      min: 0,
      max: 1,
      python: ['out_step'],
    }),
    c: penaltyOption,
    gamma: gammaOption,
    target: targetOption,
    scale: scaleOption,
  },
  plan(dataset, { k, m, outStep, c, gamma, target, scale }, run) {
    const { features, labels } = dataset;
    const shares = once(() => foreignShares(dataset, spaceOf(features, scale), target, 'm', m, run));
    const rows = once(() => rbfRows(dataset, gamma));
    return growClasses(dataset, target, run, (job) => {
      const { support } = separate(rows(), job.code, new Float64Array(labels.codes.length).fill(c), run);
      const foreign = shares();
      const isSeed = new Float64Array(labels.codes.length);
      for (const row of support) isSeed[row] = Number(foreign[row] < 1);
      const weights = pick(isSeed, job.rows);
      if (!weights.some(Boolean))
        return fallBackOnSmote(features, job, { k, scale }, run, 'no support vector had a neighbor of its class');

      const blends = smoteClass(features, job, { k, scale, weights }, run);
      if (!canExtrapolate(features.matrix, job.rows)) {
        run.note(`${job.name} has cells too large to extrapolate from, so its new rows all lie between their parents.`);
        return blends;
      }
      for (let at = 0; at < job.amount; at++)
        if (foreign[blends.row[at]] < 0.5) blends.step[at] = 0 - outStep * blends.step[at];
      return blends;
    });
  },
});
