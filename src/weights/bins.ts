import { fail, within } from '../core/errors.js';
import { choice, type Given, integer, readOptions, type Settings, structured } from '../core/options.js';
import { countAtMost, quantileOf } from '../core/search-sorted.js';
import { sortNumbers } from '../core/sort.js';
import type { PerRow } from '../data/per-row.js';
import { readColumn } from '../data/scores.js';

export const binOptions = {
  bins: integer({ about: 'How many bins. By default, 10.', min: 1, max: 1_000_000, python: ['n_bins'] }),
  strategy: choice(['uniform', 'quantile'], { about: 'Bins of equal width (the default), or with equally many rows.' }),
};

export const targetBinOptions = {
  ...binOptions,
  edges: structured<readonly number[] | undefined>({
    about: 'The borders between the bins, in place of "bins" and "strategy".',
    expected: 'an array of ascending numbers',
    accepts: (value) =>
      Array.isArray(value) && Array.from(value).every((edge, i) => Number.isFinite(edge) && !(edge <= value[i - 1])),
  }),
};

/** The distinct borders between bins over `range`, or over the values' own. Quantiles are interpolated. */
export function edgesOf(values: Float64Array, settings: Settings<typeof binOptions>, range?: number[]): number[] {
  const { bins = 10, strategy } = settings;
  const marks = strategy === 'quantile' ? sortedCopy(values) : (range ?? rangeOf(values));
  return [...new Set(Array.from({ length: bins - 1 }, (_, i) => quantileOf(marks, i + 1, bins)))];
}

/**
 * Quantiles, but a value that fills a bin by itself keeps it: the border moves up to the next value. Otherwise a target
 * that is mostly zeros would share their bin, since a value on a border goes above it.
 */
function quantileEdges(values: Float64Array, bins = 10): number[] {
  const sorted = sortedCopy(values);
  const marks = Array.from({ length: bins }, (_, i) => quantileOf(sorted, i, bins));
  const edges: number[] = [];
  for (let i = bins - 1; i > 0; i--) {
    const mark = marks[i];
    const next = sorted[countAtMost(sorted, mark)] ?? mark;
    edges.push(mark > marks[i - 1] ? mark : Math.min(next, edges.at(-1) ?? next));
  }
  return [...new Set(edges.reverse())];
}

function sortedCopy(values: Float64Array): Float64Array {
  const sorted = values.slice();
  sortNumbers(sorted);
  return sorted;
}

function rangeOf(values: Float64Array): number[] {
  let least = Infinity;
  let most = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < least) least = values[i];
    if (values[i] > most) most = values[i];
  }
  return [least, most];
}

export interface Binned {
  /** Each row's bin, from 0. A value on a border belongs to the bin above it. */
  readonly y: Int32Array;
  /** The borders between the bins. Pass them on to bin other values alike. */
  readonly edges: number[];
}

export function binValues(values: Float64Array, settings: Settings<typeof targetBinOptions>): Binned {
  if (settings.edges && (settings.bins ?? settings.strategy) !== undefined) {
    fail('INVALID_OPTION', 'option "edges" takes the place of "bins" and "strategy". Leave these out.');
  }
  const byQuantile = settings.strategy === 'quantile';
  const edges =
    settings.edges?.slice() ?? (byQuantile ? quantileEdges(values, settings.bins) : edgesOf(values, settings));
  const y = new Int32Array(values.length);
  for (let row = 0; row < y.length; row++) y[row] = countAtMost(edges, values[row]);
  return { y, edges };
}

/**
 * Turns a continuous target, such as a price or a depth map, into classes for the weights, batches and metrics.
 *
 * @example
 * const weights = sampleWeights(binTargets(prices, { bins: 20 }).y);
 */
export function binTargets(values: PerRow<number>, options?: Given<typeof targetBinOptions>): Binned {
  return within('binTargets', () => binValues(readColumn(values, 'values'), readOptions(targetBinOptions, options)));
}
