import type { Labels } from '../../data/labels.js';
import { sumOf } from '../../data/scores.js';
import { rocAuc } from '../../metrics/ranking.js';

/** What one column tells of the label by itself. */
export interface Strength {
  /** Its ROC AUC, from about 0.5 to 1. */
  readonly auc: number;
  /** The share of the smaller classes' rows that have a value which next to no other class has. */
  readonly giveaway: number;
}

/** A bin, or a class, with fewer rows than this shows nothing. */
const FEWEST_ROWS = 10;
const MOST_CLASSES = 10;

/** Each value's bin: 0 if it is missing, else its category, or its place among about √n quantiles. */
function binsOf(values: Float64Array, categorical: boolean): Int32Array {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  const least = categorical ? 1 : Math.max(FEWEST_ROWS, Math.sqrt(sorted.length));
  const binOf = new Map<number, number>([[Number.NaN, 0]]);
  for (let at = 0, bin = 0, start = -Infinity; at < sorted.length; at++) {
    if (binOf.has(sorted[at])) continue;
    // A value that fills a bin by itself starts a new one.
    if (at - start >= least || sorted[at + Math.ceil(least) - 1] === sorted[at]) [bin, start] = [bin + 1, at];
    binOf.set(sorted[at], bin);
  }
  return Int32Array.from(values, (value) => binOf.get(value) as number);
}

/** Half of the rows are scored by the class's share of their bin among the other half, so an ID scores 0.5. */
function heldOutAuc(bins: Int32Array, isOwn: Uint8Array): number {
  const sizes = new Float64Array(2 * bins.length + 2);
  const hits = new Float64Array(sizes.length);
  for (const [row, bin] of bins.entries()) {
    sizes[2 * bin + (row % 2)]++;
    hits[2 * bin + (row % 2)] += isOwn[row];
  }
  const prior = sumOf(isOwn) / isOwn.length;
  const scores = Float64Array.from(
    bins,
    (bin, row) => (hits[2 * bin + 1 - (row % 2)] + prior) / (sizes[2 * bin + 1 - (row % 2)] + 1),
  );
  return rocAuc(isOwn, scores);
}

function giveawayShare(bins: Int32Array, isOwn: Uint8Array, weights: Float64Array): number {
  const [rows, own, all] = [0, 1, 2].map(() => new Float64Array(bins.length + 1));
  for (const [row, bin] of bins.entries()) {
    rows[bin] += isOwn[row];
    own[bin] += isOwn[row] * weights[row];
    all[bin] += weights[row];
  }
  return sumOf(rows.filter((size, bin) => size >= FEWEST_ROWS && own[bin] >= 0.99 * all[bin])) / sumOf(isOwn);
}

/**
 * Measures columns, given their cells in the rows `sample`, which come class by class. It gives nothing if only the
 * largest class has rows enough.
 */
export function strengthMeter(
  { codes, counts }: Labels,
  sample: Int32Array,
): ((values: Float64Array, categorical: boolean) => Strength) | undefined {
  const bySize = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const judged = bySize.slice(1, MOST_CLASSES).filter((code) => counts[code] >= FEWEST_ROWS);
  if (judged.length === 0) return undefined;
  const sampled = new Int32Array(counts.length);
  for (const row of sample) sampled[codes[row]]++;
  const weights = Float64Array.from(sample, (row) => counts[codes[row]] / sampled[codes[row]]);
  const members = judged.map((code) => Uint8Array.from(sample, (row) => Number(codes[row] === code)));
  const meanOver = (measure: (isOwn: Uint8Array) => number) => sumOf(members.map(measure)) / members.length;
  return (values, categorical) => {
    const bins = binsOf(values, categorical);
    // Bins blur a clean cut between numbers, which their plain order keeps.
    const ordered = values.map((value) => (Number.isNaN(value) ? -Number.MAX_VALUE : value));
    const inOrder = (isOwn: Uint8Array) => (categorical ? 0.5 : 0.5 + Math.abs(rocAuc(isOwn, ordered) - 0.5));
    return {
      auc: meanOver((isOwn) => Math.max(heldOutAuc(bins, isOwn), inOrder(isOwn))),
      giveaway: meanOver((isOwn) => giveawayShare(bins, isOwn, weights)),
    };
  };
}
