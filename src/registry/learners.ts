import { logisticRegression } from '../models/logistic-regression.js';
import { svm } from '../models/svm/svm.js';

/** Every learner, by its public name. The shared tests run on each. */
export const learners = {
  logisticRegression,
  svm,
};
