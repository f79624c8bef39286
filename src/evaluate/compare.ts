import type { RunOptions } from '../backend/run.js';
import { CounterweightError, fail, within } from '../core/errors.js';
import { choice, type Given, integer } from '../core/options.js';
import type { Data } from '../data/dataset.js';
import type { Description } from '../models/description.js';
import { type Learner, learnerOption } from '../models/learner.js';
import { gradientBoosting } from '../models/trees/gradient-boosting.js';
import { spread } from '../pool/spread.js';
import type { ClassMatrix } from '../weights/costs.js';
import { readCall } from './call.js';
import { type Protocol, protocolOf, type Subject, subjectOf } from './cross-validate.js';
import { type FoldResult, type Folds, foldOptions, prepareFolds, runFold } from './folds.js';
import { estimate } from './interval.js';
import { decisionMeasures, estimateAll, judged, testRatioOf } from './measures.js';
import { type ClassCurves, confusionOf, curvesOf, poolResults } from './pooled.js';
import { type Candidate, candidatesOf, remediesOption, usualRemedies } from './remedies.js';
import { type Metric, ranked, type Standing, verdictOf } from './verdict.js';

export const compareOptions = {
  learner: learnerOption('The learner that the remedies are applied to. By default, gradientBoosting().'),
  remedies: remediesOption,
  metric: choice(['averagePrecision', 'rocAuc', 'f1', 'balancedAccuracy', 'geometricMean', 'matthews'], {
    about: 'What the verdict goes by.',
    default: 'averagePrecision',
    python: ['scoring'],
  }),
  ...foldOptions,
  repeats: integer({
    about: 'How many times to draw the folds afresh. By default 2, or 1 with "time".',
    min: 1,
    max: 1000,
    python: ['n_repeats'],
  }),
};

export type CompareOptions = Given<typeof compareOptions> & RunOptions;

export interface ComparedRemedy extends Standing {
  /** What to fit in order to use it. A learner of your own has no description. */
  readonly learner: Description | null;
  readonly confusion: ClassMatrix;
  readonly curves: readonly ClassCurves[];
  readonly notes: readonly string[];
}

export interface Comparison extends Protocol, Subject {
  readonly metric: Metric;
  /** The name of the remedy to use: `'none'`, unless one surely beats that. */
  readonly best: string;
  readonly verdict: string;
  /** Doing nothing, and then the remedies from the highest `metric` down. */
  readonly remedies: readonly ComparedRemedy[];
  readonly notes: readonly string[];
}

/** A comparison before any fold is run. */
export interface Contest {
  readonly folds: Folds;
  readonly metric: Metric;
  readonly candidates: readonly Candidate[];
}

export function prepareContest(data: Data, options?: CompareOptions, runOptions?: RunOptions): Contest {
  const { settings, run } = readCall(compareOptions, options, runOptions);
  const { learner = gradientBoosting(), metric, repeats = settings.time === undefined ? 2 : 1 } = settings;
  const folds = prepareFolds(learner, data, { ...settings, repeats }, run);
  if (folds.dataset.costs !== undefined) {
    fail(
      'INVALID_DATA',
      'the data has costs, which would overrule every remedy. Leave them out, or use crossValidate.',
    );
  }
  // Left to itself, a threshold would be tuned for whichever class is the rarer in its fold.
  const { positive } = subjectOf(folds);
  const goal = { metric: metric === 'averagePrecision' || metric === 'rocAuc' ? 'f1' : metric, positive } as const;
  const remedies = settings.remedies ?? usualRemedies(learner, folds.dataset.labels, goal);
  return { folds, metric, candidates: candidatesOf(learner, remedies) };
}

/** With two classes, calibrating changes neither ranks nor labels, unless a rule reads it. Its extra fits are skipped. */
export function runContestFold({ folds, candidates }: Contest, candidate: number, index: number): FoldResult {
  const { learner } = candidates[candidate];
  const train: Learner['train'] = (dataset, run) => {
    const trained = learner.train(dataset, run);
    return folds.positive === undefined || trained.decision !== undefined ? trained : { ...trained, skewed: false };
  };
  return runFold({ ...learner, train }, folds, index);
}

function describeIfAble(learner: Learner): Description | null {
  try {
    return learner.toJSON();
  } catch (error) {
    if (error instanceof CounterweightError) return null;
    throw error;
  }
}

/** The result of `compare`, from each candidate's results on every fold, in order. */
export function summarizeContest(
  { folds, metric, candidates }: Contest,
  results: readonly (readonly FoldResult[])[],
): Comparison {
  const { dataset, positive } = folds;
  const scores = results.map((own) => estimateAll(decisionMeasures, folds, own));
  const spread = { testRatio: testRatioOf(results[0]), together: candidates.length - 1 };
  const [none, ...remedies] = candidates.map(({ name, learner }, at): ComparedRemedy => {
    const gains = (Object.keys(decisionMeasures) as Metric[]).map((measure) => {
      const [own, base] = [at, 0].map((which) => scores[which][measure].folds.map((value) => value ?? Number.NaN));
      return [
        measure,
        estimate(
          own.map((value, fold) => value - base[fold]),
          spread,
        ),
      ];
    });
    const all = judged(dataset, positive, poolResults(folds, results[at]));
    return {
      name,
      learner: describeIfAble(learner),
      scores: scores[at],
      gains: Object.fromEntries(gains),
      confusion: confusionOf(dataset.labels.classes, all),
      curves: curvesOf(dataset.labels.classes, all),
      notes: [...new Set(results[at].flatMap(({ notes }) => notes))],
    };
  });
  return {
    ...protocolOf(folds),
    ...subjectOf(folds),
    metric,
    ...verdictOf(none, remedies, metric),
    remedies: [none, ...ranked(remedies, metric)],
    notes: folds.notes,
  };
}

/**
 * Cross-validates remedies for imbalance on the same folds, beside doing nothing, and says whether any of them helps.
 * The result is plain JSON.
 *
 * @example
 * const { best, verdict, remedies } = compare({ x: records, y: 'churned' }, { seed: 7 });
 */
export function compare(data: Data, options?: CompareOptions, runOptions?: RunOptions): Comparison {
  return within('compare', () => {
    const contest = prepareContest(data, options, runOptions);
    const length = contest.folds.folds * contest.folds.repeats;
    const all = spread(contest.folds.run, {
      stage: 'folds',
      size: contest.candidates.length * length,
      compute: (indices) => indices.map((at) => runContestFold(contest, Math.floor(at / length), at % length)),
    });
    const results = contest.candidates.map((_, at) => all.slice(at * length, (at + 1) * length));
    return summarizeContest(contest, results);
  });
}
