import type { Run } from '../backend/run.js';
import { release } from '../core/allocate.js';
import { fail, show } from '../core/errors.js';
import { structured } from '../core/options.js';
import type { Dataset } from '../data/dataset.js';
import { composePlans } from './compose.js';
import { applyPlan } from './output.js';
import type { Plan } from './plan.js';
import { defineSampler, isSampler, type Sampler } from './sampler.js';

/** The first step draws from the run's own stream, so it makes the rows that it would make alone. */
export function planChain([first, ...rest]: readonly Sampler[], dataset: Dataset, run: Run): Plan {
  let plan = first.plan(dataset, run);
  for (const [at, step] of rest.entries()) {
    const stage = applyPlan(dataset, plan, run);
    const next = step.plan(stage, { ...run, random: run.random.fork('step', at + 1) });
    plan = composePlans(run.backend, dataset.labels.codes.length, plan, stage, next);
    release(stage.features.matrix.data);
  }
  return plan;
}

function checkStep(step: unknown, at: number): boolean {
  if (isSampler(step) && step.task === 'classes') return true;
  const hint = typeof step === 'function' ? ' Call it first, as in smote().' : '';
  return fail(
    'INVALID_OPTION',
    `step ${at} must be a sampler of classes, but got ${isSampler(step) ? step.method : show(step)}.${hint}`,
  );
}

/** `chain`, in the form that a description takes. */
export const chainOf = /* @__PURE__ */ defineSampler({
  method: 'chain',
  options: {
    steps: structured<readonly Sampler[]>({
      about: 'The samplers to run, each on the result of the one before.',
      required: true,
      expected: 'one or more samplers',
      accepts: (value) => Array.isArray(value) && value.length > 0 && Array.from(value).every(checkStep),
    }),
  },
  plan: (dataset, { steps }, run) => planChain(flatten(steps), dataset, run),
});

/** A chain inside a chain would share its streams with the outer steps. */
function flatten(steps: readonly Sampler[]): Sampler[] {
  return steps.flatMap((step) => (step.method === 'chain' ? flatten(step.options.steps as Sampler[]) : [step]));
}

/**
 * Runs samplers one after another. `origin` still indexes the caller's input. A blend of rows that were themselves made
 * by an earlier step has no two input parents, so it names only its seed.
 *
 * @example
 * chain(smote({ target: { ratio: 0.5 } }), randomUndersample()).resample({ x, y }, { seed: 7 });
 */
export function chain(...steps: readonly Sampler[]): Sampler {
  return chainOf({ steps });
}
