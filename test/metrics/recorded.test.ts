import { describe, test } from 'vitest';
import * as counterweight from '../../src/index.js';
import recorded from '../fixtures/metrics.json' with { type: 'json' };
import { expectClose } from '../support/close.js';

const api = { ...counterweight };

describe.each(recorded.cases)('as scikit-learn, with $name', ({ y, predicted, scores, weights, ...expected }) => {
  test.each(expected.onLabels)('%s %j', (name, options, value) => {
    expectClose(api[name](y, predicted, { ...options, weights }), value);
  });

  test.each(expected.onScores)('%s %j', (name, options, value) => {
    expectClose(api[name](y, scores, { ...options, weights }), value);
  });

  test('balanced weights', () => expectClose(api.sampleWeights(y), expected.balanced));

  if (expected.calibration === undefined) return;
  test('calibration', () => {
    const { slope, intercept, at, isotonic } = expected.calibration;
    expectClose(api.calibrate(api.isotonicCalibration(y, scores, { weights }), at), isotonic);
    // scikit-learn stops its own search at a gradient of 1e-6.
    expectClose(api.plattScaling(y, scores, { weights }), { slope, intercept }, 1e-5);
  });
});
