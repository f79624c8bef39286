import { type Learner, logisticRegression, svm } from 'counterweight';
import { comparisons } from '../comparison.js';
import { classification } from '../inputs.js';
import type { Task } from '../section.js';

const fitting =
  (learner: Learner): Task =>
  ({ x, y }, run) =>
  () =>
    learner.fit({ x, y }, run);

const rbf = svm({ classWeights: 'balanced' });

export default comparisons([
  {
    name: 'RBF SVM, balanced, 20k × 30, 5%',
    source: classification(20_000, 30, 0.05),
    ours: fitting(rbf),
    peers: { 'scikit-learn': { call: 'margins.rbf' } },
    targets: { native: 3, wasm: 1 },
  },
  {
    name: 'Scoring its 20k rows',
    source: classification(20_000, 30, 0.05),
    ours({ x, y }, run) {
      const model = rbf.fit({ x, y }, run);
      return () => model.predictProbabilities(x, run);
    },
    peers: { 'scikit-learn': { call: 'margins.rbf_scoring' } },
    targets: { native: 2, wasm: 2 },
  },
  {
    name: 'Linear SVM, balanced, 200k × 30, 10%',
    source: classification(200_000, 30, 0.1),
    ours: fitting(svm({ kernel: 'linear', classWeights: 'balanced' })),
    peers: { 'scikit-learn': { call: 'margins.linear' } },
    targets: { native: 2, wasm: 2 },
  },
  {
    name: 'Logistic regression, 200k × 30, 10%',
    source: classification(200_000, 30, 0.1),
    ours: fitting(logisticRegression()),
    peers: { 'scikit-learn': { call: 'margins.logistic' } },
    targets: { native: 2, wasm: 2 },
  },
]);
