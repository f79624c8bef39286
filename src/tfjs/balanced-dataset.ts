import type { Tensor } from '@tensorflow/tfjs';
import { shardOptions } from '../batches/batches.js';
import { batchChoiceOptions, chooseBatches } from '../batches/choose.js';
import { fail, within } from '../core/errors.js';
import { checkFieldNames } from '../core/fields.js';
import { choice, type Given, readOptions, type Settings } from '../core/options.js';
import { checkCells } from '../data/cells.js';
import { classesOption, positiveCode, positiveOption, readLabels, recode } from '../data/classes.js';
import { checkMatrix } from '../data/flat.js';
import type { Label, LabelArray, Labels } from '../data/labels.js';
import { type Matrix, pickRows } from '../data/matrix.js';
import { checkPerRow } from '../data/per-row.js';
import { type ClassScores, FINITE, readScores } from '../data/scores.js';
import { epochDataset, epochOptions, type ShapedArray, type TrainingDataset } from './epoch-dataset.js';
import { checkTf, type Tf } from './tf.js';

const options = {
  ...batchChoiceOptions,
  labels: choice(['oneHot', 'binary', 'index'], {
    about: 'A column for each class, one column of 0 and 1, or the class’s index. With "positive", binary by default.',
  }),
  positive: positiveOption,
  classes: classesOption,
  ...shardOptions,
  ...epochOptions,
};

export type DatasetOptions = Given<typeof options>;

/** The rows as a matrix, and the shape of one row. */
function readInputs(x: unknown): { matrix: Matrix; rowShape: number[] } {
  const { data, shape, dataSync } = Object(x);
  if (!Array.isArray(shape)) {
    const matrix = data === undefined ? readScores(x, 'x', FINITE) : checkMatrix(Object(x), 'x');
    return { matrix, rowShape: [matrix.columns] };
  }
  const [rows, ...rowShape]: number[] = shape;
  const columns = rowShape.reduce((a, b) => a * b, 1);
  return { matrix: checkMatrix({ data: dataSync?.call(x) ?? data, rows, columns }, 'x'), rowShape };
}

function targetsOf({ classes, codes }: Labels, settings: Settings<typeof options>): (rows: Int32Array) => ShapedArray {
  const { positive, labels = positive === undefined ? 'oneHot' : 'binary' } = settings;
  if (labels !== 'oneHot') {
    const flagged = labels === 'binary' ? positiveCode(classes, positive) : undefined;
    const target = (row: number) => (flagged === undefined ? codes[row] : Number(codes[row] === flagged));
    return (rows) => ({ data: rows.map(target), shape: [rows.length, 1] });
  }
  return (rows) => {
    const data = new Uint8Array(rows.length * classes.length);
    for (let i = 0; i < rows.length; i++) data[i * classes.length + codes[rows[i]]] = 1;
    return { data, shape: [rows.length, classes.length] };
  };
}

/**
 * A dataset of class-balanced batches, drawn afresh each epoch. `classes` lists the labels in the order of the one-hot
 * columns. The rows stay where they lie, in their own element type.
 *
 * @example
 * await model.fitDataset(balancedDataset(tf, { x, y }, { batchSize: 64, seed: 7 }), { epochs: 10 });
 */
export function balancedDataset(
  tf: Tf,
  data: { readonly x: ClassScores | ShapedArray | Tensor; readonly y: LabelArray },
  given?: DatasetOptions,
): TrainingDataset & { readonly classes: readonly Label[]; readonly seed: number } {
  return within('balancedDataset', () => {
    checkTf(tf);
    const settings = readOptions(options, given);
    const { worker, workers, initialEpoch } = settings;
    const { x, y, weights, ignore } = Object(data);
    if (weights !== undefined) fail('INVALID_DATA', 'the data has weights, which TensorFlow.js would silently ignore.');
    if (ignore?.length > 0) {
      fail('INVALID_DATA', 'the data has "ignore", but every column of x would reach the model. Remove them from x.');
    }
    // A sampler's result may be passed whole.
    checkFieldNames(
      Object(data),
      'the data',
      ['x', 'y'],
      ['weights', 'groups', 'categorical', 'ignore', 'origin', 'report'],
    );
    const { matrix, rowShape } = readInputs(x);
    if (checkCells(matrix, 'x') > 0) fail('INVALID_DATA', 'x has missing cells, which would make every weight NaN.');
    checkPerRow(y, 'y', matrix.rows);
    const seen = readLabels(y);
    const labels = settings.classes ? recode(seen, settings.classes) : seen;

    const batches = chooseBatches(y as LabelArray, settings);
    // Refuses a bad shard now, and not in the middle of `fitDataset`.
    batches.epoch(initialEpoch, { worker, workers });

    const targets = targetsOf(labels, settings);
    function* batchesOf(epoch: number) {
      for (const rows of batches.epoch(epoch, { worker, workers })) {
        yield { xs: { data: pickRows(matrix, rows).data, shape: [rows.length, ...rowShape] }, ys: targets(rows) };
      }
    }
    return Object.assign(epochDataset(tf, batchesOf, { initialEpoch }), {
      classes: labels.classes,
      seed: batches.seed,
    });
  });
}
