import { type Run, type RunOptions, runOptions, startRun } from '../backend/run.js';
import { cellScreen } from '../backend/screen.js';
import { fail, show, within } from '../core/errors.js';
import { type Declarations, type Given, readOptions, type Settings } from '../core/options.js';
import { type Data, type Dataset, readDataset } from '../data/dataset.js';
import type { Input } from '../data/features.js';
import type { LabelArray } from '../data/labels.js';
import type { Origin } from '../data/origin.js';
import { applyPlan, buildOutput, countClasses, type Resampled } from './output.js';
import type { Plan } from './plan.js';

/** An immutable way of resampling. It holds its options, and never any data. */
export interface Sampler {
  readonly method: string;
  readonly options: Readonly<Record<string, unknown>>;
  resample<X extends Input, Y extends LabelArray | string>(data: Data<X, Y>, run?: RunOptions): Resampled<X, Y>;
  /** The sampler's decision on checked data, for methods that build on it. */
  plan(dataset: Dataset, run: Run): Plan;
}

/** Resamples checked data and leaves it encoded, for pipelines and ensembles. `origin` indexes `dataset`. */
export function applySampler(sampler: Sampler, dataset: Dataset, run: Run): Dataset & { readonly origin: Origin } {
  return applyPlan(dataset, sampler.plan(dataset, run), run);
}

export interface SamplerDefinition<Declared extends Declarations> {
  readonly method: string;
  readonly options: Declared;
  plan(dataset: Dataset, settings: Settings<Declared>, run: Run): Plan;
}

export interface SamplerFactory<Declared extends Declarations> {
  (options?: Given<Declared>): Sampler;
  readonly definition: SamplerDefinition<Declared>;
}

export function checkClasses({ labels: { classes } }: Dataset): void {
  if (classes.length > 1) return;
  fail('INVALID_LABELS', `every label is ${show(classes[0])}, but resampling needs at least two classes.`);
}

/** Makes a sampler's public function from its body. Checking the input and building the output happen here, once. */
export function defineSampler<Declared extends Declarations>(
  definition: SamplerDefinition<Declared>,
): SamplerFactory<Declared> {
  const { method } = definition;
  const create = (given?: Given<Declared>): Sampler => {
    const checked = within(method, () => readOptions(definition.options, given, runOptions));
    const settings = Object.freeze(structuredClone(checked));
    const plan = (dataset: Dataset, run: Run) => definition.plan(dataset, settings, run);
    return Object.freeze({
      method,
      options: settings,
      plan,
      resample: <X extends Input, Y extends LabelArray | string>(data: Data<X, Y>, options?: RunOptions) =>
        within(method, () => {
          const run = startRun(options);
          const dataset = readDataset(data, cellScreen(run.backend));
          checkClasses(dataset);
          const planned = plan(dataset, run);
          return buildOutput(dataset, planned, countClasses(dataset, planned), run) as Resampled<X, Y>;
        }),
    });
  };
  return Object.assign(create, { definition });
}
