import { fail } from '../../core/errors.js';
import { choice, real } from '../../core/options.js';
import { defineLearner } from '../learner.js';
import { fitLinear } from '../linear/fit.js';
import { penaltyOption } from '../penalty.js';
import { checkWeighting, trainWeighted, weightingOptions } from '../weighting.js';
import { LARGEST_GAMMA } from './predictor.js';
import { fitRbf } from './rbf.js';

export const gammaOption = /* @__PURE__ */ real({
  about:
    'How fast the RBF kernel falls with distance. By default, 1 ÷ the summed variances of the standardized inputs.',
  above: 0,
  max: LARGEST_GAMMA,
});

/**
 * A support vector machine (Cortes and Vapnik 1995), with probabilities from Platt scaling on held-out rows. Past two
 * classes, each is set against the rest. It scales and encodes its input as `logisticRegression` does.
 *
 * The linear machine is solved in the primal, in time linear in the rows, with the corner of the hinge slightly rounded.
 *
 * @example
 * svm({ kernel: 'rbf', classWeights: 'balanced' }).fit({ x, y }, { seed: 7 });
 */
export const svm = /* @__PURE__ */ defineLearner({
  method: 'svm',
  options: {
    kernel: choice(['rbf', 'linear'], { about: 'The shape of the boundary: smooth, or flat.', default: 'rbf' }),
    gamma: gammaOption,
    c: penaltyOption,
    ...weightingOptions,
  },
  check(settings) {
    checkWeighting(settings);
    if (settings.kernel === 'linear' && settings.gamma !== undefined)
      fail('INVALID_OPTION', 'option "gamma" needs the "rbf" kernel.');
  },
  train: (dataset, { kernel, gamma, c, ...weighting }, run) =>
    trainWeighted(dataset, weighting, (rows) => ({
      ...(kernel === 'linear' ? fitLinear(rows, 'hinge', c, run) : { predictor: fitRbf(rows, c, gamma, run) }),
      skewed: true,
    })),
});
