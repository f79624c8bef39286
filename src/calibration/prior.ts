import { fail, within } from '../core/errors.js';
import { readOptions, structured } from '../core/options.js';
import { impliedPair, positiveCode, positiveOption } from '../data/classes.js';
import { isLabelArray, type Label } from '../data/labels.js';
import { sumOf } from '../data/scores.js';
import { alignPerClass, checkSizes, isPerClass, type PerClass, readPerClass } from '../weights/per-class.js';
import type { PriorCalibrator } from './calibrator.js';

const shares = (about: string) =>
  structured<PerClass>({ about, required: true, expected: 'a count or a share for each class', accepts: isPerClass });

const options = {
  trained: shares('The classes’ counts, shares or summed weights in training.'),
  actual: shares('Their counts or shares where the model is used.'),
  positive: positiveOption,
};

/**
 * Undoes a change of class shares, by Bayes' rule (Elkan 2001). It suits random sampling and class weights on a
 * well-calibrated learner. After SMOTE it overshoots: calibrate on held-out rows instead.
 *
 * @example
 * calibrate(priorCorrection({ trained: [1, 1], actual: classCounts(y) }), probabilities);
 */
export function priorCorrection(given: { trained: PerClass; actual: PerClass; positive?: Label }): PriorCalibrator {
  return within('priorCorrection', () => {
    const settings = readOptions(options, given);
    const named = isLabelArray(settings.actual) ? 'trained' : 'actual';
    const { classes } = readPerClass(settings[named], named);
    if (classes.length < 2) fail('INVALID_LABELS', `${named} must name at least two classes.`);
    const [trained, actual] = (['trained', 'actual'] as const).map((name) => {
      const sizes = alignPerClass(settings[name], classes, name);
      checkSizes(classes, sizes, name);
      const total = sumOf(sizes);
      return sizes.map((size) => size / total);
    });
    const calibrator = { method: 'prior', factors: actual.map((share, code) => share / trained[code]) } as const;
    if (settings.positive === undefined && !impliedPair(classes)) return calibrator;
    const positive = positiveCode(classes, settings.positive);
    return classes.length === 2 ? { ...calibrator, positive } : calibrator;
  });
}
