import { integer, type Option, type Settings, structured } from '../../core/options.js';
import type { Limits } from '../../trees/class-trees.js';
import { weightingOptions } from '../weighting.js';

/** A whole number of columns, a share below 1, or a rule. */
export type FeatureLimit = number | 'all' | 'sqrt' | 'log2';

interface Defaults {
  readonly maxLeaves?: number;
  readonly maxDepth?: number;
  readonly featuresPerSplit?: FeatureLimit;
}

/** The options that every tree learner has, with its own defaults. */
export function treeOptions({ maxLeaves, maxDepth, featuresPerSplit = 'all' }: Defaults) {
  const limit = (about: string, min: number, value: number | undefined, python: string[]) =>
    integer({ about, min, python, ...(value !== undefined && { default: value }) }) as Option<number | undefined>;
  return {
    maxLeaves: limit('The most leaves in a tree. The best split is made first.', 2, maxLeaves, [
      'num_leaves',
      'max_leaf_nodes',
    ]),
    maxDepth: limit('The most splits on the way to a leaf.', 1, maxDepth, ['max_depth']),
    minLeafRows: integer({
      about: 'The fewest rows in a leaf.',
      default: 1,
      min: 1,
      python: ['min_samples_leaf', 'min_data_in_leaf', 'min_child_samples'],
    }),
    featuresPerSplit: structured<FeatureLimit>({
      about: 'How many columns are drawn for each split.',
      default: featuresPerSplit,
      expected: 'a whole number of columns, a share between 0 and 1, "all", "sqrt" or "log2"',
      accepts: (value) =>
        typeof value === 'number'
          ? value > 0 && (value < 1 || Number.isInteger(value))
          : ['all', 'sqrt', 'log2'].includes(value as string),
      python: ['max_features', 'colsample_bynode', 'feature_fraction_bynode'],
    }),
    bins: integer({
      about: 'The most ranges, or categories, that a column is cut into.',
      default: 255,
      min: 2,
      max: 255,
      python: ['max_bin', 'max_bins'],
    }),
    ...weightingOptions,
  };
}

export type TreeSettings = Settings<ReturnType<typeof treeOptions>>;

export function limitsOf(
  { maxLeaves, maxDepth, minLeafRows, featuresPerSplit }: TreeSettings,
  columns: number,
): Limits {
  const rules = { all: columns, sqrt: Math.sqrt(columns), log2: 31 - Math.clz32(columns) };
  const wanted = typeof featuresPerSplit === 'string' ? rules[featuresPerSplit] : featuresPerSplit;
  const tries = Math.max(1, Math.floor(wanted < 1 ? wanted * columns + 1e-9 : wanted));
  return { maxLeaves, maxDepth, minLeafRows, tries: Math.min(tries, columns) };
}
