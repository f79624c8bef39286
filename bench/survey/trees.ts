import {
  adaBoost,
  balancedBagging,
  balancedForest,
  customLearner,
  decisionTree,
  easyEnsemble,
  gradientBoosting,
  type Learner,
  loadModel,
  type Model,
  randomForest,
  rusBoost,
} from 'counterweight';
import type { KindName } from '../surveyor/data.js';
import type { Subject } from '../surveyor/subject.js';

/** Each learner has a tenth of its usual trees, and so has its peer. */
const SIZE = 10;
const tree = decisionTree();
const forest = randomForest({ trees: SIZE });
const boosting = gradientBoosting({ rounds: SIZE });

/** 1,000 classes take seconds, so only one learner of each sort meets them. */
const fewClasses: KindName[] = ['plain', 'wide', 'narrow', 'heavy-tailed', 'duplicates', 'categorical'];

const peerOf = (call: string, model?: string, size?: number) =>
  model === undefined
    ? undefined
    : { call: `learning.${call}`, options: { model, ...(size && { n_estimators: size }) } };

function fitting(learner: Learner, peer?: string, size?: number, more: Partial<Subject> = {}): Subject {
  return {
    name: `${learner.method}.fit`,
    usual: 1000,
    // Every learner reads its data through the same code.
    forms: ['matrix'],
    peer: peerOf('fit', peer, size),
    prepare: (data, run) => () => learner.fit(data, run),
    ...more,
  };
}

function scoring(learner: Learner, call: 'predict' | 'predictProbabilities', more: Partial<Subject>): Subject {
  return {
    name: `${learner.method}: ${call}`,
    usual: 1000,
    forms: ['matrix'],
    prepare(data, run) {
      const model = learner.fit(data, { seed: 1 });
      return () => model[call](data.x, run);
    },
    ...more,
  };
}

function saving(name: string, use: (model: Model) => () => unknown): Subject {
  const prepare: Subject['prepare'] = (data, run) => use(forest.fit(data, run));
  return { name, usual: 1000, kinds: ['plain', 'categorical'], forms: ['matrix'], backends: ['native'], prepare };
}

const evenOdds = customLearner({
  fit: ({ classes }) => ({
    predictProbabilities: ({ rows }) => ({
      data: new Float64Array(rows * classes).fill(1 / classes),
      rows,
      columns: classes,
    }),
  }),
});

export default [
  fitting(tree, 'tree', undefined, { forms: undefined }),
  fitting(forest, 'forest', SIZE),
  fitting(balancedForest({ trees: SIZE }), 'balanced_forest', SIZE),
  fitting(boosting, 'lightgbm', SIZE, { kinds: fewClasses }),
  fitting(gradientBoosting({ rounds: 1 }), 'lightgbm', 1, {
    name: 'gradientBoosting.fit, one round',
    kinds: ['1000-classes'],
  }),
  fitting(adaBoost({ rounds: 5 }), 'adaboost', 5, { kinds: fewClasses }),
  fitting(rusBoost({ rounds: 5 }), 'rusboost', 5, { kinds: fewClasses }),
  fitting(easyEnsemble({ members: 1 }), 'easy_ensemble', 1, { kinds: fewClasses }),
  fitting(balancedBagging({ members: 3 }), 'balanced_bagging', 3, { kinds: fewClasses }),
  fitting(evenOdds, undefined, undefined, { kinds: ['plain'] }),
  scoring(tree, 'predictProbabilities', { peer: peerOf('score', 'tree') }),
  scoring(forest, 'predictProbabilities', { peer: peerOf('score', 'forest', SIZE) }),
  scoring(boosting, 'predictProbabilities', {
    peer: peerOf('score', 'lightgbm', SIZE),
    kinds: fewClasses,
    forms: undefined,
  }),
  scoring(balancedForest({ trees: SIZE }), 'predict', {
    peer: peerOf('score', 'balanced_forest', SIZE),
    kinds: ['plain'],
  }),
  saving('toJSON', (model) => () => JSON.stringify(model)),
  saving('loadModel', (model) => {
    const text = JSON.stringify(model);
    return () => loadModel(text);
  }),
  {
    name: 'randomForest.fitAsync',
    usual: 1000,
    kinds: ['plain'],
    prepare: (data, run) => () => forest.fitAsync(data, run),
  },
] satisfies Subject[];
