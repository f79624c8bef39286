import { type Run, type RunOptions, runOptions, startRun } from '../backend/run.js';
import { cellScreen } from '../backend/screen.js';
import { fail, show, within } from '../core/errors.js';
import {
  type Declarations,
  type Given,
  isPlainObject,
  type Option,
  readOptions,
  type Settings,
  structured,
} from '../core/options.js';
import { LARGEST_CELL } from '../data/cells.js';
import { type Dataset, type Observations, readDataset, readObservations, takeCosts } from '../data/dataset.js';
import { isLabelArray, type Label, labelsFromCodes } from '../data/labels.js';
import { type AsyncOptions, callAsync } from '../pool/call.js';
import { afterSetUp } from '../pool/spread.js';
import type { Calibration } from './calibration.js';
import { schemaOf } from './columns.js';
import { readCostVectors, type TrainingData } from './cost-vectors.js';
import type { Decision } from './decision.js';
import { type Description, describe, mapMethods } from './description.js';
import { fitDataset } from './honest.js';
import { type Descended, readLineage } from './lineage.js';
import { createModel, type Model, type ModelParts, type TrainingReport } from './model.js';
import type { Predictor } from './predictor.js';
import { receiveModel, type SentModel } from './transfer.js';

/** A predictor, with what turns its scores into probabilities, and those into classes. */
export interface Fitted {
  readonly predictor: Predictor;
  readonly calibration?: Calibration;
  readonly decision?: Decision;
}

/** What a learner's body returns. */
export interface Trained extends Fitted {
  /**
   * The scores are not the true probabilities, and no formula makes them so. `fitDataset` then calibrates them on
   * held-out rows and, unless there is a `decision`, stores the rule that keeps the highest raw score.
   */
  readonly skewed?: boolean;
  /** Scores the given rows of the dataset with the members that never saw them: `NaN` where every member did. */
  outOfBag?(rows: Int32Array): Float64Array;
  /** A cheaper learner whose scores are distributed alike, to be run in this one's place for calibration. */
  readonly understudy?: Learner;
  /** Goes into the model's report. */
  readonly facts?: Partial<TrainingReport>;
}

/** An immutable way of learning. It holds its options, and never any data. */
export interface Learner<Prediction = Label> extends Description {
  /** Whether it predicts numbers, and not classes. */
  readonly regression: boolean;
  /** The share of rows that it holds out to stop early, which must be set aside before any resampling. */
  readonly validationShare?: number;
  fit(data: TrainingData, run?: RunOptions): Model<Prediction>;
  /** `fit` on the worker pool, over which the members of an ensemble are spread. */
  fitAsync(data: TrainingData, run?: AsyncOptions): Promise<Model<Prediction>>;
  /** The learner's body, on checked data, for methods that build on it. Some of the classes may have no rows. */
  train(dataset: Dataset, run: Run): Trained;
  toJSON(): Description;
}

export interface LearnerDefinition<Declared extends Declarations> {
  readonly method: string;
  readonly options: Declared;
  /** Refuses options that are wrong together. */
  check?(settings: NoInfer<Settings<Declared>>): void;
  regression?(settings: Settings<Declared>): boolean;
  validationShare?(settings: Settings<Declared>): number | undefined;
  train(dataset: Dataset, settings: Settings<Declared>, run: Run): Trained;
}

export interface LearnerFactory<Declared extends Declarations> {
  (options?: Given<Declared>): Learner;
  readonly definition: LearnerDefinition<Declared>;
}

export function isLearner(value: unknown): value is Learner {
  return isPlainObject(value) && typeof value.train === 'function' && typeof value.toJSON === 'function';
}

/** Regression's targets stay in `y`. Its rows all have one class, so that they can be split like any others. */
function withTargets(observations: Observations): Dataset {
  const y = Float64Array.from(observations.y as ArrayLike<unknown>, (target, row) => {
    if (typeof target === 'number' && Math.abs(target) <= LARGEST_CELL) return target;
    const where = `${observations.labelColumn ?? 'y'}[${row}] is ${show(target)}`;
    return fail('INVALID_LABELS', `${where}, but a regression target must be a number within ±${LARGEST_CELL}.`);
  });
  return { ...observations, y, labels: labelsFromCodes([0], new Int32Array(y.length)) };
}

/** Checks a caller's data for `learner`. */
export function readTrainingData(learner: Learner, data: unknown, run: Run): Descended {
  const [rows, costs] = takeCosts(data);
  if (learner.regression && costs !== undefined) fail('INVALID_DATA', 'costs need classes, but this is a regression.');
  if (learner.regression) return withTargets(readObservations(rows, cellScreen(run.backend)));
  const dataset = readDataset(rows, cellScreen(run.backend));
  const { classes } = dataset.labels;
  if (classes.length < 2) {
    fail('INVALID_LABELS', `every label is ${show(classes[0])}, but learning needs at least two classes.`);
  }
  const lineage = readLineage(data, dataset, run);
  return { ...dataset, lineage, ...(costs !== undefined && { costs: readCostVectors(costs, dataset.labels) }) };
}

/** All of `fit` but building the model: checking the input, training and calibrating. */
export function fitParts(learner: Learner, data: unknown, options: unknown): ModelParts {
  const run = startRun(options);
  return afterSetUp(
    run,
    (own) => readTrainingData(learner, data, own),
    (dataset) => {
      const { predictor, calibration, decision, facts } = fitDataset(learner, dataset, run);
      return {
        learner: learner.toJSON,
        ...schemaOf(dataset),
        classes: learner.regression ? [] : dataset.labels.classes,
        predictor,
        calibration,
        decision,
        report: { seed: run.seed, rows: dataset.features.matrix.rows, notes: [...new Set(run.notes)], ...facts },
      };
    },
  );
}

/** scikit-learn's `fit(x, y)` would otherwise be told that its labels are bad run options. */
function refuseLabels(options: unknown, call: string): void {
  if (typeof options !== 'string' && !isLabelArray(options)) return;
  fail('INVALID_DATA', `${call} takes the rows and the labels as one object: ${call}({ x, y }).`);
}

/** Gives a body its `fit` and `fitAsync`. */
export function createLearner(body: Omit<Learner, 'fit' | 'fitAsync'>): Learner {
  const learner: Learner = Object.freeze({
    ...body,
    async fitAsync(data: TrainingData, run?: AsyncOptions) {
      const sent = await callAsync<SentModel>(body.method, () => {
        refuseLabels(run, 'fitAsync');
        return { operation: 'fit', method: body.toJSON(), data, run };
      });
      return createModel(receiveModel(sent, body.toJSON));
    },
    fit: (data: TrainingData, run?: RunOptions) =>
      within(body.method, () => {
        refuseLabels(run, 'fit');
        return createModel(fitParts(learner, data, run));
      }),
  });
  return learner;
}

/** The learner that `definition` makes of a caller's options. Options may hold samplers and other learners. */
export function learnerFrom<Declared extends Declarations>(
  definition: LearnerDefinition<Declared>,
  given: unknown,
): Learner {
  const { method } = definition;
  return within(method, () => {
    const checked = readOptions(definition.options, given, runOptions);
    const settings = mapMethods(checked, (inner) => inner) as Settings<Declared>;
    definition.check?.(settings);
    return createLearner({
      method,
      options: settings,
      regression: definition.regression?.(settings) ?? false,
      validationShare: definition.validationShare?.(settings),
      train: (dataset, run) => definition.train(dataset, settings, run),
      toJSON: () => describe({ method, options: settings }),
    });
  });
}

/** Makes a learner's public function from its body. */
export function defineLearner<Declared extends Declarations>(
  definition: LearnerDefinition<Declared>,
): LearnerFactory<Declared> {
  return Object.assign((given?: Given<Declared>) => learnerFrom(definition, given), { definition });
}

/** An option that holds a classifier. */
export function learnerOption(about: string, python: readonly string[] = ['estimator']): Option<Learner | undefined> {
  return structured({
    about,
    python,
    expected: 'a learner of classes, such as decisionTree() or customLearner({ fit })',
    accepts: (value) => isLearner(value) && !value.regression,
  });
}
