import { addLeaves } from '../../backend/descend.js';
import type { Forest } from '../../backend/forest.js';
import { allocate } from '../../core/allocate.js';
import { countOutputs } from '../../data/labels.js';
import { sumOf } from '../../data/scores.js';
import { sigmoid } from '../../losses/logistic.js';
import { packTrees, unpackTrees } from '../../trees/pack.js';
import type { Tree } from '../../trees/tree.js';
import { softmax } from '../calibration.js';
import type { Predictor } from '../predictor.js';

/** Trees whose leaves are added up. */
export interface TreeSum {
  /** What the leaves hold: class shares to be averaged, logits, or the predicted number itself. */
  readonly link: 'shares' | 'logits' | 'identity';
  /** Where the sums start. Two classes have one sum, that of class 1. */
  readonly base: readonly number[];
  /** The values in a leaf: one for each sum, or just one, and then the trees take turns among the sums. */
  readonly width: number;
  readonly trees: readonly Tree[];
}

/** Each column's share of the gain of all splits. */
export function importancesOf(trees: readonly Tree[], columns: number): Float64Array {
  const gains = new Float64Array(columns);
  for (const tree of trees) {
    for (let split = 0; split < tree.cuts.length; split++)
      gains[tree.columns[split]] += Math.max(0, tree.gains?.[split] ?? 0);
  }
  const total = sumOf(gains);
  return gains.map((gain) => gain / total || 0);
}

/** `base`, for each row. */
export function startScores(base: readonly number[], rows: number): Float64Array {
  const scores = allocate(Float64Array, rows * base.length, 'the scores');
  for (let at = 0; at < scores.length; )
    for (let output = 0; output < base.length; output++) scores[at++] = base[output];
  return scores;
}

/** A `TreeSum` in the form that is kept, and that moves between threads. */
export interface PackedTrees extends Pick<TreeSum, 'link' | 'base'> {
  readonly forest: Forest;
  readonly importances?: Float64Array;
}

export function treesPredictor({ link, base, width, trees }: TreeSum, importances?: Float64Array): Predictor {
  return packedPredictor({ link, base, forest: packTrees(trees, base.length, width), importances });
}

export function packedPredictor(packed: PackedTrees): Predictor {
  const { link, base, forest, importances } = packed;
  const { outputs, width, roots } = forest;
  return {
    packed,
    importances,
    score(x, backend) {
      const sums = startScores(base, x.rows);
      addLeaves(backend, forest, x, sums);
      if (link === 'shares') for (let at = 0; at < sums.length; at++) sums[at] /= roots.length;
      if (link === 'logits' && outputs > 1)
        for (let at = 0; at < sums.length; at += outputs) softmax(sums, at, outputs);
      if (link === 'identity' || outputs > 1) return sums;
      const scores = allocate(Float64Array, 2 * x.rows, 'the scores');
      for (let row = 0; row < x.rows; row++) {
        // The lesser probability comes from the logit, so that it keeps its digits.
        const chance = link === 'shares' ? sums[row] : sigmoid(-Math.abs(sums[row]));
        const side = +(link === 'shares' || sums[row] < 0);
        scores[2 * row + side] = chance;
        scores[2 * row + 1 - side] = 1 - chance;
      }
      return scores;
    },
    toJSON: () => ({
      kind: 'trees',
      link,
      base: [...base],
      width,
      importances: importances === undefined ? null : [...importances],
      trees: unpackTrees(forest),
    }),
  };
}

/** Classification trees that vote with their leaves' class shares. */
export function votingTrees(trees: readonly Tree[], classes: number, importances?: Float64Array): Predictor {
  const width = countOutputs(classes);
  return treesPredictor({ link: 'shares', base: new Array(width).fill(0), width, trees }, importances);
}
