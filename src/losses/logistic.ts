export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

/** ln(1 + eˣ), without overflow. */
export function softplus(x: number): number {
  return Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
}

/** The inverse of `sigmoid`, with the probability kept 10⁻¹⁵ away from 0 and 1. */
export function logOddsOf(probability: number): number {
  const kept = Math.min(Math.max(probability, 1e-15), 1 - 1e-15);
  return Math.log(kept / (1 - kept));
}

/** Writes the softmax of every logit but `skipped` into `shares`, and returns the log of their summed exponentials. */
export function softmax(logits: Float64Array, shares: Float64Array, skipped = -1): number {
  let most = -Infinity;
  for (let k = 0; k < logits.length; k++) if (k !== skipped && logits[k] > most) most = logits[k];
  let sum = 0;
  for (let k = 0; k < logits.length; k++) {
    shares[k] = k === skipped ? 0 : logits[k] === most ? 1 : Math.exp(logits[k] - most);
    sum += shares[k];
  }
  if (sum === 1) return most;
  for (let k = 0; k < logits.length; k++) shares[k] /= sum;
  return most + Math.log(sum);
}
