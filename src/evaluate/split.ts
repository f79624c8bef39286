import type { RunOptions } from '../backend/run.js';
import { cellScreen } from '../backend/screen.js';
import { show, within } from '../core/errors.js';
import { flag, type Given, real } from '../core/options.js';
import { type Data, readObservations } from '../data/dataset.js';
import type { Input } from '../data/features.js';
import { encodeLabels, type LabelArray, labelsFromCodes } from '../data/labels.js';
import { holdsFractions, pick, plainArray } from '../data/per-row.js';
import { buildRows, type Resampled } from '../samplers/output.js';
import { holdOutShare } from '../splits/parts.js';
import { timeOrderedFold } from '../splits/time.js';
import { readCall, refuseResampled } from './call.js';
import { timeOptions, timesOf, withoutTime } from './time.js';

const splitOptions = {
  test: real({ about: 'The share of the rows to hold out.', default: 0.25, above: 0, below: 1, python: ['test_size'] }),
  stratify: flag({ about: 'Hold out that share of each class. By default, unless y holds fractions.' }),
  ...timeOptions,
};

export type SplitOptions = Given<typeof splitOptions> & RunOptions;

/** Data in the caller's form and order, ready for any sampler or learner. */
export type SplitPart<X extends Input = Input, Y = LabelArray> = Omit<Resampled<X, Y>, 'origin' | 'report'>;

export interface Split<X extends Input = Input, Y = LabelArray> {
  readonly train: SplitPart<X, Y>;
  readonly test: SplitPart<X, Y>;
  /** The input rows that each part holds. */
  readonly rows: { readonly train: number[]; readonly test: number[] };
  readonly seed: number;
  /** Names each class that a part lacks. */
  readonly notes: readonly string[];
}

/**
 * Splits data into a part to train on and a part to test on: class by class, with `groups` whole, or by `time`.
 *
 * @example
 * const { train, test } = split({ x: records, y: 'churned' }, { test: 0.2, seed: 7 });
 */
export function split<X extends Input, Y extends LabelArray | string>(
  data: Data<X, Y>,
  options?: SplitOptions,
  runOptions?: RunOptions,
): Split<X, Y> {
  return within('split', () => {
    const { settings, run } = readCall(splitOptions, options, runOptions);
    refuseResampled(data);
    const observations = readObservations(withoutTime(data, settings), cellScreen(run.backend));
    const { y, groups, labelColumn } = observations;
    const stratify = settings.stratify ?? !holdsFractions(y);
    const labels = stratify ? encodeLabels(y, labelColumn) : labelsFromCodes([0], new Int32Array(y.length));
    const times = timesOf(data, settings, y.length);
    const fold =
      times === undefined
        ? holdOutShare({ labels, groups }, settings.test, run.random.fork('split'))
        : timeOrderedFold(times, 1 - settings.test, 1, settings.gap);
    const [train, test] = (['train', 'test'] as const).map((name) => {
      for (const [code, size] of labelsFromCodes(labels.classes, pick(labels.codes, fold[name])).counts.entries()) {
        if (size === 0) run.note(`the ${name} part has no row of class ${show(labels.classes[code])}.`);
      }
      const { origin, ...part } = buildRows(observations, { keep: fold[name] }, run);
      return part as SplitPart<X, Y>;
    });
    return {
      train,
      test,
      rows: { train: plainArray(fold.train), test: plainArray(fold.test) },
      seed: run.seed,
      notes: run.notes,
    };
  });
}
