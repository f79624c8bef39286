import { fail, show, within } from '../core/errors.js';
import { flag, type Given, integer, isPlainObject, readOptions, real } from '../core/options.js';
import { freshSeed, Random, seedOption } from '../core/random.js';
import { quantileOf } from '../core/search-sorted.js';
import { readLabels } from '../data/classes.js';
import { isLabelArray, type LabelArray, type Labels, labelsFromCodes, rowsByClass } from '../data/labels.js';
import { type Matrix, pickRows } from '../data/matrix.js';
import { holdsFractions, type PerRow, pick } from '../data/per-row.js';
import type { Scores } from '../data/scores.js';

const options = {
  level: real({ about: 'The confidence level.', default: 0.95, above: 0, below: 1, python: ['confidence_level'] }),
  resamples: integer({ about: 'How many resamples.', default: 1000, min: 2, max: 1e7, python: ['n_resamples'] }),
  stratified: flag({ about: 'Hold the class sizes fixed, for rows that were collected by class.', default: false }),
  seed: seedOption,
};

export interface Interval {
  /** The metric on the rows as given. */
  readonly value: number;
  readonly low: number;
  readonly high: number;
  readonly seed: number;
}

/** Keeping a row of every class pins one place for each, which narrows the interval unless they are few. */
const ROWS_PER_KEPT_CLASS = 10;

/**
 * The groups that every resample must hold: the classes, unless y is continuous or has too many. Then only the positive
 * class is kept. Scores with a column for each class need them all.
 */
function groupsToKeep(y: LabelArray, output: LabelArray | Scores, positive: unknown): Labels {
  if (!holdsFractions(y)) {
    const labels = readLabels(y);
    const columns = isLabelArray(output)
      ? isLabelArray(output[0])
        ? output[0].length
        : 1
      : (output as Matrix).columns;
    if (columns > 1 || labels.classes.length <= Math.max(2, y.length / ROWS_PER_KEPT_CLASS)) return labels;
  }
  const codes = Int32Array.from(y as ArrayLike<unknown>, (label) => Number(label === positive));
  return labelsFromCodes(codes.includes(1) ? [0, 1] : [0], codes);
}

/** Each place draws a class and then one of its rows. A class's first place always keeps it, so none ever vanishes. */
function resampler(labels: Labels, stratified: boolean): (random: Random) => Int32Array {
  const members = rowsByClass(labels);
  const free = labels.codes.filter((code, row) => members[code][0] !== row);
  return (random) => {
    const rows = new Int32Array(labels.codes.length);
    for (let place = 0; place < rows.length; place++) {
      const i = place - members.length;
      const from = members[i < 0 ? place : free[stratified ? i : random.below(free.length)]];
      rows[place] = from[random.below(from.length)];
    }
    return rows;
  };
}

/** A metric's options that have an entry for each row: its weight, or its own costs. */
const PER_ROW_OPTIONS = ['weights', 'vectors'];

function rowsAt(values: unknown, rows: Int32Array): PerRow | Matrix {
  return isLabelArray(values) ? pick(values, rows) : pickRows(values as Matrix, rows);
}

/**
 * A percentile bootstrap interval for any metric that gives a number. Options other than the bootstrap's own go to the
 * metric, and `weights` and cost `vectors` are resampled with their rows. Every resample holds every class, unless there
 * are many.
 *
 * @example
 * confidenceInterval(averagePrecision, y, scores, { positive: 'fraud', seed: 7 }); // { value, low, high, seed }
 */
export function confidenceInterval<Y extends LabelArray, Output extends LabelArray | Scores, Options = object>(
  metric: (y: Y, output: Output, options: Options) => number,
  y: Y,
  output: Output,
  given?: Given<typeof options> & NoInfer<Options>,
): Interval {
  return within('confidenceInterval', () => {
    if (typeof metric !== 'function') {
      fail('INVALID_OPTION', `the first argument must be a metric, such as rocAuc, but got ${show(metric)}.`);
    }
    const entries: [string, unknown][] = isPlainObject(given) ? Object.entries(given) : [];
    const part = (own: boolean) => Object.fromEntries(entries.filter(([name]) => Object.hasOwn(options, name) === own));
    const {
      level,
      resamples,
      stratified,
      seed = freshSeed(),
    } = readOptions(options, isPlainObject(given) ? part(true) : given);
    const passed = part(false);
    const value = metric(y, output, passed as Options);
    if (typeof value !== 'number') fail('INVALID_OPTION', `the metric must give a number, but gave ${show(value)}.`);

    const draw = resampler(stratified ? readLabels(y) : groupsToKeep(y, output, passed.positive), stratified);
    const random = Random.from(seed);
    const values = Float64Array.from({ length: resamples }, (_, index) => {
      const rows = draw(random.fork('bootstrap', index));
      const drawn = { ...passed };
      for (const name of PER_ROW_OPTIONS) if (passed[name]) drawn[name] = rowsAt(passed[name], rows);
      return metric(pick(y, rows), rowsAt(output, rows) as Output, drawn as Options);
    });
    const sorted = values.filter((each) => !Number.isNaN(each)).sort();
    const [low, high] = [1 - level, 1 + level].map((twice) => quantileOf(sorted, twice, 2));
    return { value, low, high, seed };
  });
}
