import type { Backend } from '../backend/backend.js';
import { type RunOptions, startRun } from '../backend/run.js';
import { fail, within } from '../core/errors.js';
import type { Input } from '../data/features.js';
import type { Label } from '../data/labels.js';
import type { Matrix } from '../data/matrix.js';
import { calibrate } from './calibration.js';
import type { Column, Schema } from './columns.js';
import { type Decision, decide } from './decision.js';
import type { Description } from './description.js';
import { Encoder } from './encode.js';
import { type SavedModel, saveModel } from './file.js';
import type { Fitted } from './learner.js';

export interface TrainingReport {
  /** Give this as `seed` to get the same model again. */
  readonly seed: number;
  readonly rows: number;
  /** Each place where the data was too small or too easy for the method as defined, and what was done about it. */
  readonly notes: readonly string[];
  /** For boosting, the rounds that were kept, which early stopping may make fewer than were asked for. */
  readonly rounds?: number;
  /** With the option `outOfBag`, the scores of each row by the members that never saw it or a copy of it. */
  readonly outOfBag?: { readonly accuracy: number; readonly balancedAccuracy: number; readonly rows: number };
}

/** A fitted learner. It is immutable, and keeps no reference to its training data. */
export interface Model<Prediction = Label> {
  /** The labels, ascending. A regression model has none. */
  readonly classes: readonly Label[];
  readonly columns: readonly Column[];
  /** The rule that `predict` applies to the probabilities, if it is not simply the most probable class. */
  readonly decision?: Decision;
  /** Each column's share of what was learned, in the order of `columns`, where the learner can tell. */
  readonly importances?: readonly number[];
  readonly report: TrainingReport;
  predict(x: Input, run?: RunOptions): Prediction[];
  /** A row for each row of `x`, and a column for each of `classes`. */
  predictProbabilities(x: Input, run?: RunOptions): Matrix<Float64Array>;
  toJSON(): SavedModel;
}

export interface ModelParts extends Fitted, Schema, Pick<Model, 'classes' | 'report'> {
  /** Deferred, because a user's own learner has no description. */
  learner(): Description;
}

export function createModel(parts: ModelParts): Model {
  const { classes, columns, predictor, calibration, decision, report } = parts;
  const encoder = new Encoder(parts);
  // Choosing a backend costs as much as scoring one record.
  let usual: Backend | undefined;
  const score = (x: unknown, run?: RunOptions) => {
    const backend = run === undefined && usual !== undefined ? usual : startRun(run).backend;
    if (run === undefined) usual = backend;
    return calibrate(predictor.score(encoder.encode(x, backend), backend), calibration);
  };
  return Object.freeze({
    classes: Object.freeze([...classes]),
    columns: structuredClone(columns),
    ...(decision && { decision: structuredClone(decision) }),
    ...(predictor.importances && { importances: [...predictor.importances] }),
    report,
    predict: (x: Input, run?: RunOptions) =>
      within('predict', () => {
        const scores = score(x, run);
        if (classes.length === 0) return [...scores];
        const codes = decide(scores, classes.length, decision);
        const labels = new Array<Label>(codes.length);
        for (let row = 0; row < codes.length; row++) labels[row] = classes[codes[row]];
        return labels;
      }),
    predictProbabilities: (x: Input, run?: RunOptions) =>
      within('predictProbabilities', () => {
        if (classes.length === 0) fail('INVALID_LABELS', 'a regression model has no classes. Use predict.');
        const data = score(x, run);
        return { data, rows: data.length / classes.length, columns: classes.length };
      }),
    toJSON: () => within('toJSON', () => saveModel(parts)),
  });
}
