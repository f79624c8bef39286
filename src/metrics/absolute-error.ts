import { within } from '../core/errors.js';
import { type Given, readOptions } from '../core/options.js';
import { readLabels } from '../data/classes.js';
import type { PerRow } from '../data/per-row.js';
import { readColumn, readWeights, weightsOption } from '../data/scores.js';
import { binValues, targetBinOptions } from '../weights/bins.js';
import { definedMean } from './average.js';

const options = { weights: weightsOption, ...targetBinOptions };

/**
 * The mean over the true classes of each one's mean absolute error, for ordered classes such as ratings (Baccianella,
 * Esuli and Sebastiani 2009). For a continuous target, `bins` or `edges` makes the classes.
 */
export function macroAbsoluteError(
  y: PerRow<number>,
  predicted: PerRow<number>,
  given?: Given<typeof options>,
): number {
  return within('macroAbsoluteError', () => {
    const settings = readOptions(options, given);
    const truth = readColumn(y, 'y');
    const guess = readColumn(predicted, 'predicted', truth.length);
    const weights = readWeights(settings.weights, truth.length);
    const binned = (settings.bins ?? settings.edges ?? settings.strategy) !== undefined;
    const { classes, codes } = readLabels(binned ? binValues(truth, settings).y : y);
    const errors = new Float64Array(classes.length);
    const sizes = new Float64Array(classes.length);
    for (let row = 0; row < codes.length; row++) {
      const weight = weights ? weights[row] : 1;
      errors[codes[row]] += weight * Math.abs(truth[row] - guess[row]);
      sizes[codes[row]] += weight;
    }
    return definedMean(Array.from(errors, (error, code) => error / sizes[code]));
  });
}
