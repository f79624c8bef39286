import {
  compare,
  compareAsync,
  crossValidate,
  crossValidateAsync,
  inspect,
  logisticRegression,
  pipeline,
  reweight,
  smote,
  split,
  tuneThreshold,
} from 'counterweight';
import type { Subject } from '../surveyor/subject.js';

/** The quickest learner, so that the work around it shows. */
const learner = logisticRegression();
const resampling = pipeline(smote(), learner);

const twoClasses = ['plain', 'wide', 'narrow', 'heavy-tailed', 'duplicates', 'categorical'] as const;
const briefly = { kinds: ['plain'], forms: ['matrix'], backends: ['native'] } as const;

export default [
  { name: 'split', usual: 2000, peer: { call: 'evaluation.split' }, prepare: (data, run) => () => split(data, run) },
  {
    name: 'split by groups',
    usual: 2000,
    kinds: ['plain', '1000-classes'],
    forms: ['matrix'],
    peer: { call: 'evaluation.split_groups' },
    prepare(data, run, { y }) {
      const groups = y.map((_, row) => row >> 2);
      return () => split({ ...data, groups }, run);
    },
  },
  { name: 'inspect', usual: 500, backends: ['native'], prepare: (data, run) => () => inspect(data, run) },
  {
    name: 'crossValidate(logisticRegression())',
    usual: 200,
    backends: ['native'],
    peer: { call: 'evaluation.plain_folds' },
    prepare: (data, run) => () => crossValidate(learner, data, run),
  },
  {
    name: 'crossValidate(pipeline(smote(), …))',
    usual: 200,
    kinds: twoClasses,
    backends: ['native'],
    forms: ['matrix', 'records'],
    peer: { call: 'evaluation.smote_folds', options: { jobs: 1 } },
    prepare: (data, run) => () => crossValidate(resampling, data, run),
  },
  {
    name: 'pipeline(reweight(), …, tuneThreshold())',
    usual: 500,
    kinds: twoClasses,
    backends: ['native'],
    forms: ['matrix', 'records'],
    peer: { call: 'evaluation.threshold', options: { jobs: 1 } },
    prepare: (data, run) => () => pipeline(reweight(), learner, tuneThreshold()).fit(data, run),
  },
  { name: 'compare', usual: 120, ...briefly, prepare: (data, run) => () => compare(data, { learner }, run) },
  { name: 'compareAsync', usual: 120, ...briefly, prepare: (data, run) => () => compareAsync(data, { learner }, run) },
  {
    name: 'crossValidateAsync',
    usual: 500,
    ...briefly,
    prepare: (data, run) => () => crossValidateAsync(resampling, data, run),
  },
] satisfies Subject[];
