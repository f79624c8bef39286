/** Cross-validation in three stages: `prepareFolds`, `runFold` for each fold in any order or place, and a summary. */

import type { Run } from '../backend/run.js';
import { count, fail, show } from '../core/errors.js';
import { integer, type Settings } from '../core/options.js';
import { type Dataset, subsetDataset } from '../data/dataset.js';
import { gatherRows } from '../data/matrix.js';
import { calibrate } from '../models/calibration.js';
import { decide } from '../models/decision.js';
import { fitDataset, inFold } from '../models/honest.js';
import { type Learner, readTrainingData } from '../models/learner.js';
import { foldsOption } from '../models/out-of-fold.js';
import { spread } from '../pool/spread.js';
import { assignFolds, type Fold, holdOut } from '../splits/parts.js';
import { timeOrderedFold } from '../splits/time.js';
import { refuseResampled } from './call.js';
import { choosePositive, rarePositiveOption } from './positive.js';
import { timeOptions, timesOf, withoutTime } from './time.js';

export const foldOptions = {
  folds: foldsOption,
  repeats: integer({
    about: 'How many times to draw the folds afresh. More repeats give narrower intervals.',
    default: 1,
    min: 1,
    max: 1000,
    python: ['n_repeats'],
  }),
  ...timeOptions,
  positive: rarePositiveOption,
};

/** Checked data and its folds. They follow from the data, the options and the seed alone. */
export interface Folds {
  readonly dataset: Dataset;
  readonly run: Run;
  readonly kind: 'stratified' | 'grouped' | 'time';
  readonly folds: number;
  readonly repeats: number;
  /** Of two classes, the code of the one to detect. */
  readonly positive?: number;
  /** What the split itself has to say. */
  readonly notes: readonly string[];
  /** Folds are numbered from 0 to `folds` × `repeats` − 1, repeat after repeat. */
  at(index: number): Fold;
}

export function prepareFolds(learner: Learner, data: unknown, settings: Settings<typeof foldOptions>, run: Run): Folds {
  const { folds, repeats, gap } = settings;
  refuseResampled(data);
  const dataset = readTrainingData(learner, withoutTime(data, settings), run);
  const { labels, groups } = dataset;
  const times = timesOf(data as { x: unknown }, settings, labels.codes.length);
  if (times !== undefined && repeats > 1)
    fail('INVALID_OPTION', 'time falls into folds in one way only, so "repeats" must be 1.');
  for (const [code, size] of labels.counts.entries()) {
    if (size >= folds || learner.regression) continue;
    run.note(
      `class ${show(labels.classes[code])} has only ${count(size, 'row')}, so some of the ${folds} folds test none.`,
    );
  }
  const assignments: Int32Array[] = [];
  const at = (index: number) => {
    if (times !== undefined) return timeOrderedFold(times, (index + 1) / (folds + 1), (index + 2) / (folds + 1), gap);
    const repeat = Math.floor(index / folds);
    assignments[repeat] ??= assignFolds(dataset, folds, run.random.fork('folds', repeat));
    return holdOut(assignments[repeat], index % folds);
  };
  const kind = times !== undefined ? 'time' : groups !== undefined ? 'grouped' : 'stratified';
  return {
    dataset,
    run,
    kind,
    folds,
    repeats,
    positive: choosePositive(labels, settings.positive),
    notes: [...run.notes],
    at,
  };
}

/** What one fold's model said of its held-out rows. It can be sent from a worker as it is. */
export interface FoldResult {
  readonly test: Int32Array;
  readonly trainingRows: number;
  /** Probabilities, rows × classes, or the numbers that a regression predicts. */
  readonly scores: Float64Array;
  /** Class codes. A regression has none. */
  readonly predicted: Int32Array;
  readonly notes: readonly string[];
}

export function runFold(learner: Learner, { dataset, run, at }: Folds, index: number): FoldResult {
  const { train, test } = at(index);
  const notes: string[] = [];
  const note = (message: string) => {
    run.note(message);
    notes.push(message);
  };
  const own = { ...inFold(run, dataset, train), random: run.random.fork('fold', index), note };
  const { predictor, calibration, decision } = fitDataset(learner, subsetDataset(dataset, train), own);
  const scores = calibrate(predictor.score(gatherRows(dataset.features.matrix, test), run.backend), calibration);
  const predicted = learner.regression ? new Int32Array() : decide(scores, dataset.labels.classes.length, decision);
  return { test, trainingRows: train.length, scores, predicted, notes };
}

export function runFolds(learner: Learner, folds: Folds): FoldResult[] {
  return spread(folds.run, {
    stage: 'folds',
    size: folds.folds * folds.repeats,
    compute: (indices) => indices.map((index) => runFold(learner, folds, index)),
  });
}
