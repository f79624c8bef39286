/**
 * The formulas over one class against the rest. They follow the one policy for undefined values: a value is `NaN`
 * where the true labels leave nothing to measure, and 0 where the predictions are to blame.
 */

/** Summed weights of true positives, false positives, false negatives and true negatives. */
export interface Outcomes {
  readonly tp: number;
  readonly fp: number;
  readonly fn: number;
  readonly tn: number;
}

export type Formula = (outcomes: Outcomes) => number;

export const supportOf: Formula = ({ tp, fn }) => tp + fn;

export const recallOf: Formula = ({ tp, fn }) => tp / (tp + fn);

export const specificityOf: Formula = ({ tn, fp }) => tn / (tn + fp);

export const precisionOf: Formula = ({ tp, fp, fn }) => (tp + fp === 0 && fn > 0 ? 0 : tp / (tp + fp));

export const overlapOf: Formula = ({ tp, fp, fn }) => tp / (tp + fp + fn);

export const geometricMeanOf: Formula = (outcomes) => Math.sqrt(recallOf(outcomes) * specificityOf(outcomes));

export function fBetaOf({ tp, fp, fn }: Outcomes, beta = 1): number {
  const squared = beta * beta;
  return ((1 + squared) * tp) / ((1 + squared) * tp + squared * fn + fp);
}

export function indexOfBalanceOf(outcomes: Outcomes, alpha: number): number {
  const recall = recallOf(outcomes);
  const specificity = specificityOf(outcomes);
  return (1 + alpha * (recall - specificity)) * recall * specificity;
}

/** Over every class's outcomes (Gorodkin 2004). In shares of the total, so that no product overflows. */
export function matthewsOf(classes: readonly Outcomes[]): number {
  let covariance = 0;
  let truthVariance = 0;
  let guessVariance = 0;
  for (const { tp, fp, fn, tn } of classes) {
    const total = tp + fp + fn + tn;
    covariance += (tp / total) * (tn / total) - (fp / total) * (fn / total);
    truthVariance += ((tp + fn) / total) * ((fp + tn) / total);
    guessVariance += ((tp + fp) / total) * ((fn + tn) / total);
  }
  if (truthVariance === 0) return Number.NaN;
  return guessVariance === 0 ? 0 : covariance / Math.sqrt(truthVariance * guessVariance);
}
