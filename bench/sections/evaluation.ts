import { crossValidate, logisticRegression, pipeline, smote, split, tuneThreshold } from 'counterweight';
import { comparisons } from '../comparison.js';
import { classification } from '../inputs.js';

const targets = { native: 2, wasm: 2 };

const scikitLearn = (call: string) => ({
  'scikit-learn': { call, options: { jobs: 1 } },
  'scikit-learn, n_jobs=-1': { call, options: { jobs: -1 } },
});

export default comparisons([
  {
    name: 'Stratified split, 200k × 30, 10%',
    source: classification(200_000, 30, 0.1),
    ours:
      ({ x, y }, run) =>
      () =>
        split({ x, y }, run),
    peers: { 'scikit-learn': { call: 'evaluation.split' } },
    targets,
  },
  {
    name: 'Five folds of SMOTE and logistic regression, calibrated, 20k × 30, 5%',
    source: classification(20_000, 30, 0.05),
    ours:
      ({ x, y }, run) =>
      () =>
        crossValidate(pipeline(smote(), logisticRegression()), { x, y }, run),
    peers: scikitLearn('evaluation.smote_folds'),
    targets,
  },
  {
    name: 'Threshold of a logistic regression, 20k × 30, 5%',
    source: classification(20_000, 30, 0.05),
    ours:
      ({ x, y }, run) =>
      () =>
        pipeline(logisticRegression(), tuneThreshold()).fit({ x, y }, run),
    peers: scikitLearn('evaluation.threshold'),
    targets,
  },
]);
