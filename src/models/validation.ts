import type { Run } from '../backend/run.js';
import { type Dataset, subsetDataset } from '../data/dataset.js';
import { holdOutShare, type Strata } from '../splits/parts.js';

/** Rows to learn from, and perhaps original rows that were set aside before those were resampled. */
export interface Validated extends Dataset {
  readonly validation?: Dataset;
}

/**
 * Sets aside the share of rows on which a learner judges its progress, unless that is done already. Whatever copies or
 * blends rows must call this first. `kept` lists the rows that remain, if any were taken.
 */
export function setAside(
  dataset: Validated,
  share: number | undefined,
  run: Run,
  strata: Strata = dataset,
): { rest: Validated; kept?: Int32Array } {
  if (share === undefined || dataset.validation !== undefined) return { rest: dataset };
  const { train, test } = holdOutShare(strata, share, run.random.fork('early stopping'));
  return { rest: { ...subsetDataset(dataset, train), validation: subsetDataset(dataset, test) }, kept: train };
}

/** Weights for the rows of `part`, by which each class weighs as much as it does in `whole`. */
export function weightsLike(whole: Dataset, part: Pick<Dataset, 'labels' | 'weights'>): Float64Array {
  const [wanted, held] = [whole, part].map(({ labels: { classes, codes }, weights }) => {
    const totals = new Float64Array(classes.length);
    for (let row = 0; row < codes.length; row++) totals[codes[row]] += weights?.[row] ?? 1;
    return totals;
  });
  const { codes } = part.labels;
  const weights = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) {
    weights[row] = ((part.weights?.[row] ?? 1) * wanted[codes[row]]) / held[codes[row]] || 0;
  }
  return weights;
}
