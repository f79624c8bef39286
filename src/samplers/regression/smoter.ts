import { smoteClass } from '../over/blends.js';
import { defineSampler } from '../sampler.js';
import { balanceBins, binOptions, blendValues, checkBins } from './bins.js';

/**
 * SMOTE for a numeric target. It grows the rare low and high ranges of y, and thins the usual one. A new row's target
 * is blended as its cells are, which is the paper's mean weighted by inverse distance. Torgo, Ribeiro, Pfahringer and
 * Branco 2013, "SMOTE for Regression". `report.classes` counts the ranges "low", "usual" and "high".
 *
 * @example
 * smoter({ above: 500_000 }).resample({ x: houses, y: 'price' }, { seed: 7 });
 */
export const smoter = /* @__PURE__ */ defineSampler({
  method: 'smoter',
  task: 'regression',
  options: binOptions,
  check: checkBins,
  plan: (observations, settings, run) =>
    balanceBins(observations, settings, run, (job, values) => {
      const made = smoteClass(observations.features, job, settings, run);
      return { parts: [made], y: [blendValues(values, made)] };
    }),
});
