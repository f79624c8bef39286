import { balancedBagging } from '../ensembles/balanced-bagging.js';
import { balancedForest } from '../ensembles/balanced-forest.js';
import { easyEnsemble } from '../ensembles/easy-ensemble.js';
import { rusBoost } from '../ensembles/rus-boost.js';
import { logisticRegression } from '../models/logistic-regression.js';
import { svm } from '../models/svm/svm.js';
import { adaBoost } from '../models/trees/ada-boost.js';
import { decisionTree } from '../models/trees/decision-tree.js';
import { randomForest } from '../models/trees/forest.js';
import { gradientBoosting } from '../models/trees/gradient-boosting.js';

/** Every learner, by its public name. The shared tests run on each. */
export const learners = {
  adaBoost,
  balancedBagging,
  balancedForest,
  decisionTree,
  easyEnsemble,
  gradientBoosting,
  logisticRegression,
  randomForest,
  rusBoost,
  svm,
};
