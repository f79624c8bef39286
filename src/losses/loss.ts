import { fail } from '../core/errors.js';
import { choice, real, type Settings } from '../core/options.js';
import {
  classesOfColumns,
  classesOption,
  ignoreOption,
  impliedPair,
  numberedClasses,
  positiveCode,
  positiveOption,
  readLabels,
  recode,
  withoutLabel,
} from '../data/classes.js';
import { type LabelArray, type Labels, showClasses } from '../data/labels.js';
import type { Matrix } from '../data/matrix.js';
import { pick } from '../data/per-row.js';
import {
  type Bounds,
  readScores,
  readWeights,
  type Scores,
  type Shaped,
  shapeLike,
  weightsOption,
} from '../data/scores.js';
import { classWeightsOption, resolveClassWeights } from '../weights/class-weights.js';

export const lossOptions = {
  classWeights: classWeightsOption,
  weights: weightsOption,
  classes: classesOption,
  positive: positiveOption,
  ignore: ignoreOption,
  reduction: choice(['mean', 'sum'], { about: 'The mean divides by the summed weights.', default: 'mean' }),
  minHessian: real({ about: 'A floor under each row’s second derivatives, before weighting, for Newton steps.' }),
};

/** A loss, with its derivatives by each logit in the form that the logits came in. */
export interface Loss<Given extends Scores = Scores> {
  readonly value: number;
  readonly gradient: Shaped<Given>;
  /** The second derivative by each logit: the Hessian's diagonal. */
  readonly hessian: Shaped<Given>;
}

/** Returns one row's loss, and writes its derivatives by each class's logit. */
export type RowLoss = (logits: Float64Array, row: number, gradient: Float64Array, hessian: Float64Array) => number;

export const LOGIT: Bounds = { min: -1e150, max: 1e150, rule: 'a logit must be a number within ±1e150' };

export interface LossInput {
  /** Coded by column or, for one logit a row, over two classes. */
  readonly labels: Labels;
  readonly logits: Matrix<Float64Array>;
  /** The rows of the logits that the labels belong to, if some were ignored. */
  readonly kept?: Int32Array;
  /** The class that a lone logit belongs to, or -1 where each class has its own. */
  readonly positive: number;
}

export function readLossInput(
  y: LabelArray,
  given: Scores,
  { classes: listed, positive, ignore }: Settings<typeof lossOptions>,
): LossInput {
  const { labels: seen, kept } = withoutLabel(readLabels(y), ignore);
  const logits = readScores(given, 'logits', LOGIT, y.length);
  if (logits.columns > 1) {
    // A batch may lack any class, so numbers are columns, whichever of them occur.
    const known = listed ?? (typeof y[0] === 'number' ? numberedClasses(logits.columns) : undefined);
    return {
      labels: recode(seen, classesOfColumns(seen.classes, logits.columns, known, 'logits')),
      logits,
      kept,
      positive: -1,
    };
  }
  const classes = listed ?? impliedPair(seen.classes) ?? seen.classes;
  if (classes.length !== 2) {
    const remedy = classes.length > 2 ? 'Give a logit for each class.' : 'List both in "classes".';
    fail('INVALID_LABELS', `one logit a row suits two classes, but the classes are ${showClasses(classes)}. ${remedy}`);
  }
  return { labels: recode(seen, classes), logits, kept, positive: positiveCode(classes, positive) };
}

/** Weighs and reduces the rows' losses. A lone logit is a softmax against a logit of 0. */
export function reduceLoss<Given extends Scores>(
  given: Given,
  { labels, logits, kept, positive }: LossInput,
  { classWeights, weights, reduction, minHessian = -Infinity }: Settings<typeof lossOptions>,
  rowLoss: RowLoss,
): Loss<Given> {
  const { data, rows, columns } = logits;
  const all = readWeights(weights, rows);
  const byRow = all && kept ? pick(all, kept) : all;
  const size = labels.codes.length;
  const byClass = classWeights === undefined ? undefined : resolveClassWeights(classWeights, labels);
  const weightOf = (row: number) => (byRow ? byRow[row] : 1) * (byClass ? byClass[labels.codes[row]] : 1);
  let total = 0;
  for (let row = 0; row < size; row++) total += weightOf(row);
  // A batch whose classes all weigh 0 has nothing to teach, and must not put NaN into a model.
  const divisor = reduction === 'mean' && total > 0 ? total : 1;

  const [rowLogits, slopes, curves] = [0, 1, 2].map(() => new Float64Array(labels.classes.length));
  const first = Math.max(positive, 0);
  const gradient = new Float64Array(data.length);
  const hessian = new Float64Array(data.length);
  let value = 0;
  for (let row = 0; row < size; row++) {
    const start = (kept ? kept[row] : row) * columns;
    const weight = weightOf(row) / divisor;
    for (let k = 0; k < columns; k++) rowLogits[first + k] = data[start + k];
    value += weight * rowLoss(rowLogits, row, slopes, curves);
    for (let k = 0; k < columns; k++) {
      gradient[start + k] = weight * slopes[first + k];
      hessian[start + k] = weight * Math.max(curves[first + k], minHessian);
    }
  }
  return {
    value,
    gradient: shapeLike(given, { data: gradient, rows, columns }),
    hessian: shapeLike(given, { data: hessian, rows, columns }),
  };
}
