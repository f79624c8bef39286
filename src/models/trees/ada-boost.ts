import { addLeaves } from '../../backend/descend.js';
import type { Run } from '../../backend/run.js';
import { sequence } from '../../core/allocate.js';
import { count } from '../../core/errors.js';
import { integer, real, type Settings } from '../../core/options.js';
import type { Dataset } from '../../data/dataset.js';
import { countOutputs, type Labels, labelsFromCodes } from '../../data/labels.js';
import { pick } from '../../data/per-row.js';
import { sumOf } from '../../data/scores.js';
import { type Ground, withGround } from '../../trees/binning.js';
import { type ClassTree, growClassTrees } from '../../trees/class-trees.js';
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

/** A tree whose leaves hold class codes, and how it does on all the rows. */
interface Voter {
  readonly tree: Tree;
  /** Its guess for a row is `votes[places[row]]`. */
  readonly votes: Float64Array;
  readonly places: Int32Array;
  /** The weight of the rows that it gets wrong, and of them all. */
  readonly wrong: number;
  readonly total: number;
}

/** A tree that was grown on all the rows has them summed in its leaves already. */
function judgeByLeaves(tree: Tree, { shares, totals, leaves }: ClassTree, outputs: number): Voter {
  const votes = votesOf(shares, outputs);
  const wrong = totals.map((total, node) => {
    const missed = outputs === 1 ? Math.abs(votes[node] - shares[node]) : 1 - shares[node * outputs + votes[node]];
    return total > 0 ? total * missed : 0;
  });
  return { tree, votes, places: leaves, wrong: sumOf(wrong), total: sumOf(totals) };
}

/** 1 where two class codes differ. A comparison would be a branch that no processor foresees. */
function differ(a: number, b: number): number {
  return (0 - (a ^ b)) >>> 31;
}

function judgeByRows(tree: Tree, { x }: Ground, { classes, codes }: Labels, weights: Float64Array, run: Run): Voter {
  const guesses = new Float64Array(codes.length);
  addLeaves(run.backend, packTrees([tree], 1, 1), x, guesses);
  const places = new Int32Array(guesses);
  let wrong = 0;
  let total = 0;
  for (let row = 0; row < codes.length; row++) {
    wrong += weights[row] * differ(places[row], codes[row]);
    total += weights[row];
  }
  return { tree, votes: new Float64Array(sequence(classes.length)), places, wrong, total };
}

/** Multiplies each weight by one factor where the guess is right, and by another where it is wrong. */
function rescale({ votes, places }: Voter, codes: Int32Array, weights: Float64Array, factors: Float64Array): void {
  const guesses = new Int32Array(votes);
  for (let row = 0; row < codes.length; row++) {
    weights[row] = weights[row] * factors[differ(guesses[places[row]], codes[row])] + LEAST_WEIGHT;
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
  const spare = draw ? undefined : new Float64Array(codes.length);
  const bagOf = (drawn?: Int32Array) => ({
    rows: drawn,
    spare,
    weights: drawn ? pick(weights, drawn).map((weight, at) => weight / chances[codes[drawn[at]]]) : weights,
  });
  const outputs = countOutputs(classes.length);
  const limits = limitsOf(settings, ground.x.columns);
  const voters: [Tree, number][] = [];
  for (let attempt = 0, failures = 0; voters.length < settings.rounds; attempt++) {
    const random = run.random.fork('round', attempt);
    const [grown] = growClassTrees(ground, rows.labels, limits, [{ ...bagOf(draw?.(random)), random }]);
    const tree = { ...grown.tree, leaves: votesOf(grown.tree.leaves, outputs) };
    const voter = draw ? judgeByRows(tree, ground, rows.labels, weights, run) : judgeByLeaves(tree, grown, outputs);
    const { wrong, total } = voter;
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
    rescale(voter, codes, weights, Float64Array.of(scale, scale * raise));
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
