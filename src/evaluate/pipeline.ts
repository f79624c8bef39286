import type { Run } from '../backend/run.js';
import { fail, show } from '../core/errors.js';
import { structured } from '../core/options.js';
import type { Dataset } from '../data/dataset.js';
import { gatherRows } from '../data/matrix.js';
import type { Origin } from '../data/origin.js';
import { pick } from '../data/per-row.js';
import { isDescribed } from '../models/description.js';
import { inFold } from '../models/honest.js';
import { isLearner, type Learner, type LearnerDefinition, learnerFrom, type Trained } from '../models/learner.js';
import type { Predictor } from '../models/predictor.js';
import { setAside, type Validated } from '../models/validation.js';
import { afterSetUp } from '../pool/spread.js';
import { applySampler, type Sampler } from '../samplers/sampler.js';
import { applyReweight, type Reweight } from './reweight.js';
import { type TuneThreshold, trainTuned } from './tune-threshold.js';

export type PipelineStep = Sampler | Reweight | Learner | TuneThreshold;

const isReweight = (step: PipelineStep): step is Reweight => step.method === 'reweight';

export const isTuning = (step: PipelineStep): step is TuneThreshold => step.method === 'tuneThreshold';

export function isStep(value: unknown): value is PipelineStep {
  const step = value as PipelineStep;
  return isDescribed(value) && ('plan' in step || isLearner(step) || isReweight(step) || isTuning(step));
}

/** A pipeline inside another stands for its own steps. */
function flatten(steps: readonly PipelineStep[]): PipelineStep[] {
  return steps.flatMap((step) =>
    step.method === 'pipeline' ? flatten((step as Learner).options.steps as PipelineStep[]) : [step],
  );
}

export function isTuned(learner: Learner): boolean {
  return flatten([learner]).some(isTuning);
}

/** The steps by their role. It refuses any other order than this one. */
function sortSteps(given: readonly PipelineStep[]) {
  for (const [at, step] of given.entries()) {
    if (isStep(step)) continue;
    const hint = typeof step === 'function' ? ' Call it first: smote(), not smote.' : '';
    fail(
      'INVALID_OPTION',
      `step ${at + 1} must be a sampler, a learner or another step, but got ${show(step)}.${hint}`,
    );
  }
  const steps = flatten(given);
  const place = steps.findIndex(isLearner);
  const remedies = steps.slice(0, place);
  const [learner, tuning, ...extra] = steps.slice(place);
  if (place < 0 || remedies.some(isTuning) || (tuning !== undefined && !isTuning(tuning)) || extra.length > 0) {
    const got = steps.map(({ method }) => method).join(', ') || 'none';
    fail(
      'INVALID_OPTION',
      `the steps must be samplers or reweight, one learner, and at most a tuneThreshold, in that order, but got ${got}.`,
    );
  }
  const task = (learner as Learner).regression ? 'regression' : 'classes';
  const misfit = steps.find((step) => step !== learner && ('task' in step ? step.task : 'classes') !== task);
  if (misfit !== undefined) {
    const predicts = task === 'classes' ? 'classes' : 'numbers';
    fail('INVALID_OPTION', `its ${learner.method} predicts ${predicts}, but ${misfit.method} is for other labels.`);
  }
  return {
    remedies: remedies as (Sampler | Reweight)[],
    learner: learner as Learner,
    tuning: tuning as TuneThreshold | undefined,
  };
}

/**
 * Scores the rows that were dropped at random. Much of an under-sampled model is the luck of its draw, which only its
 * own scores can calibrate away.
 */
function scoreDropped(predictor: Predictor, dataset: Dataset, kept: Int32Array, run: Run): Trained['outOfBag'] {
  return (rows) => {
    const seen = new Uint8Array(dataset.labels.codes.length);
    for (const row of kept) seen[row] = 1;
    const scores = predictor.score(gatherRows(dataset.features.matrix, rows), run.backend);
    return scores.map((score, cell) =>
      seen[rows[Math.floor(cell / dataset.labels.classes.length)]] ? Number.NaN : score,
    );
  };
}

/** The rows to learn from and, where the first step drew some at random, which those were. */
function applyRemedies(remedies: readonly (Sampler | Reweight)[], learner: Learner, dataset: Dataset, run: Run) {
  const resamples = !remedies.every(isReweight);
  const { rest, kept } = setAside(dataset, resamples ? learner.validationShare : undefined, run);
  const sampling = kept === undefined ? run : inFold(run, dataset, kept);
  let remedied: Validated & { origin?: Origin } = rest;
  let drawn: Int32Array | undefined;
  for (const [at, step] of remedies.entries()) {
    const own = { ...sampling, random: run.random.fork('step', at) };
    remedied = isReweight(step) ? applyReweight(step, remedied) : applySampler(step, remedied, own);
    if (at === 0 && step.method === 'randomUndersample') drawn = remedied.origin?.row;
  }
  if (drawn && kept) drawn = pick(kept, drawn);
  return { remedied: { ...remedied, validation: rest.validation }, drawn, resamples };
}

function trainAfter(remedies: readonly (Sampler | Reweight)[], learner: Learner, dataset: Dataset, run: Run): Trained {
  // The learner's understudy would leave out the remedies.
  const { understudy, drawn, resamples, ...trained } = afterSetUp(
    run,
    (own) => applyRemedies(remedies, learner, dataset, own),
    ({ remedied, ...how }) => ({ ...learner.train(remedied, run), ...how }),
  );
  const { predictor } = trained;
  const skewed = trained.skewed || (remedies.length > 0 && !learner.regression);
  // The learner's own bag is of the remedied rows, so it cannot calibrate.
  const outOfBag = drawn && scoreDropped(predictor, dataset, drawn, run);
  if (!resamples || trained.facts?.outOfBag === undefined) return { ...trained, skewed, outOfBag };
  run.note('The out-of-bag scores are left out, since they would be of resampled rows. Use crossValidate.');
  const { outOfBag: _, ...facts } = trained.facts;
  return { ...trained, skewed, outOfBag, facts };
}

const options = {
  steps: structured<readonly PipelineStep[]>({
    about: 'Any samplers, a learner, and perhaps tuneThreshold.',
    expected: 'an array of steps',
    accepts: Array.isArray,
    required: true,
  }),
};

const definition: LearnerDefinition<typeof options> = {
  method: 'pipeline',
  options,
  regression: ({ steps }) => sortSteps(steps).learner.regression,
  validationShare: ({ steps }) => sortSteps(steps).learner.validationShare,
  train(dataset, { steps }, run) {
    const { remedies, learner, tuning } = sortSteps(steps);
    const train = (rows: Dataset, own: Run) => trainAfter(remedies, learner, rows, own);
    return tuning === undefined ? train(dataset, run) : trainTuned(tuning, { train }, dataset, run);
  },
};

/**
 * One learner made of several steps. Wherever it is trained, in a fold too, its samplers see only the training rows.
 *
 * The model's probabilities are calibrated on held-out original rows, so they match the true class shares. `predict`
 * keeps the effect of the samplers, unless `tuneThreshold` chooses another rule.
 *
 * @example
 * pipeline(smote(), gradientBoosting({ rounds: 200 }), tuneThreshold({ metric: 'f1' }));
 */
export const pipeline = /* @__PURE__ */ Object.assign(
  (...steps: readonly PipelineStep[]): Learner => learnerFrom(definition, { steps }),
  { definition },
);
