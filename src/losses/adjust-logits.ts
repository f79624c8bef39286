import { count, fail, within } from '../core/errors.js';
import { flag, type Given, readOptions, real } from '../core/options.js';
import { positiveCode, positiveOption } from '../data/classes.js';
import type { Label } from '../data/labels.js';
import { readScores, type Scores, type Shaped, shapeLike, sumOf } from '../data/scores.js';
import { checkSizes, type PerClass, readPerClass } from '../weights/per-class.js';
import { LOGIT } from './loss.js';

export const tauOption = /* @__PURE__ */ real({
  about: 'The strength of the logit adjustment. At 1, it aims at balanced accuracy.',
  default: 1,
  min: 0,
  max: 100,
});

const options = {
  tau: tauOption,
  training: flag({
    about: 'Add the offsets, ahead of a loss, instead of subtracting them to predict.',
    default: false,
  }),
  positive: positiveOption,
};

/** τ ln(share) for each class, by ascending label. */
export function priorOffsets(counts: PerClass, tau: number): { classes: Label[]; offsets: number[] } {
  const { classes, values } = readPerClass(counts, 'counts');
  checkSizes(classes, values, 'counts');
  const total = sumOf(values);
  return { classes, offsets: values.map((size) => tau * Math.log(size / total)) };
}

/**
 * Logit adjustment (Menon et al. 2021): subtracts τ ln(share) from each class's logit of a model that was trained
 * with no remedy. Or, with `training`, adds it ahead of the loss; the model's own logits then need no adjusting.
 *
 * @example
 * adjustLogits(logits, classCounts(trainingLabels));
 */
export function adjustLogits<Logits extends Scores>(
  logits: Logits,
  counts: PerClass,
  given?: Given<typeof options>,
): Shaped<Logits> {
  return within('adjustLogits', () => {
    const { tau, training, positive } = readOptions(options, given);
    const { classes, offsets } = priorOffsets(counts, training ? tau : -tau);
    const { data, rows, columns } = readScores(logits, 'logits', LOGIT);
    let shifts = offsets;
    if (columns === 1 && classes.length === 2) {
      const code = positiveCode(classes, positive);
      shifts = [offsets[code] - offsets[1 - code]];
    } else if (columns !== classes.length && rows > 0) {
      fail('INVALID_DATA', `logits has ${count(columns, 'column')}, but counts has ${classes.length} classes.`);
    }
    const shifted = new Float64Array(data.length);
    for (let start = 0; start < data.length; start += columns) {
      for (let k = 0; k < columns; k++) shifted[start + k] = data[start + k] + shifts[k];
    }
    return shapeLike(logits, { data: shifted, rows, columns });
  });
}
