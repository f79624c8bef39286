import type { Run } from '../../backend/run.js';
import { integer, type Settings } from '../../core/options.js';
import type { Dataset } from '../../data/dataset.js';
import { advance, indicesFrom, spread } from '../../pool/spread.js';
import { type Ground, withGround } from '../../trees/binning.js';
import { type Bag, growClassTrees } from '../../trees/class-trees.js';
import type { Tree } from '../../trees/tree.js';
import { bagged, bootstrap, type Draw, memberRun, outOfBagOption, rowsOfMember } from '../bagging.js';
import { defineLearner, type Trained } from '../learner.js';
import { checkWeighting, trainWeighted, type Weighted } from '../weighting.js';
import { limitsOf, type TreeSettings, treeOptions } from './options.js';
import { importancesOf, votingTrees } from './predictor.js';

export function forestOptions<More extends object>(more: More) {
  return {
    trees: integer({ about: 'The number of trees.', default: 100, min: 1, max: 1e5, python: ['n_estimators'] }),
    ...treeOptions({ featuresPerSplit: 'sqrt' }),
    outOfBag: outOfBagOption,
    ...more,
  };
}

/** Trees are grown in batches of about this many rows in all, and of at least one tree for each thread. */
const BATCH_ROWS = 2 ** 18;
const MOST_IN_BATCH = 1024;

/** A row that was drawn twice appears once, at twice its weight. `times` is all zeros before and after. */
function bagOf(drawn: Int32Array, byRow: Float64Array, times: Int32Array): Omit<Bag, 'random'> {
  for (let at = 0; at < drawn.length; at++) times[drawn[at]]++;
  const rows = new Int32Array(drawn.length + 1);
  let size = 0;
  for (let row = 0; row < times.length; row++) {
    rows[size] = row;
    size += +(times[row] > 0);
  }
  const weights = new Float64Array(size);
  for (let at = 0; at < size; at++) {
    weights[at] = times[rows[at]] * byRow[rows[at]];
    times[rows[at]] = 0;
  }
  return { rows: rows.subarray(0, size), weights };
}

/** The trees with the given numbers. Each depends on the data, the settings, the seed and its number alone. */
function growMembers(
  ground: Ground,
  rows: Weighted,
  settings: TreeSettings,
  draw: Draw,
  members: number[],
  run: Run,
): Tree[] {
  const times = new Int32Array(ground.x.rows);
  const bags = members.map((member) => ({
    ...bagOf(rowsOfMember(draw, run, member), rows.weights, times),
    random: memberRun(run, member).random.fork('tree'),
  }));
  return growClassTrees(ground, rows.labels, limitsOf(settings, ground.x.columns), bags).map(({ tree }) => tree);
}

/** A forest, given how its trees' rows are drawn. */
export function trainForest(
  dataset: Dataset,
  settings: Settings<ReturnType<typeof forestOptions<Record<never, never>>>>,
  drawFor: (dataset: Dataset) => Draw,
  run: Run,
): Trained {
  return trainWeighted(dataset, settings, (rows) => {
    const draw = drawFor(rows);
    const { threads } = run.backend;
    const rounds = Math.ceil(BATCH_ROWS / threads / rowsOfMember(draw, run, 0).length);
    const batch = Math.min(rounds * threads, MOST_IN_BATCH);
    const compute = (members: number[], own: Run) =>
      withGround(rows, settings.bins, own, (ground) => {
        const grown: Tree[] = [];
        for (let at = 0; at < members.length; at += batch) {
          grown.push(...growMembers(ground, rows, settings, draw, members.slice(at, at + batch), own));
          advance('members', grown.length, members.length);
        }
        return grown;
      });
    // The addon grows a batch on all its threads, and bins the rows only once.
    const trees = run.backend.addon
      ? compute(indicesFrom(0, settings.trees), run)
      : spread(run, { stage: 'members', size: settings.trees, batched: true, compute });
    const classes = rows.labels.classes.length;
    const members = { size: trees.length, draw, predictor: (member: number) => votingTrees([trees[member]], classes) };
    return {
      predictor: votingTrees(trees, classes, importancesOf(trees, rows.features.matrix.columns)),
      ...bagged(rows, members, settings.outOfBag, run),
    };
  });
}

/**
 * A random forest (Breiman 2001): full trees on bootstrap samples, with a fresh draw of columns for each split.
 *
 * @example
 * randomForest({ trees: 200, outOfBag: true }).fit({ x, y }, { seed: 7 }).report.outOfBag;
 */
export const randomForest = /* @__PURE__ */ defineLearner({
  method: 'randomForest',
  options: /* @__PURE__ */ forestOptions({}),
  check: checkWeighting,
  train: (dataset, settings, run) => trainForest(dataset, settings, bootstrap, run),
});
