import { within } from '../core/errors.js';
import type { Label } from '../data/labels.js';
import { readModel } from '../models/file.js';
import { createModel, type Model } from '../models/model.js';

/**
 * Opens a saved model, given the result of `toJSON` or its JSON text. A damaged or newer file is refused.
 *
 * @example
 * const model = loadModel(await readFile('fraud.json', 'utf8'));
 */
export function loadModel<Prediction = Label>(json: unknown): Model<Prediction> {
  return within('loadModel', () => createModel(readModel(json))) as Model<Prediction>;
}
