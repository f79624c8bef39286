import { once } from '../../core/once.js';
import { pick } from '../../data/per-row.js';
import { smallest } from '../../data/summaries.js';
import { learnerOption } from '../../models/learner.js';
import { foldsOption, outOfFoldScores } from '../../models/out-of-fold.js';
import { randomForest } from '../../models/trees/forest.js';
import { shrinkClasses } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { targetOption } from '../target.js';

/**
 * Shrinks the larger classes to their easiest rows: those to whose own class a learner gives the highest held-out
 * score. A draw breaks ties. Smith, Martinez and Giraud-Carrier 2014, "An instance level analysis of data complexity".
 *
 * @example
 * instanceHardness({ learner: logisticRegression(), target: { ratio: 0.25 } }).resample({ x, y }, { seed: 7 });
 */
export const instanceHardness = /* @__PURE__ */ defineSampler({
  method: 'instanceHardness',
  options: {
    learner: learnerOption('The learner that scores the rows. By default, randomForest().'),
    folds: foldsOption,
    target: targetOption,
  },
  plan(dataset, { learner = randomForest(), folds, target }, run) {
    const classes = dataset.labels.classes.length;
    const scores = once(() => outOfFoldScores(learner, dataset, folds, run));
    return shrinkClasses(dataset, target, run, ({ code, rows, amount, random }) => {
      const shuffled = random.shuffle(rows.slice());
      return pick(
        shuffled,
        smallest(
          Float64Array.from(shuffled, (row) => -scores()[row * classes + code]),
          amount,
        ),
      );
    });
  },
});
