import type { Run } from '../backend/run.js';
import { allocate, sequence } from '../core/allocate.js';
import { fail } from '../core/errors.js';
import { type Dataset, subsetDataset } from '../data/dataset.js';
import { type Labels, labelsFromCodes } from '../data/labels.js';
import { gatherRows } from '../data/matrix.js';
import { pick, positionsWhere } from '../data/per-row.js';
import { afterSetUp } from '../pool/spread.js';
import { drawPerClass, type Fold, holdOut, innerFolds } from '../splits/parts.js';
import { rawDecision } from './calibration.js';
import { cheapestDecision, weighByCosts } from './cost-vectors.js';
import { fitCalibration, type HeldOut } from './fit-calibration.js';
import type { Learner, Trained } from './learner.js';
import { asBefore, type Descended, lineageFolds } from './lineage.js';
import { weightsLike } from './validation.js';

const FOLDS = 5;

/** Folds are run until every class has this many held-out rows, so a large set pays for one extra fit only. */
const ENOUGH_ROWS = 300;

/** A calibration has few parameters, so a larger class is sampled, and the sample weighted up. */
function mostRows({ classes }: Labels): number {
  // Each row has a score for every class.
  return Math.max(20, Math.min(5000, Math.floor(2e6 / classes.length ** 2)));
}

/** The same call, with a random stream of its own and without notes, for a fit that the user never sees. */
export function sideRun(run: Run, ...keys: (string | number)[]): Run {
  return { ...run, random: run.random.fork(...keys), note() {} };
}

/** The same call, for a fit on the training rows of a fold. */
export function inFold(run: Run, { labels }: Dataset, train: Int32Array): Run {
  return { ...run, share: ((run.share ?? 1) * train.length) / labels.codes.length };
}

/** Up to `mostRows` of each class among `rows`, ascending. */
function sampleRows({ labels }: Dataset, rows: Int32Array, run: Run): Int32Array {
  const room = new Int32Array(labels.classes.length).fill(mostRows(labels));
  return drawPerClass(labels.codes, rows, room, run.random.fork('calibration rows'));
}

/** Some of a dataset's rows, and their scores. */
interface Scored {
  readonly rows: Int32Array;
  readonly scores: Float64Array;
}

function join(parts: readonly Scored[], classes: number): Scored {
  if (parts.length === 1) return parts[0];
  const rows = new Int32Array(parts.reduce((sum, part) => sum + part.rows.length, 0));
  const scores = allocate(Float64Array, rows.length * classes, 'the held-out scores');
  let at = 0;
  for (const part of parts) {
    rows.set(part.rows, at);
    scores.set(part.scores, at * classes);
    at += part.rows.length;
  }
  return { rows, scores };
}

/** Weights the rows so that each class has its weight in the whole dataset. */
function standIn(dataset: Dataset, { rows, scores }: Scored): HeldOut {
  const labels = labelsFromCodes(dataset.labels.classes, pick(dataset.labels.codes, rows));
  const weights = weightsLike(dataset, { labels, weights: dataset.weights && pick(dataset.weights, rows) });
  return { scores, codes: labels.codes, weights };
}

/** The model's own scores of rows that it never saw, for each class in which most rows are such. */
function outOfBagScores({ outOfBag }: Trained, dataset: Dataset, run: Run): Scored[] {
  const { labels, groups } = dataset;
  // A row's group may be in the bag when the row is not.
  if (outOfBag === undefined || groups !== undefined) return [];
  const classes = labels.classes.length;
  const rows = sampleRows(dataset, sequence(labels.codes.length), run);
  const scores = outOfBag(rows);
  const isScored = (at: number) => !Number.isNaN(scores[at * classes]);
  const { counts } = labelsFromCodes(
    labels.classes,
    pick(labels.codes, pick(rows, positionsWhere(rows.length, isScored))),
  );
  const covered = counts.map((size, code) => Number(2 * size >= Math.min(labels.counts[code], mostRows(labels))));
  const kept = positionsWhere(rows.length, (at) => isScored(at) && covered[labels.codes[rows[at]]] === 1);
  return [
    { rows: pick(rows, kept), scores: gatherRows({ data: scores, rows: rows.length, columns: classes }, kept).data },
  ];
}

/** Each fold by its number, and how many rows of each class the folds hold out between them. */
function foldsOf(dataset: Descended, run: Run): { counts: Int32Array; fold(part: number): Fold } {
  const random = run.random.fork('calibration folds');
  if (dataset.lineage !== undefined) return lineageFolds(dataset, dataset.lineage, FOLDS, random);
  const { parts } = innerFolds(dataset, FOLDS, random);
  return { counts: dataset.labels.counts, fold: (part) => holdOut(parts, part) };
}

/** Held-out scores for each class that `known` lacks. */
function foldScores(known: readonly Scored[], learner: Pick<Learner, 'train'>, dataset: Dataset, run: Run): Scored[] {
  const { labels } = dataset;
  const lacking = labels.counts.slice();
  for (const { rows } of known) for (const row of rows) lacking[labels.codes[row]] = 0;
  if (lacking.every((size) => size === 0)) return [];
  const folds = foldsOf(dataset, run);
  const wanted = lacking.map((size, code) => Math.min(size, folds.counts[code], ENOUGH_ROWS, mostRows(labels)));
  const scored: Scored[] = [];
  for (let fold = 0; wanted.some((size) => size > 0); fold++) {
    const { train, test } = folds.fold(fold);
    const own = sideRun(inFold(run, dataset, train), 'calibration', fold);
    const { predictor } = afterSetUp(
      own,
      () => subsetDataset(dataset, train),
      (rows) => learner.train(rows, own),
    );
    const rows = sampleRows(
      dataset,
      pick(
        test,
        positionsWhere(test.length, (at) => lacking[labels.codes[test[at]]] > 0),
      ),
      run,
    );
    for (const row of rows) wanted[labels.codes[row]]--;
    scored.push({ rows, scores: predictor.score(gatherRows(dataset.features.matrix, rows), run.backend) });
  }
  return scored;
}

/**
 * Trains a learner, and makes its probabilities match the true class shares. Skewed scores are calibrated on original
 * rows that were out of bag or, failing that, held out from further runs of the whole learner, resampling included.
 * The result's probabilities are `calibrate(predictor.score(x, backend), calibration)`.
 */
export function fitDataset(learner: Learner, given: Descended, run: Run): Trained {
  const dataset = weighByCosts(given);
  const trained = learner.train(dataset, run);
  if (given.costs !== undefined && trained.decision !== undefined) {
    const rival = 'and so would the option "costs" or tuneThreshold';
    fail('INVALID_OPTION', `the data's costs set the decision rule, ${rival}. Leave out one of them.`);
  }
  const { lineage } = given;
  if (!trained.skewed && given.costs === undefined && lineage === undefined) return trained;
  const classes = dataset.labels.classes.length;
  // A row out of bag may have a copy or a blend in it.
  const known = lineage ? [] : outOfBagScores(trained, dataset, run);
  const scored = join([...known, ...foldScores(known, trained.understudy ?? learner, dataset, run)], classes);
  const heldOutOf = (whole: Dataset) => standIn(lineage ? asBefore(whole, lineage) : whole, scored);
  const heldOut = heldOutOf(given);
  const calibration = fitCalibration(heldOut, classes);
  const decision =
    given.costs === undefined
      ? (trained.decision ?? rawDecision(calibration))
      : cheapestDecision(given, calibration, scored.rows, heldOut, heldOutOf(dataset));
  return { ...trained, skewed: false, calibration, decision };
}
