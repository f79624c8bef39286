import { type Run, type RunOptions, runOptions, startRun } from '../backend/run.js';
import { cellScreen } from '../backend/screen.js';
import { fail, show, within } from '../core/errors.js';
import { type Declarations, type Given, isPlainObject, readOptions, type Settings } from '../core/options.js';
import { checkFields, type Data, type Dataset, readDataset, readObservations } from '../data/dataset.js';
import type { Input } from '../data/features.js';
import type { Origin } from '../data/origin.js';
import type { PerRow } from '../data/per-row.js';
import { type Description, describe, mapMethods } from '../models/description.js';
import type { AsyncOptions } from '../pool/call.js';
import { applyPlan, buildOutput, type Resampled } from './output.js';
import type { Plan } from './plan.js';
import { resampleAsync } from './resample-async.js';

/** What `y` holds for each row: a class, a number, or an array of labels. */
export type Task = 'classes' | 'regression' | 'multilabel';

/** An immutable way of resampling. It holds its options, and never any data. */
export interface Sampler extends Description {
  readonly task: Task;
  resample<X extends Input, Y extends PerRow | string>(data: Data<X, Y>, run?: RunOptions): Resampled<X, Y>;
  /** `resample` on the worker pool. The data must not change until the promise settles. */
  resampleAsync<X extends Input, Y extends PerRow | string>(
    data: Data<X, Y>,
    run?: AsyncOptions,
  ): Promise<Resampled<X, Y>>;
  /** The sampler's decision on checked data, for methods that build on it. Some of the classes may have no rows. */
  plan(dataset: Dataset, run: Run): Plan;
  toJSON(): Description;
}

export function isSampler(value: unknown): value is Sampler {
  return isPlainObject(value) && typeof value.plan === 'function' && typeof value.toJSON === 'function';
}

/** Resamples checked data and leaves it encoded, for pipelines and ensembles. `origin` indexes `dataset`. */
export function applySampler(sampler: Sampler, dataset: Dataset, run: Run): Dataset & { readonly origin: Origin } {
  return applyPlan(dataset, sampler.plan(dataset, run), run);
}

export interface SamplerDefinition<Declared extends Declarations> {
  readonly method: string;
  readonly options: Declared;
  /** By default, classes. For any other task the dataset has no `labels`, and the plan must have `relabeled`. */
  readonly task?: Task;
  /** Refuses options that are wrong together. */
  check?(settings: NoInfer<Settings<Declared>>): void;
  plan(dataset: Dataset, settings: Settings<Declared>, run: Run): Plan;
}

export interface SamplerFactory<Declared extends Declarations> {
  (options?: Given<Declared>): Sampler;
  readonly definition: SamplerDefinition<Declared>;
}

export function checkClasses({ labels: { classes } }: { labels: Pick<Dataset['labels'], 'classes'> }): void {
  if (classes.length > 1) return;
  fail('INVALID_LABELS', `every label is ${show(classes[0])}, but resampling needs at least two classes.`);
}

/** Checks a caller's data for `sampler`. */
export function readSamplingData({ task }: Sampler, data: unknown, run: Run): Dataset {
  if (task !== 'classes') return readObservations(data, cellScreen(run.backend)) as Dataset;
  const dataset = readDataset(data, cellScreen(run.backend));
  checkClasses(dataset);
  return dataset;
}

function createSampler<Declared extends Declarations>(
  definition: SamplerDefinition<Declared>,
  given: unknown,
): Sampler {
  const { method, task = 'classes' } = definition;
  const misplaced = isPlainObject(given) && Object.keys(given).find((name) => /^(categorical|ignore$)/.test(name));
  if (misplaced)
    fail('INVALID_OPTION', `unknown option ${show(misplaced)}. It goes with the data: { x, y, categorical, ignore }.`);
  const options = mapMethods(readOptions(definition.options, given, runOptions), (step) => step) as Settings<Declared>;
  definition.check?.(options);
  const sampler: Sampler = Object.freeze({
    method,
    options,
    task,
    toJSON: () => describe({ method, options }),
    plan(dataset: Dataset, run: Run) {
      // Only a fold can come to this. A caller's data with one class is refused when it is read.
      if (task === 'classes' && dataset.labels.counts.includes(dataset.labels.codes.length)) {
        run.note(`${method} was given rows of only one class, and left them as they were.`);
        return {};
      }
      return definition.plan(dataset, options, run);
    },
    resample: <X extends Input, Y extends PerRow | string>(data: Data<X, Y>, how?: RunOptions) =>
      within(method, () => {
        // Before the options, which in a call such as resample(x, y) are the labels.
        checkFields(data);
        const run = startRun(how);
        const dataset = readSamplingData(sampler, data, run);
        return buildOutput(dataset, sampler.plan(dataset, run), run) as Resampled<X, Y>;
      }),
    resampleAsync: <X extends Input, Y extends PerRow | string>(data: Data<X, Y>, how?: AsyncOptions) =>
      resampleAsync(sampler, data, how) as Promise<Resampled<X, Y>>,
  });
  return sampler;
}

/** Makes a sampler's public function from its body. Checking the input and building the output happen here, once. */
export function defineSampler<Declared extends Declarations>(
  definition: SamplerDefinition<Declared>,
): SamplerFactory<Declared> {
  const create = (given?: Given<Declared>) => within(definition.method, () => createSampler(definition, given));
  return Object.assign(create, { definition });
}
