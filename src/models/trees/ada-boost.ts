import type { Run } from '../../backend/run.js';
import { sequence } from '../../core/allocate.js';
import { count } from '../../core/errors.js';
import { integer, real, type Settings } from '../../core/options.js';
import type { Dataset } from '../../data/dataset.js';
import { countOutputs, labelsFromCodes } from '../../data/labels.js';
import { pick } from '../../data/per-row.js';
import { sumOf } from '../../data/scores.js';
import { type Ground, withGround } from '../../trees/binning.js';
import { growClassTrees } from '../../trees/class-trees.js';
import type { Tree } from '../../trees/tree.js';
import { electClasses, judgeByLeaves, judgeByMisses, markMisses } from '../../trees/verdict.js';
import { spreadWeights } from '../../weights/class-weights.js';
import type { Draw } from '../bagging.js';
import { defineLearner, type Trained } from '../learner.js';
import { checkWeighting, trainWeighted, type Weighted } from '../weighting.js';
import { limitsOf, treeOptions } from './options.js';
import { importancesOf, treesPredictor } from './predictor.js';

export function adaBoostOptions<More extends object>(more: More) {
  return {
    rounds: integer({ about: 'The most trees.', default: 50, min: 1, max: 1e5, python: ['n_estimators'] }),
    learningRate: real({ about: 'Scales each tree’s say.', default: 1, above: 0, max: 10, python: ['learning_rate'] }),
    ...treeOptions({ maxDepth: 1 }),
    ...more,
  };
}

type AdaSettings = Settings<ReturnType<typeof adaBoostOptions<Record<never, never>>>>;

/** A perfect tree would have an infinite say. */
const LEAST_ERROR = 1e-10;

/** With a draw, a tree no better than chance is replaced, up to this many times in a row. */
const MOST_REDRAWS = 20;

/** The weights of the drawn rows, each over its chance of being drawn. */
function weighDrawn(drawn: Int32Array, weights: Float64Array, codes: Int32Array, chances: Float64Array): Float64Array {
  const own = new Float64Array(drawn.length);
  for (let at = 0; at < drawn.length; at++) own[at] = weights[drawn[at]] / chances[codes[drawn[at]]];
  return own;
}

/** Trees whose leaves hold class codes, each with its say. */
function boost(ground: Ground, rows: Weighted, settings: AdaSettings, run: Run, draw?: Draw): [Tree, number][] {
  const { classes, codes, counts } = rows.labels;
  const rivals = Math.max(1, counts.filter((size) => size > 0).length - 1);
  // A row counts, in the error too, by its chance of being drawn. Otherwise a tree would be judged on other weights
  // than it was fitted to, and after a few rounds none would do better than chance.
  const drawnCounts = draw ? labelsFromCodes(classes, pick(codes, draw(run.random.fork('chances')))).counts : counts;
  const chances = Float64Array.from(counts, (size, code) => drawnCounts[code] / size);
  const weights = spreadWeights(chances, codes);
  for (let row = 0; row < codes.length; row++) weights[row] *= rows.weights[row];
  const spare = draw ? undefined : new Float64Array(codes.length);
  const bagOf = (drawn?: Int32Array) => ({
    rows: drawn,
    spare,
    weights: drawn ? weighDrawn(drawn, weights, codes, chances) : weights,
  });
  const misses = draw && new Uint8Array(codes.length);
  const limits = limitsOf(settings, ground.x.columns);
  const voters: [Tree, number][] = [];
  for (let attempt = 0, failures = 0; voters.length < settings.rounds; attempt++) {
    const random = run.random.fork('round', attempt);
    const [made] = growClassTrees(ground, rows.labels, limits, [{ ...bagOf(draw?.(random)), random }]);
    const elected = electClasses(made.tree);
    const tree = { ...made.tree, leaves: elected.votes, sparse: undefined };
    if (misses) markMisses(tree, made.grown, ground, codes, misses, run);
    const { wrong, total, rescale } = misses
      ? judgeByMisses(misses, weights)
      : judgeByLeaves(made, elected, codes, weights);
    const error = Math.max(wrong / total, LEAST_ERROR);
    const say = settings.learningRate * Math.log((rivals * (1 - error)) / error);
    if (!(say > LEAST_ERROR * settings.learningRate)) {
      if (draw !== undefined && ++failures < MOST_REDRAWS) continue;
      run.note(
        `Boosting stopped after ${count(voters.length, 'round')}, since no further tree did better than chance.`,
      );
      break;
    }
    failures = 0;
    voters.push([tree, say]);
    if (wrong === 0) break;
    const raise = Math.exp(say);
    const scale = codes.length / (total - wrong + wrong * raise);
    rescale(Float64Array.of(scale, scale * raise));
  }
  return voters;
}

/** SAMME, with each round's tree grown on the rows of `drawFor`'s draw, or on all. */
export function trainAdaBoost(
  dataset: Dataset,
  settings: AdaSettings,
  run: Run,
  drawFor?: (dataset: Dataset) => Draw,
): Trained {
  return trainWeighted(dataset, settings, (rows) => {
    const voters = withGround(rows, settings.bins, run, (ground) =>
      boost(ground, rows, settings, run, drawFor?.(rows)),
    );
    const classes = rows.labels.classes.length;
    const width = countOutputs(classes);
    const allSay = sumOf(voters.map(([, say]) => say));
    const trees = voters.map(([voter, say]): Tree => {
      // The class voted for gains this much in logit on each of the others.
      const lead = ((say / allSay) * classes) / (classes - 1) ** 2;
      const leaves = voter.leaves.map((code) => (width > 1 || code === 1 ? lead : -lead));
      const sparse =
        width > 1 ? { ends: sequence(leaves.length + 1).subarray(1), slots: new Int32Array(voter.leaves) } : undefined;
      const gain = sumOf(voter.gains ?? []);
      return { ...voter, leaves, sparse, gains: voter.gains?.map((part) => (say * part) / gain || 0) };
    });
    const sum = { link: 'logits', base: new Array(width).fill(0), width, trees } as const;
    const predictor = treesPredictor(sum, importancesOf(trees, rows.features.matrix.columns));
    return { predictor, skewed: true, facts: { rounds: trees.length } };
  });
}

/**
 * AdaBoost (Freund and Schapire 1997) on stumps, in its form for any number of classes, SAMME (Zhu et al. 2009).
 * Its votes are not probabilities, so they are calibrated on held-out rows.
 *
 * @example
 * adaBoost({ rounds: 200, maxDepth: 2 }).fit({ x, y });
 */
export const adaBoost = /* @__PURE__ */ defineLearner({
  method: 'adaBoost',
  options: /* @__PURE__ */ adaBoostOptions({}),
  check: checkWeighting,
  train: (dataset, settings, run) => trainAdaBoost(dataset, settings, run),
});
