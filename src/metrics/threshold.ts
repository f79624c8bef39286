import { fail, within } from '../core/errors.js';
import { choice, type Given, readOptions, real, type Settings } from '../core/options.js';
import { positiveCode, readLabels, withoutLabel } from '../data/classes.js';
import type { LabelArray } from '../data/labels.js';
import type { Scores } from '../data/scores.js';
import { alignCosts, costRows, costsOption, readCosts } from '../weights/costs.js';
import { betaOption } from './label-metrics.js';
import {
  type Formula,
  fBetaOf,
  geometricMeanOf,
  matthewsOf,
  precisionOf,
  recallOf,
  specificityOf,
} from './outcomes.js';
import { type Binary, binaryOf, checkBothSides, readScored, type Scored, scoreOptions } from './scored.js';
import { sweepOf } from './sweep.js';

/** What a threshold is chosen for. */
export const goalOptions = {
  metric: choice(['f1', 'fBeta', 'geometricMean', 'balancedAccuracy', 'matthews', 'precision', 'recall', 'cost'], {
    about: 'What to optimize. By default F1, or what the other options imply.',
  }),
  beta: betaOption,
  costs: costsOption,
  minPrecision: real({ about: 'Consider only thresholds with at least this precision.', above: 0, max: 1 }),
  minRecall: real({ about: 'Consider only thresholds with at least this recall.', above: 0, max: 1 }),
};

const options = { ...goalOptions, ...scoreOptions };

export type ThresholdOptions = Given<typeof options>;

export interface Threshold {
  /** A row is positive when its score is at least this. `Number.MAX_VALUE` if it is best to flag no row. */
  readonly threshold: number;
  /** The metric at that threshold. For `cost`, the total cost. */
  readonly value: number;
}

type Goal = Settings<typeof goalOptions>;

/** The metric that a goal names or implies. It refuses options that are wrong together. */
export function metricOf({ metric, beta, costs, minPrecision, minRecall }: Goal): NonNullable<Goal['metric']> {
  const floor = minPrecision ? 'recall' : minRecall ? 'precision' : 'f1';
  const chosen = metric ?? (costs ? 'cost' : beta ? 'fBeta' : floor);
  const demand = (met: unknown, message: string) => met || fail('INVALID_OPTION', message);
  demand((chosen === 'cost') === (costs !== undefined), 'metric "cost" and option "costs" go together.');
  demand(chosen === 'fBeta' || !beta, 'option "beta" needs metric "fBeta".');
  demand(chosen !== 'recall' || minPrecision, 'metric "recall" needs "minPrecision", or it would flag every row.');
  demand(chosen !== 'precision' || minRecall, 'metric "precision" needs "minRecall", or it would flag next to none.');
  demand(chosen !== 'cost' || !(minPrecision || minRecall), 'metric "cost" takes no "minPrecision" or "minRecall".');
  return chosen;
}

const formulas = (beta?: number) =>
  ({
    f1: fBetaOf,
    fBeta: (outcomes) => fBetaOf(outcomes, beta),
    geometricMean: geometricMeanOf,
    balancedAccuracy: (outcomes) => (recallOf(outcomes) + specificityOf(outcomes)) / 2,
    matthews: (outcomes) => matthewsOf([outcomes]),
    precision: precisionOf,
    recall: recallOf,
  }) satisfies Record<string, Formula>;

/** Each metric worsens as false positives alone are added, so the best threshold is at a corner of the sweep. */
function highest(scored: Scored, binary: Binary, formula: Formula, goal: Goal): Threshold {
  const { minPrecision = 0, minRecall = 0 } = goal;
  const { thresholds, tp, fp, positives, negatives } = sweepOf(binary, 'corners');
  checkBothSides(scored, binary, positives, negatives);
  let best = -1;
  let value = -Infinity;
  let reachable = 0;
  for (let i = 1; i < tp.length; i++) {
    const outcomes = { tp: tp[i], fp: fp[i], fn: positives - tp[i], tn: negatives - fp[i] };
    if (recallOf(outcomes) < minRecall) continue;
    const precision = precisionOf(outcomes);
    reachable = Math.max(reachable, precision);
    if (precision < minPrecision) continue;
    const candidate = formula(outcomes);
    if (candidate > value) {
      best = i;
      value = candidate;
    }
  }
  if (best < 0) {
    const which = minRecall > 0 ? `no threshold with a recall of ${minRecall}` : 'no threshold';
    fail('INVALID_DATA', `${which} reaches a precision of ${minPrecision}. The highest is ${reachable}.`);
  }
  return { threshold: thresholds[best], value };
}

/** Sweeps over what flagging each row would save: rows that gain stand as positives, and rows that lose as negatives. */
function cheapest(
  y: LabelArray,
  { code, scores, weights }: Binary,
  scored: Scored,
  goal: Settings<typeof options>,
): Threshold {
  const { labels: seen, kept } = withoutLabel(readLabels(y), goal.ignore);
  const { labels, data, start } = costRows(alignCosts(readCosts(goal.costs), goal.classes, 1), seen, kept, y.length);
  if (labels.classes.length !== 2) {
    fail(
      'INVALID_DATA',
      `a threshold needs costs for two classes, but got ${labels.classes.length}. Use cheapestClass.`,
    );
  }
  const flagged = positiveCode(labels.classes, scored.labels.classes[code]);
  const costOf = (row: number, guess: number) => data[start(row) + guess] * (weights ? weights[row] : 1);
  const gains = new Int32Array(scores.length);
  const stakes = new Float64Array(scores.length);
  let positives = 0;
  for (let row = 0; row < scores.length; row++) {
    const saving = costOf(row, 1 - flagged) - costOf(row, flagged);
    gains[row] = Number(saving > 0);
    positives += gains[row];
    stakes[row] = Math.abs(saving);
  }
  const { thresholds, tp, fp } = sweepOf({ codes: gains, code: 1, positives, scores, weights: stakes }, 'corners');
  let best = 0;
  for (let i = 1; i < tp.length; i++) if (tp[i] - fp[i] > tp[best] - fp[best]) best = i;
  // `Infinity` would turn into `null` in JSON, and `score >= null` flags every probability.
  const threshold = Math.min(thresholds[best], Number.MAX_VALUE);
  let value = 0;
  for (let row = 0; row < scores.length; row++) value += costOf(row, scores[row] >= threshold ? flagged : 1 - flagged);
  return { threshold, value };
}

/**
 * The best of all thresholds, by an exact sweep over the scores. Among equals, the one that flags
 * fewest rows wins. Choose it on rows that the model was not trained on.
 *
 * @example
 * bestThreshold(y, scores, { metric: 'f1' });
 * bestThreshold(y, scores, { minPrecision: 0.9 }); // the most recall at that precision
 * bestThreshold(y, scores, { costs: [[0, 1], [50, 0]] });
 */
export function bestThreshold(y: LabelArray, scores: Scores, given?: ThresholdOptions): Threshold {
  return within('bestThreshold', () => {
    const settings = readOptions(options, given);
    const metric = metricOf(settings);
    const scored = readScored(y, scores, settings);
    const binary = binaryOf(scored, settings.positive);
    if (metric === 'cost') return cheapest(y, binary, scored, settings);
    return highest(scored, binary, formulas(settings.beta)[metric], settings);
  });
}
