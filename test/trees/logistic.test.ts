import { expect, test } from 'vitest';
import { deriveLogistic } from '../../src/trees/logistic.js';

test('the tabled derivatives of log loss agree with Math.exp, and stay finite at any logit', () => {
  const logits = Float64Array.from([...Array.from({ length: 2000 }, (_, at) => (at - 1000) * 0.0399), -1e9, 1e9]);
  const codes = Int32Array.from(logits, (_, at) => at % 2);
  const [weights, gradients, hessians] = [3, 0, 0].map((value) => new Float64Array(logits.length).fill(value));
  deriveLogistic(codes, weights, logits, gradients, hessians);
  for (const [at, logit] of logits.entries()) {
    const chance = 1 / (1 + Math.exp(-logit));
    expect(Math.abs(gradients[at] / 3 - (chance - codes[at]))).toBeLessThan(1e-13);
    expect(Math.abs(hessians[at] / 3 - chance * (1 - chance))).toBeLessThan(1e-13);
  }
});
