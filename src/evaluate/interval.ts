import { sumOf } from '../data/scores.js';

/** A mean over folds, with its 95% interval. `null` stands where a value is undefined, as recall is without positives. */
export interface Estimate {
  readonly mean: number | null;
  readonly low: number | null;
  readonly high: number | null;
  readonly folds: readonly (number | null)[];
}

/** The chance that |t| is below √freedom × tan(angle), by the finite series for whole degrees of freedom. */
function massWithin(angle: number, freedom: number): number {
  const odd = freedom % 2;
  const cosine = Math.cos(angle);
  let sum = 0;
  for (let power = odd, term = odd === 1 ? cosine : 1; power <= freedom - 2; power += 2) {
    sum += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  return odd === 1 ? ((angle + Math.sin(angle) * sum) * 2) / Math.PI : Math.sin(angle) * sum;
}

/** The value that Student's |t| passes with the chance `risk`. */
export function criticalT(risk: number, freedom: number): number {
  let angle = 0;
  for (let step = Math.PI / 4; step > 1e-12; step /= 2) {
    if (massWithin(angle + step, freedom) < 1 - risk) angle += step;
  }
  return Math.sqrt(freedom) * Math.tan(angle);
}

function orNull(value: number): number | null {
  return Number.isFinite(value) ? value + 0 : null;
}

export interface Spread {
  /** Test rows for each training row. */
  readonly testRatio: number;
  /** How many intervals are to hold together. */
  readonly together?: number;
  /** The values that the measure can take. */
  readonly range?: readonly [number, number];
}

/**
 * Folds share training rows, so their scores vary less than those of new data would. The variance is widened for that
 * (Nadeau and Bengio 2003), and the risk is shared among intervals that are read together (Bonferroni).
 */
export function estimate(
  values: readonly number[],
  { testRatio, together = 1, range = [-Infinity, Infinity] }: Spread,
): Estimate {
  const defined = values.filter(Number.isFinite);
  const size = defined.length;
  const mean = sumOf(defined) / size;
  const variance = sumOf(defined.map((value) => (value - mean) ** 2)) / (size - 1);
  const reach = criticalT(0.05 / together, size - 1) * Math.sqrt(variance * (1 / size + testRatio));
  return {
    mean: orNull(mean),
    low: orNull(Math.max(mean - reach, range[0])),
    high: orNull(Math.min(mean + reach, range[1])),
    folds: values.map(orNull),
  };
}
