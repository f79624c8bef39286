import { fail, show } from '../core/errors.js';
import type { Given, Settings } from '../core/options.js';
import {
  classesOption,
  ignoredCode,
  ignoreOption,
  positiveCode,
  positiveOption,
  readLabelPair,
} from '../data/classes.js';
import type { Label, LabelArray } from '../data/labels.js';
import { readWeights, sumOf, weightsOption } from '../data/scores.js';
import { averageOption } from './average.js';
import type { Outcomes } from './outcomes.js';

export const labelOptions = {
  positive: positiveOption,
  average: averageOption,
  weights: weightsOption,
  classes: classesOption,
  ignore: ignoreOption,
};

export type LabelMetricOptions = Given<typeof labelOptions>;

/** True and predicted labels, checked and coded. */
export interface Pairs {
  readonly classes: readonly Label[];
  readonly truth: Int32Array;
  readonly guess: Int32Array;
  readonly weights: Float64Array | undefined;
  /** The code whose rows take no part, or -1. To predict it for another row is still a miss. */
  readonly ignored: number;
}

export function readPairs(y: LabelArray, predicted: LabelArray, settings: Settings<typeof labelOptions>): Pairs {
  const { classes: listed, ignore, positive } = settings;
  const given = listed && ignore !== undefined && !listed.includes(ignore) ? [...listed, ignore] : listed;
  const [{ classes, codes: truth, counts }, { codes: guess }] = readLabelPair(y, predicted, given);
  const ignored = ignoredCode(classes, ignore);
  if (counts[ignored] === y.length) fail('INVALID_LABELS', `every label in y is ${show(ignore)}, which is ignored.`);
  if (positive !== undefined) positiveCode(withoutIgnored(classes, ignored), positive);
  return { classes, truth, guess, weights: readWeights(settings.weights, y.length), ignored };
}

export function withoutIgnored<Item>(byCode: readonly Item[], ignored: number): Item[] {
  return byCode.filter((_, code) => code !== ignored);
}

/** Each class's outcomes against the rest. Unlike a confusion matrix, it is linear in the number of classes. */
export interface Tally {
  readonly classes: readonly Label[];
  readonly outcomes: readonly Outcomes[];
  readonly total: number;
}

export function tallyOf({ classes, truth, guess, weights, ignored }: Pairs): Tally {
  const hits = new Float64Array(classes.length);
  const misses = new Float64Array(classes.length);
  const alarms = new Float64Array(classes.length);
  for (let row = 0; row < truth.length; row++) {
    const actual = truth[row];
    if (actual === ignored) continue;
    const weight = weights ? weights[row] : 1;
    if (actual === guess[row]) {
      hits[actual] += weight;
    } else {
      misses[actual] += weight;
      alarms[guess[row]] += weight;
    }
  }
  const actualRest = restOf(hits.map((tp, code) => tp + misses[code]));
  const guessedRest = restOf(hits.map((tp, code) => tp + alarms[code]));
  const outcomes = classes.map((_, code) => {
    const [tp, fp, fn] = [hits[code], alarms[code], misses[code]];
    // Two routes to one number. The smaller rest rounds less, and is exactly 0 when y or the predictions are constant.
    const tn = actualRest[code] < guessedRest[code] ? actualRest[code] - fp : guessedRest[code] - fn;
    return { tp, fp, fn, tn: Math.max(0, tn) };
  });
  return {
    classes: withoutIgnored(classes, ignored),
    outcomes: withoutIgnored(outcomes, ignored),
    total: sumOf(hits) + sumOf(misses),
  };
}

/** For each entry, the sum of the others. Subtracting it from the total would lose a small rest beside a huge entry. */
function restOf(values: Float64Array): Float64Array {
  const rest = new Float64Array(values.length);
  for (let i = 1; i < values.length; i++) rest[i] = rest[i - 1] + values[i - 1];
  for (let i = values.length - 1, after = 0; i >= 0; after += values[i--]) rest[i] += after;
  return rest;
}

export function positiveOutcomes({ classes, outcomes, total }: Tally, positive: Label | undefined): Outcomes {
  const code = positiveCode(classes, positive, ', or combine them all with "average"');
  return outcomes[code] ?? { tp: 0, fp: 0, fn: 0, tn: total };
}

export function pooledOutcomes({ outcomes }: Tally): Outcomes {
  const sum = (field: keyof Outcomes) => sumOf(outcomes.map((each) => each[field]));
  return { tp: sum('tp'), fp: sum('fp'), fn: sum('fn'), tn: sum('tn') };
}
