import { fail, show, within } from '../core/errors.js';
import { nearMissOf } from '../core/options.js';
import { pipeline } from '../evaluate/pipeline.js';
import { reweight } from '../evaluate/reweight.js';
import { tuneThreshold } from '../evaluate/tune-threshold.js';
import { type Description, isDescribed, mapMethods } from '../models/description.js';
import { type Learner, learnerFrom } from '../models/learner.js';
import type { Sampler } from '../samplers/sampler.js';
import { learners } from './learners.js';
import { samplerFactories } from './samplers.js';

type Factories<Method> = Readonly<Record<string, (options: never) => Method>>;

const learnerFactories: Factories<Learner> = {
  ...learners,
  pipeline: (options) => learnerFrom(pipeline.definition, options),
};

const factories: Factories<Description> = { ...samplerFactories, ...learnerFactories, reweight, tuneThreshold };

function create<Method>(among: Factories<Method>, noun: string, description: unknown): Method {
  if (!isDescribed(description)) {
    fail('INVALID_OPTION', `a description must be { method, options }, but got ${show(description)}.`);
  }
  const { method, options } = description;
  if (!Object.hasOwn(among, method)) {
    const known = Object.keys(among);
    const likely = nearMissOf(method, known);
    const hint = likely === undefined ? `The ${noun}s are ${known.join(', ')}.` : `Did you mean "${likely}"?`;
    fail('INVALID_OPTION', `there is no ${noun} named ${show(method)}. ${hint}`);
  }
  return among[method](mapMethods(options, methodFromJSON) as never);
}

/** The sampler, learner or step of a pipeline that a description names. */
export function methodFromJSON(description: unknown): Description {
  return create(factories, 'method', description);
}

/**
 * Turns what a sampler's `toJSON` gave back into the sampler.
 *
 * @example
 * samplerFromJSON({ method: 'smote', options: { k: 3 } }).resample({ x, y });
 */
export function samplerFromJSON(description: unknown): Sampler {
  return within('samplerFromJSON', () => create<Sampler>(samplerFactories, 'sampler', description));
}

/**
 * Turns what a learner's or a pipeline's `toJSON` gave back into the learner.
 *
 * @example
 * learnerFromJSON(compare(data).remedies[1].learner).fit(data);
 */
export function learnerFromJSON(description: unknown): Learner {
  return within('learnerFromJSON', () => create(learnerFactories, 'learner', description));
}
