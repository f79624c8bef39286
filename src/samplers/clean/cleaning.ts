/** What every cleaner shares: which classes it may touch, and the promise that it empties none. */
import type { Run } from '../../backend/run.js';
import { structured } from '../../core/options.js';
import type { Dataset } from '../../data/dataset.js';
import type { Label, Labels } from '../../data/labels.js';
import { pick, positionsWhere } from '../../data/per-row.js';
import { scaleOption } from '../../neighbors/space.js';
import { className } from '../per-class.js';
import { classFinder, smallestSize } from '../target.js';

export type Classes = 'all' | readonly Label[] | undefined;

export const cleanerOptions = {
  classes: structured<Classes>({
    about: 'The classes that may lose rows. By default, all but one that is strictly the smallest.',
    expected: '"all", or an array of labels',
    accepts: (value) =>
      value === 'all' ||
      (Array.isArray(value) && value.every((label) => /^(string|number|boolean)$/.test(typeof label))),
    python: ['sampling_strategy', 'target'],
  }),
  scale: scaleOption,
};

/** The code of the class that is smaller than every other, or −1. */
export function strictlySmallest({ counts }: Labels): number {
  const least = smallestSize(counts);
  return counts.indexOf(least) === counts.lastIndexOf(least) ? counts.indexOf(least) : -1;
}

/** For each class, whether it may lose rows. */
export function classesToClean(labels: Labels, classes: Classes): boolean[] {
  const spared = classes === undefined ? strictlySmallest(labels) : -1;
  const named = Array.isArray(classes) ? new Set(classes.map(classFinder(labels, 'classes'))) : undefined;
  return labels.classes.map((_, code) => labels.counts[code] > 0 && (named?.has(code) ?? code !== spared));
}

/**
 * The `rows` that are left when the `marked` ones go, from the classes that are `cleaned`. A class that would be left
 * with none keeps them all, and is cleaned no further.
 */
export function removeMarked(
  dataset: Dataset,
  rows: Int32Array,
  marked: Uint8Array,
  cleaned: boolean[],
  run: Run,
): Int32Array {
  const { codes } = dataset.labels;
  const survives = new Uint8Array(cleaned.length);
  for (let at = 0; at < rows.length; at++) if (marked[rows[at]] === 0) survives[codes[rows[at]]] = 1;
  for (let code = 0; code < cleaned.length; code++) {
    if (!cleaned[code] || survives[code] === 1) continue;
    run.note(`cleaning stopped for ${className(dataset, code)}, because it would have removed every row left.`);
    cleaned[code] = false;
  }
  const stays = (at: number) => marked[rows[at]] === 0 || !cleaned[codes[rows[at]]];
  return pick(rows, positionsWhere(rows.length, stays));
}
