import { fail, show } from '../core/errors.js';
import { isPlainObject, structured } from '../core/options.js';
import type { Labels } from '../data/labels.js';
import { balancedForest } from '../ensembles/balanced-forest.js';
import { easyEnsemble } from '../ensembles/easy-ensemble.js';
import { isLearner, type Learner } from '../models/learner.js';
import { randomOversample } from '../samplers/over/random-oversample.js';
import { smote } from '../samplers/over/smote.js';
import type { Sampler } from '../samplers/sampler.js';
import type { Target } from '../samplers/target.js';
import { randomUndersample } from '../samplers/under/random-undersample.js';
import { isStep, isTuned, isTuning, type PipelineStep, pipeline } from './pipeline.js';
import { reweight } from './reweight.js';
import { type TuneThreshold, tuneThreshold } from './tune-threshold.js';

/** Remedies by name. A learner stands alone, and any other step is joined to the comparison's learner. */
export type Remedies = Readonly<Record<string, PipelineStep>>;

/** The name under which the learner alone takes part. */
export const NONE = 'none';

export const remediesOption = /* @__PURE__ */ structured<Remedies | undefined>({
  about:
    'What to try beside the learner alone. By default a threshold, weights, samplers at several ratios, and ensembles.',
  expected: 'an object from names to samplers, steps or learners, such as { smote: smote() }',
  accepts(value) {
    if (!isPlainObject(value) || Object.keys(value).length === 0) return false;
    if (Object.hasOwn(value, NONE))
      fail('INVALID_OPTION', `the name ${show(NONE)} is taken: doing nothing is always tried.`);
    return Object.values(value).every((step) => isStep(step) && !(isLearner(step) && step.regression));
  },
});

const RATIOS = [0.1, 0.25, 0.5, 1];

/** Each sampler is tried at 1:1, and at the two mildest of the other ratios that would change these classes much. */
export function usualRemedies(learner: Learner, { counts }: Labels, goal: Partial<TuneThreshold['options']>): Remedies {
  const present = counts.reduce((a, b) => Math.min(a, b)) / counts.reduce((a, b) => Math.max(a, b));
  const ratios = [...RATIOS.filter((ratio) => ratio < 1 && ratio > 1.5 * present).slice(0, 2), 1];
  const atRatios = (name: string, sampler: (options: { target: Target }) => Sampler) =>
    Object.fromEntries(ratios.map((ratio) => [`${name} to 1:${1 / ratio}`, sampler({ target: { ratio } })]));
  return {
    ...(!isTuned(learner) && { 'tuned threshold': tuneThreshold(goal) }),
    'class weights': reweight(),
    ...atRatios('under-sampling', randomUndersample),
    'over-sampling to 1:1': randomOversample(),
    ...atRatios('SMOTE', smote),
    'easy ensemble': easyEnsemble({ learner }),
    'balanced forest': balancedForest(),
  };
}

export interface Candidate {
  readonly name: string;
  readonly learner: Learner;
}

/** The learner alone, and then each remedy as a learner. */
export function candidatesOf(learner: Learner, remedies: Remedies): Candidate[] {
  const join = (step: PipelineStep) =>
    isLearner(step) ? step : isTuning(step) ? pipeline(learner, step) : pipeline(step, learner);
  return [{ name: NONE, learner }, ...Object.entries(remedies).map(([name, step]) => ({ name, learner: join(step) }))];
}
