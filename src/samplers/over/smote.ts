import { fail } from '../../core/errors.js';
import { choice } from '../../core/options.js';
import { scaleOption } from '../../neighbors/space.js';
import { valueDifferenceSpace } from '../../neighbors/value-difference.js';
import { growClasses } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { targetOption } from '../target.js';
import { kOption, smoteClass } from './blends.js';

export const smoteOptions = {
  k: kOption,
  target: targetOption,
  scale: scaleOption,
  categoryDistance: choice(['mismatch', 'valueDifference'], {
    about: 'Counts the categories that differ or, where every column is categorical, compares their class shares.',
    default: 'mismatch',
  }),
};

/**
 * Grows the smaller classes with new rows, each a random step from one of the class's rows toward one of its k nearest
 * neighbors in the class. Chawla, Bowyer, Hall and Kegelmeyer 2002, "SMOTE: Synthetic Minority Over-sampling Technique".
 * With categorical columns it is that paper's SMOTE-NC, or SMOTE-N: a new row takes the commonest category among its
 * seed's neighbors.
 *
 * The paper's pseudocode draws a step for each column. As its text describes, one step serves the whole row here, so a
 * new row lies on the segment between its parents. Its SMOTE-N compares categories by value difference. That is an
 * option here, so that by default a class's new rows depend on its own rows alone, whatever the columns.
 *
 * @example
 * const { x, y, origin, report } = smote({ k: 5 }).resample({ x: rows, y: labels }, { seed: 7 });
 */
export const smote = /* @__PURE__ */ defineSampler({
  method: 'smote',
  options: smoteOptions,
  plan(dataset, { k, target, scale, categoryDistance }, run) {
    const { features } = dataset;
    const byValue = categoryDistance === 'valueDifference';
    if (byValue && features.columns.some(({ kind }) => kind === 'numeric')) {
      fail('INVALID_OPTION', 'categoryDistance "valueDifference" needs every column to be categorical. Leave it out.');
    }
    return growClasses(dataset, target, run, (job) => {
      const space = byValue ? valueDifferenceSpace(dataset, job.rows) : undefined;
      return smoteClass(features, job, { k, scale, space }, run);
    });
  },
});
