import { within } from '../core/errors.js';
import type { Label } from '../data/labels.js';
import { readAverage } from '../models/average.js';
import { readModel } from '../models/file.js';
import { readLinear } from '../models/linear/predictor.js';
import { createModel, type Model } from '../models/model.js';
import { readRbf } from '../models/svm/predictor.js';
import { readTrees } from '../models/trees/read.js';

/** The reader of each kind of predictor. A kind, once released, stays for good. */
export const predictorReaders = {
  average: readAverage,
  linear: readLinear,
  rbf: readRbf,
  trees: readTrees,
};

/**
 * Opens a saved model, given the result of `toJSON` or its JSON text. A damaged or newer file is refused.
 *
 * @example
 * const model = loadModel(await readFile('fraud.json', 'utf8'));
 */
export function loadModel<Prediction = Label>(json: unknown): Model<Prediction> {
  return within('loadModel', () => createModel(readModel(json, predictorReaders))) as Model<Prediction>;
}
