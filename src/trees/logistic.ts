/** Past this, a probability is within 10⁻¹⁷ of 0 or 1. */
const LARGEST_LOGIT = 40;
const STEPS = 32;

/** exp(−logit) at every multiple of 1 ÷ STEPS, from the least logit up. */
let table: Float64Array | undefined;

/**
 * Writes the weighted derivatives of log loss for two classes. `Math.exp` would take a fifth of the time of boosting, so
 * this multiplies an entry of a table by five terms of the series for the rest, which errs by under 10⁻¹³.
 */
export function deriveLogistic(
  codes: Int32Array,
  weights: Float64Array,
  logits: Float64Array,
  gradients: Float64Array,
  hessians: Float64Array,
): void {
  table ??= new Float64Array(2 * LARGEST_LOGIT * STEPS + 1).map((_, at) => Math.exp(LARGEST_LOGIT - at / STEPS));
  const powers = table;
  for (let row = 0; row < codes.length; row++) {
    let logit = logits[row];
    if (Math.abs(logit) > LARGEST_LOGIT) logit = Math.sign(logit) * LARGEST_LOGIT;
    const at = ((logit + LARGEST_LOGIT) * STEPS + 0.5) | 0;
    const rest = at / STEPS - LARGEST_LOGIT - logit;
    const square = rest * rest;
    const odds = powers[at] * (1 + rest + square * (1 / 2 + rest * (1 / 6) + square * (1 / 24 + rest * (1 / 120))));
    const chance = 1 / (1 + odds);
    gradients[row] = weights[row] * (chance - codes[row]);
    hessians[row] = weights[row] * chance * chance * odds;
  }
}
