import { addLeaves } from '../../backend/descend.js';
import type { Run } from '../../backend/run.js';
import { count } from '../../core/errors.js';
import { integer, real, type Settings } from '../../core/options.js';
import type { Dataset } from '../../data/dataset.js';
import { labelsFromCodes } from '../../data/labels.js';
import { pick } from '../../data/per-row.js';
import { sumOf } from '../../data/scores.js';
import { type Ground, withGround } from '../../trees/binning.js';
import { type Bag, countOutputs, growClassTrees } from '../../trees/class-trees.js';
import { packTrees, type Tree } from '../../trees/tree.js';
import { spreadWeights } from '../../weights/class-weights.js';
import type { Draw } from '../bagging.js';
import { decide } from '../decision.js';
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

/** Keeps a row that is always right from vanishing, which would leave a leaf without any weight. */
const LEAST_WEIGHT = 1e-200;

/** With a draw, a tree no better than chance is replaced, up to this many times in a row. */
const MOST_REDRAWS = 20;

/** The likeliest class of each node. */
function votesOf(shares: Float64Array, outputs: number): Float64Array {
  if (outputs === 1) return shares.map((share) => Number(share > 0.5));
  return new Float64Array(decide(shares, outputs));
}

/** Grows a tree whose leaves hold class codes, and writes its vote on every row. */
function growVoter(
  ground: Ground,
  rows: Weighted,
  settings: AdaSettings,
  bag: Bag,
  guesses: Int32Array,
  run: Run,
): Tree {
  const outputs = countOutputs(rows.labels.classes.length);
  const [{ tree, shares, leaves }] = growClassTrees(ground, rows.labels, limitsOf(settings, ground.x.columns), [bag]);
  const voter = { ...tree, leaves: votesOf(tree.leaves, outputs) };
  if (bag.rows === undefined) {
    const votes = new Int32Array(votesOf(shares, outputs));
    for (let row = 0; row < leaves.length; row++) guesses[row] = votes[leaves[row]];
  } else {
    const votes = new Float64Array(guesses.length);
    addLeaves(run.backend, packTrees([voter], 1, 1), ground.x, votes);
    guesses.set(votes);
  }
  return voter;
}

/** 1 where two class codes differ. A comparison would be a branch that no processor foresees. */
function differ(a: number, b: number): number {
  return (0 - (a ^ b)) >>> 31;
}

function tally(guesses: Int32Array, codes: Int32Array, weights: Float64Array): { wrong: number; total: number } {
  let wrong = 0;
  let total = 0;
  for (let row = 0; row < codes.length; row++) {
    wrong += weights[row] * differ(guesses[row], codes[row]);
    total += weights[row];
  }
  return { wrong, total };
}

/** Multiplies each weight by the first factor where the guess is right, and by the second where it is wrong. */
function rescale(guesses: Int32Array, codes: Int32Array, weights: Float64Array, factors: Float64Array): void {
  for (let row = 0; row < codes.length; row++) {
    weights[row] = weights[row] * factors[differ(guesses[row], codes[row])] + LEAST_WEIGHT;
  }
}

/** The voters, each with its say. */
function boost(ground: Ground, rows: Weighted, settings: AdaSettings, run: Run, draw?: Draw): [Tree, number][] {
  const { classes, codes, counts } = rows.labels;
  const rivals = Math.max(1, counts.filter((size) => size > 0).length - 1);
  // A row counts, in the error too, by its chance of being drawn. Otherwise a tree would be judged on other weights
  // than it was fitted to, and after a few rounds none would do better than chance.
  const drawnCounts = draw ? labelsFromCodes(classes, pick(codes, draw(run.random.fork('chances')))).counts : counts;
  const chances = Float64Array.from(counts, (size, code) => drawnCounts[code] / size);
  const weights = spreadWeights(chances, codes);
  for (let row = 0; row < codes.length; row++) weights[row] *= rows.weights[row];
  const bagOf = (drawn?: Int32Array) => ({
    rows: drawn,
    weights: drawn ? pick(weights, drawn).map((weight, at) => weight / chances[codes[drawn[at]]]) : weights,
  });
  const guesses = new Int32Array(codes.length);
  const voters: [Tree, number][] = [];
  for (let attempt = 0, failures = 0; voters.length < settings.rounds; attempt++) {
    const random = run.random.fork('round', attempt);
    const voter = growVoter(ground, rows, settings, { ...bagOf(draw?.(random)), random }, guesses, run);
    const { wrong, total } = tally(guesses, codes, weights);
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
    voters.push([voter, say]);
    if (wrong === 0) break;
    const raise = Math.exp(say);
    const scale = codes.length / (total - wrong + wrong * raise);
    rescale(guesses, codes, weights, Float64Array.of(scale, scale * raise));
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
      const leaves = new Float64Array(voter.leaves.length * width);
      for (const [leaf, code] of voter.leaves.entries()) {
        if (width === 1) leaves[leaf] = code === 1 ? lead : -lead;
        else leaves[leaf * width + code] = lead;
      }
      const gain = sumOf(voter.gains ?? []);
      return { ...voter, leaves, gains: voter.gains?.map((part) => (say * part) / gain || 0) };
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
