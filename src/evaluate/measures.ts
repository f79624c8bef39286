import type { Dataset } from '../data/dataset.js';
import type { Matrix } from '../data/matrix.js';
import { type PerRow, pick } from '../data/per-row.js';
import { sumOf } from '../data/scores.js';
import { definedMean } from '../metrics/average.js';
import { balancedAccuracy, f1, geometricMean, matthews, precision, recall } from '../metrics/label-metrics.js';
import { brier, logLoss } from '../metrics/probability.js';
import { averagePrecision, rocAuc } from '../metrics/ranking.js';
import type { FoldResult, Folds } from './folds.js';
import { type Estimate, estimate } from './interval.js';

/** Held-out rows as the metrics take them. With classes, `y` holds their codes. */
export interface Judged {
  readonly y: PerRow<number>;
  readonly predicted: Int32Array;
  readonly scores: Matrix<Float64Array>;
  readonly options: { readonly classes: number[]; readonly weights?: PerRow<number> };
  readonly positive?: number;
}

export function judged(
  { labels, y, weights }: Dataset,
  positive: number | undefined,
  result: Omit<FoldResult, 'notes' | 'trainingRows'>,
): Judged {
  const { test, scores, predicted } = result;
  return {
    y: pick(predicted.length > 0 ? labels.codes : (y as PerRow<number>), test),
    predicted,
    scores: { data: scores, rows: test.length, columns: scores.length / test.length },
    options: { classes: [...labels.classes.keys()], weights: weights && pick(weights, test) },
    positive,
  };
}

interface Measure {
  /** Its name in a sentence. */
  readonly title: string;
  readonly range: readonly [number, number];
  /** It is a mean over the rows, so a fold of one class counts too. Leaving those out would overstate the rare rows. */
  readonly byRow?: true;
  of(rows: Judged): number;
}

/** The positive class against the other, or the mean of every class against the rest. */
const aimed = ({ options, positive }: Judged) =>
  positive === undefined ? { ...options, average: 'macro' as const } : { ...options, positive };

const SHARE = [0, 1] as const;

/** Those that depend only on how rows are ranked and labeled. Higher is better. */
export const decisionMeasures = {
  averagePrecision: {
    title: 'average precision',
    range: SHARE,
    of: (rows) => averagePrecision(rows.y, rows.scores, aimed(rows)),
  },
  rocAuc: { title: 'ROC AUC', range: SHARE, of: (rows) => rocAuc(rows.y, rows.scores, aimed(rows)) },
  f1: { title: 'F1', range: SHARE, of: (rows) => f1(rows.y, rows.predicted, aimed(rows)) },
  precision: { title: 'precision', range: SHARE, of: (rows) => precision(rows.y, rows.predicted, aimed(rows)) },
  recall: { title: 'recall', range: SHARE, of: (rows) => recall(rows.y, rows.predicted, aimed(rows)) },
  balancedAccuracy: {
    title: 'balanced accuracy',
    range: SHARE,
    of: (rows) => balancedAccuracy(rows.y, rows.predicted, rows.options),
  },
  geometricMean: { title: 'G-mean', range: SHARE, of: (rows) => geometricMean(rows.y, rows.predicted, rows.options) },
  matthews: {
    title: 'Matthews correlation',
    range: [-1, 1],
    of: (rows) => matthews(rows.y, rows.predicted, rows.options),
  },
} satisfies Record<string, Measure>;

export const classMeasures = {
  ...decisionMeasures,
  brier: { title: 'Brier score', range: [0, 2], byRow: true, of: (rows) => brier(rows.y, rows.scores, rows.options) },
  logLoss: {
    title: 'log loss',
    range: [0, Infinity],
    byRow: true,
    of: (rows) => logLoss(rows.y, rows.scores, rows.options),
  },
} satisfies Record<string, Measure>;

function meanOver({ y, scores, options }: Judged, term: (truth: number, predicted: number) => number): number {
  const terms = Array.from(y, (truth, row) => term(truth, scores.data[row]));
  return definedMean(terms, options.weights && [...options.weights]);
}

const squaredError = (rows: Judged) => meanOver(rows, (truth, predicted) => (truth - predicted) ** 2);

export const regressionMeasures = {
  rootMeanSquaredError: {
    title: 'root mean squared error',
    range: [0, Infinity],
    of: (rows) => Math.sqrt(squaredError(rows)),
  },
  meanAbsoluteError: {
    title: 'mean absolute error',
    range: [0, Infinity],
    of: (rows) => meanOver(rows, (truth, predicted) => Math.abs(truth - predicted)),
  },
  rSquared: {
    title: 'R²',
    range: [-Infinity, 1],
    of(rows) {
      const mean = meanOver(rows, (truth) => truth);
      return 1 - squaredError(rows) / meanOver(rows, (truth) => (truth - mean) ** 2);
    },
  },
} satisfies Record<string, Measure>;

export type Estimates<Measures> = { readonly [Name in keyof Measures]: Estimate };

export function testRatioOf(results: readonly FoldResult[]): number {
  return sumOf(results.map(({ test }) => test.length)) / sumOf(results.map(({ trainingRows }) => trainingRows));
}

/** Each measure, fold by fold. A fold is left out if it tests no weight or, for most measures, only one class. */
export function estimateAll<Measures extends Record<string, Measure>>(
  measures: Measures,
  { dataset, positive }: Folds,
  results: readonly FoldResult[],
): Estimates<Measures> {
  const folds = results.map((result) => {
    const rows = judged(dataset, positive, result);
    const counts = (row: number) => rows.options.weights?.[row] !== 0;
    const first = rows.y.findIndex((_, row) => counts(row));
    const varies = rows.predicted.length === 0 || rows.y.some((label, row) => label !== rows.y[first] && counts(row));
    return { rows, weighs: first >= 0, varies };
  });
  const testRatio = testRatioOf(results);
  const entries = Object.entries(measures).map(([name, { range, byRow, of }]) => {
    const values = folds.map(({ rows, weighs, varies }) => (weighs && (varies || byRow) ? of(rows) : Number.NaN));
    return [name, estimate(values, { testRatio, range })];
  });
  return Object.fromEntries(entries);
}
