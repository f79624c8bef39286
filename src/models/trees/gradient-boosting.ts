import { addLeaves } from '../../backend/descend.js';
import type { Run } from '../../backend/run.js';
import type { Grown, TreeJob } from '../../backend/trees.js';
import { count, fail } from '../../core/errors.js';
import { choice, type Given, integer, real, type Settings } from '../../core/options.js';
import type { Random } from '../../core/random.js';
import { labelsFromCodes, rowsByClass } from '../../data/labels.js';
import { asFloat64 } from '../../data/matrix.js';
import { pick, positionsWhere } from '../../data/per-row.js';
import { advance } from '../../pool/spread.js';
import { type Ground, withGround } from '../../trees/binning.js';
import { packTrees } from '../../trees/pack.js';
import { countNodes, type Tree, treeOf } from '../../trees/tree.js';
import { defineLearner, type Learner, type LearnerFactory, type Trained } from '../learner.js';
import { setAside, type Validated, weightsLike } from '../validation.js';
import { checkWeighting, trainWeighted, type Weighted } from '../weighting.js';
import { CLASS_LOSSES, isRegression, type Objective, objectiveOf, REGRESSION_LOSSES } from './objectives.js';
import { limitsOf, treeOptions } from './options.js';
import { importancesOf, startScores, treesPredictor } from './predictor.js';

function boostingOptions() {
  const shared = treeOptions({ maxLeaves: 31 });
  return {
    rounds: integer({
      about: 'The number of trees, for each class where there are more than two.',
      default: 100,
      min: 1,
      max: 1e5,
      python: ['n_estimators', 'num_iterations', 'num_boost_round', 'max_iter'],
    }),
    learningRate: real({
      about: 'Scales each tree.',
      default: 0.1,
      above: 0,
      max: 1,
      python: ['learning_rate', 'eta'],
    }),
    loss: choice([...CLASS_LOSSES, ...REGRESSION_LOSSES], {
      about: 'What to minimize. The last four predict numbers.',
      default: 'log',
      python: ['objective'],
    }),
    gamma: real({ about: 'For focal loss: how strongly to discount easy rows. By default, 2.', min: 0, max: 100 }),
    quantile: real({
      about: 'The quantile to predict or, for Huber loss, the share of residuals that are squared. By default, 0.9.',
      above: 0,
      below: 1,
      python: ['alpha'],
    }),
    subsample: real({
      about: 'The share of rows drawn for each round.',
      default: 1,
      above: 0,
      max: 1,
      python: ['bagging_fraction'],
    }),
    ...shared,
    minLeafRows: integer({
      about: 'The fewest rows in a leaf. By default 20, or an eighth of the rows if that is less.',
      min: 1,
      python: shared.minLeafRows.python,
    }),
    minLeafHessian: real({
      about: 'The least sum of second derivatives in a leaf.',
      default: 1e-3,
      min: 0,
      max: 1e12,
      python: ['min_child_weight', 'min_sum_hessian_in_leaf'],
    }),
    l2: real({
      about: 'Shrinks the leaves.',
      default: 0,
      min: 0,
      max: 1e12,
      python: ['reg_lambda', 'lambda_l2', 'l2_regularization'],
    }),
    maxStep: real({
      about: 'For classes: the most that a leaf may move a logit, before the learning rate.',
      default: 10,
      above: 0,
      max: 1e12,
      python: ['max_delta_step'],
    }),
    earlyStopping: integer({
      about: 'Stop once this many rounds bring no better loss on held-out rows, and keep the best round.',
      min: 1,
      python: ['early_stopping_rounds', 'early_stopping_round', 'n_iter_no_change'],
    }),
    validationShare: real({
      about: 'The share of rows held out for early stopping.',
      default: 0.1,
      above: 0,
      below: 1,
      python: ['validation_fraction'],
    }),
  };
}

type BoostingOptions = ReturnType<typeof boostingOptions>;
type BoostingSettings = Settings<BoostingOptions>;

/** LightGBM's `cat_smooth` and `cat_l2`. */
const CATEGORY_SMOOTHING = 10;

function check(settings: BoostingSettings): void {
  const { loss, gamma, quantile, classWeights, costs } = settings;
  checkWeighting(settings);
  const refuse = (name: string, needs: string) =>
    fail('INVALID_OPTION', `option "${name}" needs ${needs}, but the loss is "${loss}".`);
  if (gamma !== undefined && loss !== 'focal') refuse('gamma', 'the loss "focal"');
  if (quantile !== undefined && loss !== 'quantile' && loss !== 'huber')
    refuse('quantile', 'the loss "quantile" or "huber"');
  if (isRegression(settings) && (classWeights ?? costs)) refuse(costs ? 'costs' : 'classWeights', 'classes');
}

/** Each node's Newton step. */
function newtonSteps(grown: Grown, { gradients, hessians }: TreeJob, settings: BoostingSettings): Float64Array {
  const { leaves } = grown;
  const [slopes, curves] = [new Float64Array(countNodes(grown)), new Float64Array(countNodes(grown))];
  for (let at = 0; at < leaves.length; at++) {
    slopes[leaves[at]] += gradients[at];
    curves[leaves[at]] += hessians[at];
  }
  const most = isRegression(settings) ? Infinity : settings.maxStep;
  return slopes.map((slope, node) => Math.max(-most, Math.min(most, -slope / (curves[node] + settings.l2) || 0)));
}

/** Each node's step by the objective's own rule, from the residuals of its rows. */
function refitSteps(
  grown: Grown,
  { rows }: TreeJob,
  { y, weights }: Weighted,
  scores: Float64Array,
  step: Required<Objective>['step'],
): Float64Array {
  const byNode = rowsByClass(labelsFromCodes(new Array(countNodes(grown)), grown.leaves));
  return Float64Array.from(byNode, (places) => {
    const own = rows === undefined ? places : pick(rows, places);
    const residuals = new Float64Array(own.length);
    for (let at = 0; at < own.length; at++) residuals[at] = (y[own[at]] as number) - scores[own[at]];
    return own.length === 0 ? 0 : step(residuals, pick(weights, own));
  });
}

function drawRows(rows: number, share: number, random: Random): Int32Array | undefined {
  const drawn = share === 1 ? undefined : positionsWhere(rows, () => random.uniform() < share);
  return drawn?.length ? drawn : undefined;
}

/** LightGBM's 20 would leave a few dozen rows without any split. */
function leastLeaf({ minLeafRows, subsample }: BoostingSettings, rows: number): number {
  return minLeafRows ?? Math.min(20, Math.ceil((rows * subsample) / 8));
}

/** Yields each round's trees, one for each output. */
function* boost(
  ground: Ground,
  rows: Weighted,
  objective: Objective,
  base: readonly number[],
  settings: BoostingSettings,
  run: Run,
): Generator<Tree[]> {
  const { x, binning, grow } = ground;
  const { minLeafHessian, l2, learningRate } = settings;
  const growth = {
    ...limitsOf({ ...settings, minLeafRows: leastLeaf(settings, x.rows) }, x.columns),
    outputs: 1,
    minLeafHessian,
    l2,
    smoothing: CATEGORY_SMOOTHING,
  };
  const outputs = base.length;
  const scores = startScores(base, x.rows);
  const [gradients, hessians] = [scores.slice(), scores.slice()];
  for (let round = 0; round < settings.rounds; round++) {
    const random = run.random.fork('round', round);
    const drawn = drawRows(x.rows, settings.subsample, random);
    objective.derive(scores, gradients, hessians);
    const part = (all: Float64Array, output: number) => {
      const own = all.subarray(output * x.rows, (output + 1) * x.rows);
      return drawn === undefined ? own : pick(own, drawn);
    };
    const jobs = base.map((_, output) => ({
      key: random.bits(),
      rows: drawn,
      gradients: part(gradients, output),
      hessians: part(hessians, output),
    }));
    const trees = grow(growth, jobs).map((grown, output) => {
      const steps = objective.step
        ? refitSteps(grown, jobs[output], rows, scores, objective.step)
        : newtonSteps(grown, jobs[output], settings);
      const values = steps.map((step) => learningRate * step);
      if (drawn === undefined) addValues(values, grown.leaves, scores.subarray(output), outputs);
      return treeOf(grown, binning, values);
    });
    if (drawn !== undefined) addLeaves(run.backend, packTrees(trees, outputs, 1), x, scores);
    advance('rounds', round + 1, settings.rounds);
    yield trees;
  }
}

function addValues(values: Float64Array, leaves: Int32Array, scores: Float64Array, stride: number): void {
  for (let row = 0; row < leaves.length; row++) scores[row * stride] += values[leaves[row]];
}

/** Takes rounds until the loss on `heldOut` has not fallen for a while, and returns those up to the best. */
function untilNoBetter(
  rounds: Iterable<Tree[]>,
  heldOut: Weighted,
  base: readonly number[],
  settings: BoostingSettings,
  run: Run,
): Tree[][] {
  const objective = objectiveOf(heldOut, settings);
  const x = asFloat64(heldOut.features.matrix);
  const scores = startScores(base, x.rows);
  const taken: Tree[][] = [];
  let [best, least] = [0, Infinity];
  for (const trees of rounds) {
    taken.push(trees);
    addLeaves(run.backend, packTrees(trees, base.length, 1), x, scores);
    const loss = objective.loss(scores);
    if (loss < least) [best, least] = [taken.length, loss];
    if (taken.length - best === settings.earlyStopping) break;
  }
  return taken.slice(0, best);
}

function validationShare(settings: BoostingSettings): number | undefined {
  return settings.earlyStopping && settings.validationShare;
}

function train(all: Weighted, settings: BoostingSettings, run: Run): Trained {
  const rows = setAside(all, validationShare(settings), run).rest as Weighted & Validated;
  // The trees aim at the class shares that they were given, so the held-out loss must too.
  const validation = settings.earlyStopping === undefined ? undefined : rows.validation;
  const heldOut = validation && { ...validation, weights: weightsLike(rows, validation) };
  const objective = objectiveOf(rows, settings);
  const base = objective.base();
  const rounds = withGround(rows, settings.bins, run, (ground) => {
    const made = boost(ground, rows, objective, base, settings, run);
    return heldOut === undefined ? [...made] : untilNoBetter(made, heldOut, base, settings, run);
  });
  const trees = rounds.flat();
  if (trees.every(({ cuts }) => cuts.length === 0)) {
    run.note(
      `No tree found a split with ${count(leastLeaf(settings, rows.features.matrix.rows), 'row')} on each side, so every row gets the same prediction. Try a lower minLeafRows.`,
    );
  }
  const link = isRegression(settings) ? 'identity' : 'logits';
  return {
    predictor: treesPredictor({ link, base, width: 1, trees }, importancesOf(trees, rows.features.matrix.columns)),
    skewed: settings.loss === 'focal' || settings.loss === 'exponential',
    facts: { rounds: rounds.length },
  };
}

/**
 * Gradient-boosted trees (Friedman 2001), grown leaf by leaf on histograms with LightGBM's defaults (Ke et al. 2017).
 * Unlike there, a leaf's step is bounded by default, since a rare class's tiny hessians otherwise make it diverge.
 *
 * @example
 * gradientBoosting({ rounds: 500, earlyStopping: 20 }).fit({ x: records, y: 'fraud' }, { seed: 7 });
 * gradientBoosting({ loss: 'quantile', quantile: 0.95 }).fit({ x: records, y: 'minutes' });
 */
export const gradientBoosting = /* @__PURE__ */ defineLearner({
  method: 'gradientBoosting',
  options: /* @__PURE__ */ boostingOptions(),
  check,
  regression: isRegression,
  validationShare,
  train: (dataset, settings, run) => trainWeighted(dataset, settings, (rows) => train(rows, settings, run)),
}) as ((options: Given<BoostingOptions> & { loss: (typeof REGRESSION_LOSSES)[number] }) => Learner<number>) &
  LearnerFactory<BoostingOptions>;
