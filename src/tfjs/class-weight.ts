import { within } from '../core/errors.js';
import { type Given, readOptions } from '../core/options.js';
import { classesOption, positiveCode, positiveOption, readLabels, recode } from '../data/classes.js';
import { type LabelArray, labelsFromCodes } from '../data/labels.js';
import { weighClasses } from '../weights/class-weights.js';
import { schemeOptions } from '../weights/schemes.js';

const options = { ...schemeOptions, classes: classesOption, positive: positiveOption };

/**
 * The `classWeight` option of `model.fit` and `fitDataset`: a weight for every class, keyed by its index. With
 * `positive`, for a model with one output, that class is 1 and the rest are 0.
 *
 * @example
 * await model.fit(xs, ys, { classWeight: classWeight(y) });
 */
export function classWeight(y: LabelArray, given: Given<typeof options> = {}): Record<number, number> {
  return within('classWeight', () => {
    readOptions(options, given);
    const { classes, positive, ...scheme } = given;
    let labels = classes ? recode(readLabels(y), classes) : readLabels(y);
    if (positive !== undefined) {
      const flagged = positiveCode(labels.classes, positive);
      labels = labelsFromCodes(
        [0, 1],
        labels.codes.map((code) => Number(code === flagged)),
      );
    }
    return Object.fromEntries(weighClasses(labels, scheme).entries());
  });
}
