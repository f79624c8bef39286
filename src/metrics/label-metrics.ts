import { within } from '../core/errors.js';
import { type Declarations, type Given, readOptions, real, type Settings } from '../core/options.js';
import type { Label, LabelArray } from '../data/labels.js';
import { type AveragedMetric, combine, definedMean } from './average.js';
import {
  type Formula,
  fBetaOf,
  geometricMeanOf,
  indexOfBalanceOf,
  matthewsOf,
  overlapOf,
  precisionOf,
  recallOf,
  specificityOf,
  supportOf,
} from './outcomes.js';
import {
  type LabelMetricOptions,
  labelOptions,
  pooledOutcomes,
  positiveOutcomes,
  readPairs,
  type Tally,
  tallyOf,
} from './tally.js';

type LabelSettings = Settings<typeof labelOptions>;

/** A public function of true and predicted labels. `own` declares its options beyond the usual. */
export function labelMetric<Own extends Declarations, Result>(
  name: string,
  own: Own,
  body: (tally: Tally, settings: LabelSettings & Settings<Own>) => Result,
): (y: LabelArray, predicted: LabelArray, options?: LabelMetricOptions & Given<Own>) => Result {
  const declared = { ...labelOptions, ...own };
  return (y, predicted, options) =>
    within(name, () => {
      const settings = readOptions(declared, options) as LabelSettings & Settings<Own>;
      return body(tallyOf(readPairs(y, predicted, settings)), settings);
    });
}

function averaged(tally: Tally, { average = 'binary', positive }: LabelSettings, formula: Formula) {
  if (average === 'binary') return formula(positiveOutcomes(tally, positive));
  if (average === 'micro') return formula(pooledOutcomes(tally));
  return combine(average, tally.classes, tally.outcomes.map(formula), tally.outcomes.map(supportOf));
}

/** A `labelMetric` whose result `average` shapes. */
function averagedMetric<Own extends Declarations>(
  name: string,
  own: Own,
  body: (tally: Tally, settings: LabelSettings & Settings<Own>) => number | Map<Label, number>,
) {
  return labelMetric(name, own, body) as AveragedMetric<LabelArray, LabelArray, LabelMetricOptions & Given<Own>>;
}

function formulaMetric(name: string, formula: Formula) {
  return averagedMetric(name, {}, (tally, settings) => averaged(tally, settings, formula));
}

export function accuracyOf(tally: Tally): number {
  return pooledOutcomes(tally).tp / tally.total;
}

export function balancedAccuracyOf({ outcomes }: Tally): number {
  return definedMean(outcomes.map(recallOf));
}

/** Through logarithms, since a product of thousands of recalls would underflow. */
export function overallGeometricMeanOf({ outcomes }: Tally): number {
  return Math.exp(definedMean(outcomes.map((each) => Math.log(recallOf(each)))));
}

export const betaOption = /* @__PURE__ */ real({
  about: 'How many times more recall matters than precision. By default, 1.',
  min: 1e-9,
  max: 1e9,
});

/** The share of rows predicted rightly. On imbalanced data, always guessing the majority scores well. */
export const accuracy = /* @__PURE__ */ labelMetric('accuracy', {}, accuracyOf);

/** The mean of the classes' recalls. */
export const balancedAccuracy = /* @__PURE__ */ labelMetric('balancedAccuracy', {}, balancedAccuracyOf);

/** The correlation between true and predicted classes, from −1 to 1. */
export const matthews = /* @__PURE__ */ labelMetric('matthews', {}, ({ outcomes }) => matthewsOf(outcomes));

/**
 * The share of predicted positives that are positive.
 *
 * @example
 * precision(y, predicted, { positive: 'fraud' });
 */
export const precision = /* @__PURE__ */ formulaMetric('precision', precisionOf);

/** The share of positives that were found: sensitivity, or the true-positive rate. */
export const recall = /* @__PURE__ */ formulaMetric('recall', recallOf);

/** The share of negatives that were left alone: the true-negative rate. */
export const specificity = /* @__PURE__ */ formulaMetric('specificity', specificityOf);

/** The harmonic mean of precision and recall. */
export const f1 = /* @__PURE__ */ formulaMetric('f1', (outcomes) => fBetaOf(outcomes, 1));

/** The harmonic mean of precision and recall, with recall mattering `beta` times more. */
export const fBeta = /* @__PURE__ */ averagedMetric('fBeta', { beta: betaOption }, (tally, settings) =>
  averaged(tally, settings, (outcomes) => fBetaOf(outcomes, settings.beta)),
);

/**
 * The geometric mean of the classes' recalls. With `positive` or `average`, √(recall × specificity) of each class
 * against the rest. `micro` gives the first form, since pooled counts would reward always guessing the majority.
 */
export const geometricMean = /* @__PURE__ */ averagedMetric('geometricMean', {}, (tally, settings) =>
  (settings.average ?? (settings.positive === undefined ? 'micro' : 'binary')) === 'micro'
    ? overallGeometricMeanOf(tally)
    : averaged(tally, settings, geometricMeanOf),
);

const alpha = /* @__PURE__ */ real({
  about: 'How much to favor recall over specificity.',
  default: 0.1,
  min: 0,
  max: 1,
});

/** (1 + α (recall − specificity)) × recall × specificity (García, Mollineda and Sánchez 2009). */
export const indexOfBalancedAccuracy = /* @__PURE__ */ averagedMetric(
  'indexOfBalancedAccuracy',
  { alpha },
  (tally, settings) => averaged(tally, settings, (outcomes) => indexOfBalanceOf(outcomes, settings.alpha)),
);

/**
 * Intersection over union (the Jaccard index), averaged over the classes unless `positive` names one.
 *
 * @example
 * meanIou(mask, predictedMask, { ignore: 255 });
 */
export const meanIou = /* @__PURE__ */ averagedMetric('meanIou', {}, (tally, settings) => {
  const average = settings.average ?? (settings.positive === undefined ? 'macro' : 'binary');
  return averaged(tally, { ...settings, average }, overlapOf);
});
