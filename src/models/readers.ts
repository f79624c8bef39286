import { readAverage } from './average.js';
import type { Column } from './columns.js';
import { readLinear } from './linear/predictor.js';
import type { Predictor, PredictorReader } from './predictor.js';
import { damaged, savedChoice, savedObject } from './saved.js';
import { readRbf } from './svm/predictor.js';
import { readTrees } from './trees/read.js';

/** The reader of each kind of predictor. A kind, once released, stays for good. */
export const readers: Readonly<Record<string, PredictorReader>> = {
  average: readAverage,
  linear: readLinear,
  rbf: readRbf,
  trees: readTrees,
};

/** Far deeper than any real ensemble of ensembles, and far shallower than the call stack. */
const DEEPEST = 64;

/** `outputs` is the number of classes, or 1 for regression. */
export function readPredictor(saved: unknown, columns: readonly Column[], outputs: number): Predictor {
  const load = (value: unknown, path: string, depth: number): Predictor => {
    if (depth > DEEPEST) damaged('predictor', 'is nested too deeply');
    const part = savedObject(value, path);
    return readers[savedChoice(part.kind, `${path}.kind`, Object.keys(readers))](part, path, {
      columns,
      outputs,
      load: (inner, innerPath) => load(inner, innerPath, depth + 1),
    });
  };
  return load(saved, 'predictor', 0);
}
