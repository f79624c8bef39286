import { fail, show, within } from '../core/errors.js';
import { flag, type Given, integer, isPlainObject, readOptions, real } from '../core/options.js';
import { freshSeed, Random, seedOption } from '../core/random.js';
import { quantileOf } from '../core/search-sorted.js';
import type { LabelArray } from '../data/labels.js';
import { pick } from '../data/per-row.js';
import type { Scores } from '../data/scores.js';
import { resampler, rowsAt } from './resamples.js';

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

/** A metric's options that have an entry for each row: its weight, or its own costs. */
const PER_ROW_OPTIONS = ['weights', 'vectors'];

/**
 * A percentile bootstrap interval for any metric that gives a number, smoothed so that it holds where a class has few
 * rows. Options other than the bootstrap's own go to the metric, and `weights` and cost `vectors` are resampled with
 * their rows.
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

    const draw = resampler(y, output, { positive: passed.positive, ignore: passed.ignore, stratified });
    const random = Random.from(seed);
    const values = Float64Array.from({ length: resamples }, (_, index) => {
      const { rows, outputs } = draw(random.fork('bootstrap', index));
      const drawn = { ...passed };
      for (const name of PER_ROW_OPTIONS) if (passed[name]) drawn[name] = rowsAt(passed[name], rows);
      return metric(pick(y, rows), outputs as Output, drawn as Options);
    });
    const sorted = values.filter((each) => !Number.isNaN(each)).sort();
    const [low, high] = [1 - level, 1 + level].map((twice) => quantileOf(sorted, twice, 2));
    return { value, low, high, seed };
  });
}
