import type { Tensor } from '@tensorflow/tfjs';
import { count, fail, within } from '../core/errors.js';
import { type Given, readOptions, type Settings, structured } from '../core/options.js';
import { classesOption, impliedPair, numberedClasses, positiveCode, positiveOption } from '../data/classes.js';
import { isLabelArray, type Label } from '../data/labels.js';
import { rowsOf } from '../data/scores.js';
import { priorOffsets, tauOption } from '../losses/adjust-logits.js';
import { checkAlpha, focusOptions } from '../losses/focal.js';
import { alignCosts, type Costs, type CostVectors, readCosts } from '../weights/costs.js';
import { alignPerClass, isPerClass, type PerClass, readPerClass } from '../weights/per-class.js';
import { refuseSigmoid, refuseSoftmax } from './logits.js';
import { checkTf, type Tf } from './tf.js';

/** What `model.compile` takes as `loss`. It gives a loss for each row of the batch, so `classWeight` still applies. */
export type LossFunction = (targets: Tensor, logits: Tensor) => Tensor;

const perClass = (about: string, python?: string[]) =>
  structured<PerClass | undefined>({ about, python, expected: 'a number for each class', accepts: isPerClass });

const lossOptions = {
  classWeights: perClass('How much each class counts. The mean divides by the summed weights.', ['weight']),
  counts: perClass('The classes’ sizes in training, to train with logit adjustment.'),
  tau: tauOption,
  classes: classesOption,
  positive: positiveOption,
};

type LossSettings = Settings<typeof lossOptions>;

/** The terms whose sum over the last axis is the loss, from weighted targets and log-probabilities. */
type Terms = (targets: Tensor, logShares: Tensor) => Tensor;

/** The class of each column. One output stands for two columns. */
function columnClasses({ classes, counts, classWeights }: LossSettings, outputs: number): readonly Label[] {
  const size = Math.max(outputs, 2);
  const keyed = [counts, classWeights].find((given) => given !== undefined && !isLabelArray(given));
  const named = keyed === undefined ? [] : readPerClass(keyed, keyed === counts ? 'counts' : 'classWeights').classes;
  const implied = (size === 2 ? impliedPair(named) : undefined) ?? numberedClasses(size);
  const listed = classes ?? (named.length < size && named.every((label) => implied.includes(label)) ? implied : named);
  if (listed.length !== size) {
    const sizes = `the model has ${count(outputs, 'output')}, but the options name ${count(listed.length, 'class', 'classes')}`;
    fail('INVALID_OPTION', `${sizes}. List the class of each output in "classes".`);
  }
  return listed;
}

function lossFunction(
  name: string,
  tf: Tf,
  settings: LossSettings,
  termsFor: (model: { classes: readonly Label[]; outputs: number; positive: number[] }) => Terms,
): LossFunction {
  checkTf(tf);
  const { classWeights, counts, tau } = settings;
  for (const [option, given] of Object.entries({ classWeights, counts })) if (given) readPerClass(given, option);

  /** The number of outputs is known only from the first batch. */
  const prepare = (logits: Tensor, outputs: number) => {
    if (outputs > 1) refuseSoftmax(tf, logits);
    const classes = columnClasses(settings, outputs);
    const code = outputs === 1 ? positiveCode(classes, settings.positive) : -1;
    /** 1 in the column that a lone output belongs to. */
    const positive = classes.map((_, column) => Number(column === code));
    return {
      outputs,
      positive,
      terms: termsFor({ classes, outputs, positive }),
      weights: classWeights && alignPerClass(classWeights, classes, 'classWeights', 1),
      offsets: counts && priorOffsets(alignPerClass(counts, classes, 'counts'), tau).offsets,
    };
  };
  let prepared: ReturnType<typeof prepare> | undefined;

  const compute = (given: Tensor, output: Tensor) => {
    if (!tf.util.arraysEqual(given.shape, output.shape) || output.rank < 2) {
      const shapes = `the targets have shape [${given.shape}], and the logits [${output.shape}]`;
      fail('INVALID_DATA', `${shapes}. Both need a row for each example and a column for each output.`);
    }
    const outputs = output.shape[output.rank - 1];
    refuseSigmoid(tf, output);
    if (prepared?.outputs !== outputs) prepared = prepare(output, outputs);
    const { positive, terms, weights, offsets } = prepared;
    const cast = tf.cast(given, 'float32');
    const targets =
      outputs === 1
        ? tf.concat(
            positive.map((is) => (is ? cast : tf.sub(1, cast))),
            -1,
          )
        : cast;
    const logits = outputs === 1 ? tf.mul(output, positive) : output;
    const weighted = weights ? tf.mul(targets, weights) : targets;
    const losses = terms(weighted, tf.logSoftmax(offsets ? tf.add(logits, offsets) : logits));
    const byRow = tf.mean(tf.reshape(tf.sum(losses, -1), [output.shape[0], -1]), 1);
    // TensorFlow.js takes the plain mean, so dividing by the mean weight gives the weighted one.
    return weights ? tf.div(byRow, tf.maximum(tf.mean(tf.sum(weighted, -1)), 1e-30)) : byRow;
  };
  return (targets, logits) => within(name, () => tf.tidy(() => compute(targets, logits)));
}

/**
 * Cross-entropy from logits, with PyTorch's weighted mean. The model has one output, or one for each class; targets
 * have the same shape, and may be mixed.
 *
 * @example
 * model.compile({ optimizer: 'adam', loss: weightedCrossEntropy(tf, { classWeights: classWeights(y) }) });
 */
export function weightedCrossEntropy(tf: Tf, options?: Given<typeof lossOptions>): LossFunction {
  const name = 'weightedCrossEntropy';
  return within(name, () =>
    lossFunction(
      name,
      tf,
      readOptions(lossOptions, options),
      () => (targets, logShares) => tf.neg(tf.mul(targets, logShares)),
    ),
  );
}

const focalOptions = { ...focusOptions, ...lossOptions };

/**
 * Focal loss from logits (Lin et al. 2017).
 *
 * @example
 * model.compile({ optimizer: 'adam', loss: focalLoss(tf, { gamma: 2 }) });
 */
export function focalLoss(tf: Tf, options?: Given<typeof focalOptions>): LossFunction {
  return within('focalLoss', () => {
    const { gamma, alpha, ...settings } = readOptions(focalOptions, options);
    return lossFunction('focalLoss', tf, settings, ({ outputs, positive }) => {
      checkAlpha(alpha, outputs);
      const scale = alpha === undefined ? -1 : positive.map((is) => (is ? -alpha : alpha - 1));
      return (targets, logShares) => {
        // Kept above 0, where the slope of the power is infinite for γ below 1.
        const wrong = tf.maximum(tf.sub(1, tf.exp(logShares)), 1e-12);
        return tf.mul(tf.mul(targets, scale), tf.mul(tf.pow(wrong, gamma), logShares));
      };
    });
  });
}

/**
 * The cost of each prediction times its probability, summed, from logits.
 *
 * @example
 * model.compile({ optimizer: 'adam', loss: expectedCostLoss(tf, [[0, 1], [20, 0]]) });
 */
export function expectedCostLoss(
  tf: Tf,
  costs: Exclude<Costs, CostVectors>,
  options?: Given<typeof lossOptions>,
): LossFunction {
  return within('expectedCostLoss', () => {
    const given = readOptions(lossOptions, options);
    const table = readCosts(costs);
    if (table.perRow) fail('INVALID_DATA', 'costs must be a matrix, since a loss is not told which rows it is given.');
    const settings = { ...given, classes: given.classes ?? table.classes };
    return lossFunction('expectedCostLoss', tf, settings, ({ classes, outputs }) => {
      const matrix = rowsOf(alignCosts(table, table.classes ? given.classes : classes, outputs).table);
      return (targets, logShares) => {
        const vectors = tf.matMul(tf.reshape(targets, [-1, classes.length]), matrix);
        return tf.mul(tf.reshape(vectors, targets.shape), tf.exp(logShares));
      };
    });
  });
}
