import { fail } from '../../core/errors.js';
import { once } from '../../core/once.js';
import { choice, type Settings } from '../../core/options.js';
import { allCategorical, type Column } from '../../data/columns.js';
import { scaleOption } from '../../neighbors/space.js';
import { valueDifferences } from '../../neighbors/value-difference.js';
import { growClasses } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { targetOption } from '../target.js';
import { kOption, smoteClass } from './blends.js';

export const smoteOptions = {
  k: kOption,
  target: targetOption,
  scale: scaleOption,
  categoryDistance: choice(['mismatch', 'valueDifference'], {
    about: 'Counts the categories that differ, or compares their class shares: the default if no column is numeric.',
  }),
};

/** Whether SMOTE measures by value difference, which reads the rows of every class. */
export function usesValueDifference(
  { categoryDistance }: Settings<typeof smoteOptions>,
  columns: readonly Column[],
): boolean {
  return categoryDistance === undefined ? allCategorical(columns) : categoryDistance === 'valueDifference';
}

/**
 * Grows the smaller classes with new rows, each a random step from one of the class's rows toward one of its k nearest
 * neighbors in the class. Chawla, Bowyer, Hall and Kegelmeyer 2002, "SMOTE: Synthetic Minority Over-sampling Technique".
 * With some categorical columns it is that paper's SMOTE-NC: a new row takes the commonest category among its seed's
 * neighbors. With no others it is SMOTE-N, which finds neighbors by value difference and gives the seed a vote too.
 *
 * The paper's pseudocode draws a step for each column. As its text describes, one step serves the whole row here, so a
 * new row lies on the segment between its parents.
 *
 * @example
 * const { x, y, origin, report } = smote({ k: 5 }).resample({ x: rows, y: labels }, { seed: 7 });
 */
export const smote = /* @__PURE__ */ defineSampler({
  method: 'smote',
  options: smoteOptions,
  plan(dataset, settings, run) {
    const { features } = dataset;
    const { k, target, scale } = settings;
    const byValue = usesValueDifference(settings, features.columns);
    if (byValue && !allCategorical(features.columns)) {
      fail('INVALID_OPTION', 'categoryDistance "valueDifference" needs every column to be categorical. Leave it out.');
    }
    const place = once(() => valueDifferences(dataset));
    return growClasses(dataset, target, run, (job) => {
      const space = byValue ? place()(job.rows) : undefined;
      return smoteClass(features, job, { k, scale, space }, run);
    });
  },
});
