/** One row's loss, from its margins. A lone margin is that of class 1. */
export const rowLosses = {
  log(margins: number[], label: number) {
    const logits = margins.length === 1 ? [0, ...margins] : margins;
    return Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit), 0)) - logits[label];
  },
  hinge(margins: number[], label: number) {
    const rounded = (margin: number) => (margin < 0.95 ? 1 - margin : margin > 1.05 ? 0 : (1.05 - margin) ** 2 / 0.2);
    const own = margins.length === 1 ? label - 1 : label;
    return margins.reduce((sum, margin, output) => sum + rounded(output === own ? margin : -margin), 0);
  },
};

/** A row's margin. Its cells past `numeric` are positions of weights, and the last weight is the intercept. */
export function margin(row: number[], numeric: number, weights: ArrayLike<number>) {
  return row.reduce(
    (sum, cell, at) => sum + (at < numeric ? cell * weights[at] : weights[cell]),
    weights[weights.length - 1],
  );
}
