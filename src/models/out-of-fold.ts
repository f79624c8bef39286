import type { Run } from '../backend/run.js';
import { allocate } from '../core/allocate.js';
import { integer } from '../core/options.js';
import { type Dataset, subsetDataset } from '../data/dataset.js';
import { gatherRows } from '../data/matrix.js';
import { holdOut, innerFolds } from '../splits/parts.js';
import { calibrate } from './calibration.js';
import { inFold, sideRun } from './honest.js';
import type { Learner } from './learner.js';

export const foldsOption = /* @__PURE__ */ integer({
  about: 'The number of parts that the rows are split into, each held out in turn.',
  default: 5,
  min: 2,
  max: 1000,
  python: ['cv', 'n_splits'],
});

/** Every row's scores, rows × classes, from a run of the learner that saw neither the row nor its group. */
export function outOfFoldScores(
  learner: Pick<Learner, 'train'>,
  dataset: Dataset,
  wanted: number,
  run: Run,
): Float64Array {
  const { features, labels } = dataset;
  const classes = labels.classes.length;
  const { folds, parts } = innerFolds(dataset, wanted, run.random.fork('inner folds'));
  const scores = allocate(Float64Array, parts.length * classes, 'the held-out scores');
  for (let fold = 0; fold < folds; fold++) {
    const { train, test } = holdOut(parts, fold);
    const { predictor, calibration } = learner.train(
      subsetDataset(dataset, train),
      sideRun(inFold(run, dataset, train), 'inner fold', fold),
    );
    const own = calibrate(predictor.score(gatherRows(features.matrix, test), run.backend), calibration);
    for (let i = 0; i < test.length; i++) {
      for (let code = 0; code < classes; code++) scores[test[i] * classes + code] = own[i * classes + code];
    }
  }
  return scores;
}
