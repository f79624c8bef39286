import { fail } from '../../core/errors.js';
import { choice, real } from '../../core/options.js';
import { defineLearner } from '../learner.js';
import { fitLinear } from '../linear/fit.js';
import { penaltiesOf, penaltyOptions } from '../penalties.js';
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
    ...penaltyOptions,
  },
  check({ kernel, gamma }) {
    if (kernel === 'linear' && gamma !== undefined) fail('INVALID_OPTION', 'option "gamma" needs the "rbf" kernel.');
  },
  train(dataset, settings, run) {
    const penalties = penaltiesOf(dataset, settings);
    if (settings.kernel === 'linear') return { ...fitLinear(dataset, 'hinge', penalties, run), skewed: true };
    return { predictor: fitRbf(dataset, penalties, settings.gamma, run), skewed: true };
  },
});
