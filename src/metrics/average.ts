import { choice } from '../core/options.js';
import type { Label } from '../data/labels.js';

export const averageOption = /* @__PURE__ */ choice(['binary', 'macro', 'weighted', 'micro', 'none'], {
  about: 'Score each class against the rest, and take the mean, the mean by class size, the pooled value, or a Map.',
});

export type Average = NonNullable<(typeof averageOption)['default']>;

/** A metric that gives a number or, with `average: 'none'`, a number for each class. */
export interface AveragedMetric<Y, Output, Options> {
  (y: Y, output: Output, options: Options & { readonly average: 'none' }): Map<Label, number>;
  (y: Y, output: Output, options?: Options): number;
}

/** The mean of the values that are defined. */
export function definedMean(values: readonly number[], weights?: readonly number[]): number {
  let sum = 0;
  let total = 0;
  for (const [i, value] of values.entries()) {
    if (Number.isNaN(value)) continue;
    sum += value * (weights?.[i] ?? 1);
    total += weights?.[i] ?? 1;
  }
  return sum / total;
}

export function combine(
  average: 'macro' | 'weighted' | 'none',
  classes: readonly Label[],
  values: readonly number[],
  sizes: readonly number[],
): number | Map<Label, number> {
  if (average === 'none') return new Map(classes.map((label, code) => [label, values[code]]));
  return definedMean(values, average === 'weighted' ? sizes : undefined);
}
