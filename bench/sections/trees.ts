import {
  adaBoost,
  balancedBagging,
  balancedForest,
  decisionTree,
  easyEnsemble,
  gradientBoosting,
  type Learner,
  randomForest,
  rusBoost,
} from 'counterweight';
import { type Comparison, comparisons } from '../comparison.js';
import { classification } from '../inputs.js';
import type { Task } from '../section.js';

export const fitting =
  (learner: Learner): Task =>
  ({ x, y }, run) =>
  () =>
    learner.fit({ x, y }, run);

const scoring =
  (learner: Learner): Task =>
  ({ x, y }, run) => {
    const model = learner.fit({ x, y }, run);
    return () => model.predictProbabilities(x, run);
  };

const peer = (model: string, call = 'fit', options = {}) => ({
  call: `learning.${call}`,
  options: { model, ...options },
});

function row(name: string, rows: number, ours: Task, peers: Comparison['peers'], native = 2, wasm = 2): Comparison {
  return {
    name: `${name}, ${rows / 1000}k × 30, 5%`,
    source: classification(rows, 30, 0.05),
    ours,
    peers,
    targets: { native, wasm },
  };
}

const boosters = (call?: string) => ({ LightGBM: peer('lightgbm', call), XGBoost: peer('xgboost', call) });

export default comparisons([
  row('100 boosted trees of 31 leaves', 200_000, fitting(gradientBoosting()), boosters(), 1, 0.4),
  row('EasyEnsemble', 50_000, fitting(easyEnsemble()), { 'imbalanced-learn': peer('easy_ensemble') }, 15, 5),
  row('Balanced forest', 50_000, fitting(balancedForest()), { 'imbalanced-learn': peer('balanced_forest') }, 4, 1.5),
  row('Balanced bagging', 50_000, fitting(balancedBagging()), { 'imbalanced-learn': peer('balanced_bagging') }),
  row('RUSBoost', 50_000, fitting(rusBoost()), { 'imbalanced-learn': peer('rusboost') }),
  // At its default rate the peer gives up after one round on this data. At this one it runs all 50.
  row('RUSBoost at a learning rate of 0.02', 50_000, fitting(rusBoost({ learningRate: 0.02 })), {
    'imbalanced-learn': peer('rusboost', 'fit', { learning_rate: 0.02 }),
  }),
  row('Decision tree', 20_000, fitting(decisionTree()), { 'scikit-learn': peer('tree') }),
  row('Random forest', 10_000, fitting(randomForest()), { 'scikit-learn': peer('forest') }),
  row('AdaBoost', 10_000, fitting(adaBoost()), { 'scikit-learn': peer('adaboost') }),
  row('Scoring with 100 boosted trees', 50_000, scoring(gradientBoosting()), boosters('score')),
  row('Scoring with a balanced forest', 50_000, scoring(balancedForest()), {
    'imbalanced-learn': peer('balanced_forest', 'score'),
  }),
]);
