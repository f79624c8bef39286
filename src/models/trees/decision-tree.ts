import { withGround } from '../../trees/binning.js';
import { growClassTrees } from '../../trees/class-trees.js';
import { defineLearner } from '../learner.js';
import { checkWeighting, trainWeighted } from '../weighting.js';
import { limitsOf, treeOptions } from './options.js';
import { importancesOf, votingTrees } from './predictor.js';

/**
 * One classification tree, split by Gini impurity (Breiman et al. 1984) on binned columns. By default it grows until
 * its leaves are pure, and is not pruned.
 *
 * @example
 * decisionTree({ maxDepth: 4, classWeights: 'balanced' }).fit({ x: records, y: 'churned' });
 */
export const decisionTree = /* @__PURE__ */ defineLearner({
  method: 'decisionTree',
  options: /* @__PURE__ */ treeOptions({}),
  check: checkWeighting,
  train: (dataset, settings, run) =>
    trainWeighted(dataset, settings, (rows) =>
      withGround(rows, settings.bins, run, (ground) => {
        const { columns } = ground.x;
        const bag = { weights: rows.weights, random: run.random.fork('tree') };
        const [{ tree }] = growClassTrees(ground, rows.labels, limitsOf(settings, columns), [bag]);
        return { predictor: votingTrees([tree], rows.labels.classes.length, importancesOf([tree], columns)) };
      }),
    ),
});
