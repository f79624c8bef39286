import { fail, show } from '../core/errors.js';
import type { Given, Settings } from '../core/options.js';
import {
  classesOfColumns,
  classesOption,
  ignoreOption,
  numberedClasses,
  positiveCode,
  positiveOption,
  readLabels,
  recode,
  withoutLabel,
} from '../data/classes.js';
import type { Label, LabelArray, Labels } from '../data/labels.js';
import { type Matrix, pickRows } from '../data/matrix.js';
import { pick } from '../data/per-row.js';
import { type Bounds, columnOf, FINITE, readScores, readWeights, type Scores, weightsOption } from '../data/scores.js';

export const scoreOptions = {
  positive: positiveOption,
  weights: weightsOption,
  classes: classesOption,
  ignore: ignoreOption,
};

export type ScoreMetricOptions = Given<typeof scoreOptions>;

/** Labels and scores, checked. With more than one column, the labels' codes are the columns. */
export interface Scored {
  readonly labels: Labels;
  readonly matrix: Matrix<Float64Array>;
  readonly weights: Float64Array | undefined;
  /** Which rows of the input these are, if some were ignored. */
  readonly kept?: Int32Array;
}

export function readScored(
  y: LabelArray,
  scores: Scores,
  settings: Settings<typeof scoreOptions>,
  bounds: Bounds = FINITE,
): Scored {
  const { ignore } = settings;
  const { labels: seen, kept } = withoutLabel(readLabels(y), ignore);
  if (kept?.length === 0) fail('INVALID_LABELS', `every label in y is ${show(ignore)}, which is ignored.`);
  const matrix = readScores(scores, 'scores', bounds, y.length);
  const { columns } = matrix;
  // An ignored background, numbered 0, may still have its column.
  const numbered = ignore === 0 && (seen.classes.at(-1) as number) < columns ? numberedClasses(columns) : undefined;
  const classes =
    columns > 1 ? classesOfColumns(seen.classes, columns, settings.classes ?? numbered, 'scores') : settings.classes;
  const labels = classes ? recode(seen, classes) : seen;
  if (settings.positive !== undefined) positiveCode(labels.classes, settings.positive);
  const weights = readWeights(settings.weights, y.length);
  if (kept === undefined) return { labels, matrix, weights };
  return {
    labels,
    matrix: pickRows(matrix, kept),
    weights: readWeights(weights && pick(weights, kept), kept.length),
    kept,
  };
}

/** One class against the rest: a row is positive if its entry in `codes` is `code`, as `positives` rows are. */
export interface Binary {
  readonly codes: Int32Array;
  readonly code: number;
  readonly positives: number;
  readonly scores: Float64Array;
  readonly weights: Float64Array | undefined;
}

export function againstRest({ labels, matrix, weights }: Scored, code: number): Binary {
  return { codes: labels.codes, code, positives: labels.counts[code] ?? 0, scores: columnOf(matrix, code), weights };
}

export function binaryOf(scored: Scored, positive: Label | undefined): Binary {
  return againstRest(scored, positiveCode(scored.labels.classes, positive));
}

/** A threshold or a calibration cannot be fitted to one class. */
export function checkBothSides({ labels }: Scored, { code }: Binary, positives: number, negatives: number): void {
  if (positives > 0 && negatives > 0) return;
  const name = code < 0 ? 'the positive class' : `class ${show(labels.classes[code])}`;
  const fault = positives > 0 ? `every row that counts is of ${name}` : `no row of ${name} counts`;
  fail('INVALID_LABELS', `${fault}, but fitting needs both positive and negative rows.`);
}
