import { addLeaves } from '../../backend/descend.js';
import type { Run } from '../../backend/run.js';
import { BINS, GROUP, type Grown } from '../../backend/trees.js';
import { sequence } from '../../core/allocate.js';
import { count } from '../../core/errors.js';
import { integer, real, type Settings } from '../../core/options.js';
import type { Dataset } from '../../data/dataset.js';
import { countOutputs, type Labels, labelsFromCodes } from '../../data/labels.js';
import { pick } from '../../data/per-row.js';
import { sumOf } from '../../data/scores.js';
import { type Ground, withGround } from '../../trees/binning.js';
import { type ClassTree, growClassTrees } from '../../trees/class-trees.js';
import { packTrees } from '../../trees/pack.js';
import { leafNodes, type Tree } from '../../trees/tree.js';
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

/** Keeps a row that is always right from vanishing, which would leave a leaf without any weight. */
const LEAST_WEIGHT = 1e-200;

/** With a draw, a tree no better than chance is replaced, up to this many times in a row. */
const MOST_REDRAWS = 20;

/** The likeliest class of each leaf, the lowest among equals, and the share of the leaf's weight that is not its own. */
function electClasses({ leaves, sparse }: Tree): { votes: Float64Array; missed: Float64Array } {
  if (sparse === undefined) {
    const votes = leaves.map((share) => Number(share > 0.5));
    return { votes, missed: votes.map((vote, leaf) => Math.abs(vote - leaves[leaf])) };
  }
  const { ends, slots } = sparse;
  const [votes, missed] = [new Float64Array(ends.length), new Float64Array(ends.length)];
  for (let leaf = 0, at = 0; leaf < ends.length; leaf++) {
    let best = at;
    for (; at < ends[leaf]; at++) if (leaves[at] > leaves[best]) best = at;
    votes[leaf] = slots[best];
    missed[leaf] = 1 - leaves[best];
  }
  return { votes, missed };
}

/** How a tree does on all the rows. */
interface Verdict {
  /** Its guess for a row is `votes[places[row]]`. */
  readonly votes: Int32Array;
  readonly places: Int32Array;
  /** The weight of the rows that it gets wrong, and of them all. */
  readonly wrong: number;
  readonly total: number;
}

/** A tree that was grown on all the rows has them summed in its leaves already. */
function judgeByLeaves({ totals, grown }: ClassTree, byLeaf: Float64Array, missed: Float64Array): Verdict {
  const votes = new Int32Array(totals.length);
  let wrong = 0;
  for (const [leaf, node] of leafNodes(grown).entries()) {
    votes[node] = byLeaf[leaf];
    wrong += totals[node] * missed[leaf];
  }
  return { votes, places: grown.leaves, wrong, total: sumOf(totals) };
}

/** 1 where two class codes differ. A comparison would be a branch that no processor foresees. */
function differ(a: number, b: number): number {
  return (0 - (a ^ b)) >>> 31;
}

/** Writes each row's guess. A stump reads one column of bins, which is far less memory than the rows' cells. */
function guessAll(tree: Tree, { splits }: Grown, { x, binsOf }: Ground, guesses: Int32Array, run: Run): void {
  if (tree.cuts.length === 1) {
    const byBin = new Int32Array(BINS);
    for (let bin = 0; bin < BINS; bin++) byBin[bin] = tree.leaves[(splits[2 + (bin >> 5)] >> bin) & 1];
    const bins = binsOf(tree.columns[0]);
    for (let row = 0; row < guesses.length; row++) guesses[row] = byBin[bins[row * GROUP]];
    return;
  }
  const sums = new Float64Array(guesses.length);
  addLeaves(run.backend, packTrees([tree], 1, 1), x, sums);
  guesses.set(sums);
}

function judgeByRows(guesses: Int32Array, { classes, codes }: Labels, weights: Float64Array): Verdict {
  let wrong = 0;
  let total = 0;
  for (let row = 0; row < codes.length; row++) {
    wrong += weights[row] * differ(guesses[row], codes[row]);
    total += weights[row];
  }
  return { votes: sequence(classes.length), places: guesses, wrong, total };
}

/** Multiplies each weight by one factor where the guess is right, and by another where it is wrong. */
function rescale({ votes, places }: Verdict, codes: Int32Array, weights: Float64Array, factors: Float64Array): void {
  for (let row = 0; row < codes.length; row++) {
    weights[row] = weights[row] * factors[differ(votes[places[row]], codes[row])] + LEAST_WEIGHT;
  }
}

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
  const guesses = draw && new Int32Array(codes.length);
  const limits = limitsOf(settings, ground.x.columns);
  const voters: [Tree, number][] = [];
  for (let attempt = 0, failures = 0; voters.length < settings.rounds; attempt++) {
    const random = run.random.fork('round', attempt);
    const [made] = growClassTrees(ground, rows.labels, limits, [{ ...bagOf(draw?.(random)), random }]);
    const { votes, missed } = electClasses(made.tree);
    const tree = { ...made.tree, leaves: votes, sparse: undefined };
    if (guesses) guessAll(tree, made.grown, ground, guesses, run);
    const verdict = guesses ? judgeByRows(guesses, rows.labels, weights) : judgeByLeaves(made, votes, missed);
    const { wrong, total } = verdict;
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
    rescale(verdict, codes, weights, Float64Array.of(scale, scale * raise));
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
