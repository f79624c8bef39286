import { real } from '../core/options.js';

/** The `c` of the SVM and of logistic regression. */
export const penaltyOption = /* @__PURE__ */ real({
  about: 'How much errors count against the size of the weights. Lower is smoother.',
  default: 1,
  min: 1e-12,
  max: 1e9,
  python: ['C'],
});
