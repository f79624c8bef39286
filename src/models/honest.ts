import type { Run } from '../backend/run.js';
import { sequence } from '../core/allocate.js';
import { type Dataset, subsetDataset } from '../data/dataset.js';
import { labelsFromCodes } from '../data/labels.js';
import { gatherRows } from '../data/matrix.js';
import { pick } from '../data/per-row.js';
import { holdOut, innerFolds } from '../splits/parts.js';
import { rawDecision } from './calibration.js';
import { fitCalibration, type HeldOut } from './fit-calibration.js';
import type { Learner, Trained } from './learner.js';
import { weightsLike } from './validation.js';

const FOLDS = 5;

/** Folds are run until every class has this many held-out rows, so a large set pays for one extra fit only. */
const ENOUGH_ROWS = 300;

/** A calibration has few parameters, so a larger class is sampled, and the sample weighted up. */
const MOST_ROWS = 5000;

/** The same call, with a random stream of its own and without notes, for a fit that the user never sees. */
export function sideRun(run: Run, ...keys: (string | number)[]): Run {
  return { ...run, random: run.random.fork(...keys), note() {} };
}

/** The same call, for a fit on the training rows of a fold. */
export function inFold(run: Run, { labels }: Dataset, train: Int32Array): Run {
  return { ...run, share: ((run.share ?? 1) * train.length) / labels.codes.length };
}

/** Up to MOST_ROWS of each class among `rows`. */
function sampleRows({ labels }: Dataset, rows: Int32Array, run: Run): Int32Array {
  const taken = new Int32Array(labels.classes.length);
  const shuffled = run.random.fork('calibration rows').shuffle(rows.slice());
  return shuffled.filter((row) => taken[labels.codes[row]]++ < MOST_ROWS).sort();
}

/** Some of a dataset's rows, and their scores. */
interface Scored {
  readonly rows: readonly number[];
  readonly scores: readonly number[];
}

/** Weights the rows so that each class has its weight in the whole dataset. */
function standIn(dataset: Dataset, { rows, scores }: Scored): HeldOut {
  const own = new Int32Array(rows);
  const labels = labelsFromCodes(dataset.labels.classes, pick(dataset.labels.codes, own));
  const weights = weightsLike(dataset, { labels, weights: dataset.weights && pick(dataset.weights, own) });
  return { scores: new Float64Array(scores), codes: labels.codes, weights };
}

/** The model's own scores of rows that it never saw, for each class in which most rows are such. */
function outOfBagScores({ outOfBag }: Trained, dataset: Dataset, run: Run): Scored {
  const { labels, groups } = dataset;
  // A row's group may be in the bag when the row is not.
  if (outOfBag === undefined || groups !== undefined) return { rows: [], scores: [] };
  const classes = labels.classes.length;
  const rows = sampleRows(dataset, sequence(labels.codes.length), run);
  const scores = outOfBag(rows);
  const isScored = (at: number) => !Number.isNaN(scores[at * classes]);
  const { counts } = labelsFromCodes(
    labels.classes,
    pick(
      labels.codes,
      rows.filter((_, at) => isScored(at)),
    ),
  );
  const covered = counts.map((size, code) => Number(2 * size >= Math.min(labels.counts[code], MOST_ROWS)));
  const counted = (at: number) => isScored(at) && covered[labels.codes[rows[at]]] === 1;
  return {
    rows: [...rows.filter((_, at) => counted(at))],
    scores: [...scores.filter((_, cell) => counted(Math.floor(cell / classes)))],
  };
}

/** Adds held-out scores for each class that `known` lacks. */
function withFoldScores(known: Scored, learner: Learner, dataset: Dataset, run: Run): Scored {
  const { labels } = dataset;
  const lacking = labels.counts.slice();
  for (const row of known.rows) lacking[labels.codes[row]] = 0;
  if (lacking.every((size) => size === 0)) return known;
  const { parts } = innerFolds(dataset, FOLDS, run.random.fork('calibration folds'));
  const wanted = lacking.map((size) => Math.min(size, ENOUGH_ROWS));
  let { rows, scores } = known;
  for (let fold = 0; wanted.some((size) => size > 0); fold++) {
    const { train, test } = holdOut(parts, fold);
    const { predictor } = learner.train(
      subsetDataset(dataset, train),
      sideRun(inFold(run, dataset, train), 'calibration', fold),
    );
    const sample = sampleRows(
      dataset,
      test.filter((row) => lacking[labels.codes[row]] > 0),
      run,
    );
    for (const row of sample) wanted[labels.codes[row]]--;
    rows = rows.concat([...sample]);
    scores = scores.concat([...predictor.score(gatherRows(dataset.features.matrix, sample), run.backend)]);
  }
  return { rows, scores };
}

/**
 * Trains a learner, and makes its probabilities match the true class shares. Skewed scores are calibrated on original
 * rows that were out of bag or, failing that, held out from further runs of the whole learner, resampling included.
 * The result's probabilities are `calibrate(predictor.score(x, backend), calibration)`.
 */
export function fitDataset(learner: Learner, dataset: Dataset, run: Run): Trained {
  const trained = learner.train(dataset, run);
  if (!trained.skewed) return trained;
  const known = outOfBagScores(trained, dataset, run);
  const heldOut = standIn(dataset, withFoldScores(known, trained.understudy ?? learner, dataset, run));
  const calibration = fitCalibration(heldOut, dataset.labels.classes.length);
  return { ...trained, skewed: false, calibration, decision: trained.decision ?? rawDecision(calibration) };
}
