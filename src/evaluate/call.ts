import { type Run, runOptions, startRun } from '../backend/run.js';
import { fail } from '../core/errors.js';
import { type Declarations, isPlainObject, readOptions, type Settings } from '../core/options.js';

/** Reads the last arguments of an evaluation, whose run options may stand among its own options, or after them. */
export function readCall<Declared extends Declarations>(
  declared: Declared,
  given: unknown = {},
  after: unknown = {},
): { settings: Settings<Declared>; run: Run } {
  const settings = readOptions({ ...declared, ...runOptions }, given) as Settings<Declared>;
  readOptions(runOptions, after);
  const entries = [given, after].flatMap((options) => Object.entries(options as object));
  const chosen = entries.filter(([name, value]) => Object.hasOwn(runOptions, name) && value !== undefined);
  return { settings, run: startRun(Object.fromEntries(chosen)) };
}

/** Rows made from a held-out row would carry it into training, and rows dropped would skew the test. */
export function refuseResampled(data: unknown): void {
  if (!isPlainObject(data) || data.origin === undefined) return;
  const remedy = 'Pass the original rows, and resample only the training part, as pipeline(sampler, learner) does.';
  fail('INVALID_DATA', `the data is a sampler's result, so scores on a part of it would be false. ${remedy}`);
}
