import {
  averagePrecision,
  bestThreshold,
  confusionMatrix,
  f1,
  isotonicCalibration,
  logLoss,
  meanIou,
  plattScaling,
  rocAuc,
  rocCurve,
  sampleWeights,
  undersampledBatches,
} from 'counterweight';
import { drawsFrom } from '../../test/support/shapes.js';
import { against } from '../comparison.js';
import type { Input, Source } from '../inputs.js';
import { type PythonCall, type Section, showBytes, showTime, type Task } from '../section.js';

/** A model's probabilities in the first column, and random weights in the second. */
function scored(rows: number, rareShare: number): Source {
  return {
    key: `scored-${rows}-${rareShare}`,
    make() {
      const { uniform, normal } = drawsFrom(1);
      const y = Int32Array.from({ length: rows }, () => Number(uniform() < rareShare));
      const score = (label: number) => 1 / (1 + Math.exp(-2 * (normal() + 2 * label - 1.5)));
      const data = new Float64Array(2 * rows).map((_, cell) => (cell % 2 ? uniform() : score(y[cell >> 1])));
      return { x: { data, rows, columns: 2 }, y };
    },
  };
}

/** Classes of falling size, with predictions that are right for about 4 rows in 5. */
export function longTailed(rows: number, classes: number, ratio: number): Source {
  return {
    key: `long-tailed-${rows}-${classes}-${ratio}`,
    make() {
      const { uniform } = drawsFrom(1);
      const draw = () => Math.floor((-classes * Math.log(1 - uniform() * (1 - 1 / ratio))) / Math.log(ratio));
      const y = Int32Array.from({ length: rows }, draw);
      return { x: { data: Float64Array.from(y, (label) => (uniform() < 0.8 ? label : draw())), rows, columns: 1 }, y };
    },
  };
}

export function drain(batches: Iterable<Int32Array>): number {
  let rows = 0;
  for (const batch of batches) rows += batch.length;
  return rows;
}

const column = ({ x }: Input, index: number) =>
  new Float64Array(x.rows).map((_, row) => x.data[row * x.columns + index]);

const onScores =
  (metric: (y: Int32Array, scores: Float64Array, options: object) => unknown, weighted = false): Task =>
  (input) => {
    const scores = column(input, 0);
    const weights = weighted ? column(input, 1) : undefined;
    return () => metric(input.y, scores, { weights });
  };

const onLabels =
  (metric: (y: Int32Array, predicted: Int32Array) => unknown): Task =>
  ({ x, y }) => {
    const predicted = Int32Array.from(x.data);
    return () => metric(y, predicted);
  };

const python = (call: string, options = {}): PythonCall => ({ call: `scoring.${call}`, options });
const auc = python('on_scores', { name: 'roc_auc_score' });
const precision = python('on_scores', { name: 'average_precision_score' });

const rare = scored(5e6, 0.05);
const even = scored(5e6, 0.5);
const million = scored(1e6, 0.05);
const mask = longTailed(2e6, 20, 100);

const list: [name: string, source: Source, ours: Task, peer: PythonCall, target: number][] = [
  ['ROC AUC, 5M scores, 5%', rare, onScores(rocAuc), auc, 4],
  ['Average precision, 5M scores, 5%', rare, onScores(averagePrecision), precision, 4],
  ['ROC AUC, 5M scores, 50%', even, onScores(rocAuc), auc, 4],
  ['Average precision, 5M scores, 50%', even, onScores(averagePrecision), precision, 4],
  [
    'Weighted ROC AUC, 1M scores',
    million,
    onScores(rocAuc, true),
    python('on_scores', { name: 'roc_auc_score', weighted: true }),
    2,
  ],
  ['ROC AUC, 1k scores', scored(1000, 0.05), onScores(rocAuc), auc, 2],
  ['ROC curve, 1M scores', million, onScores(rocCurve), python('on_scores', { name: 'roc_curve' }), 2],
  ['Best F1 threshold, 1M scores', million, onScores(bestThreshold), python('best_f1'), 2],
  ['Log loss, 1M scores', million, onScores(logLoss), python('on_scores', { name: 'log_loss' }), 2],
  ['Platt scaling, 1M scores', million, onScores(plattScaling), python('platt'), 2],
  ['Isotonic calibration, 1M scores', million, onScores(isotonicCalibration), python('isotonic'), 2],
  [
    'Confusion matrix, 2M labels, 20 classes',
    mask,
    onLabels(confusionMatrix),
    python('on_labels', { name: 'confusion_matrix' }),
    2,
  ],
  [
    'Macro F1, 2M labels',
    mask,
    onLabels((y, predicted) => f1(y, predicted, { average: 'macro' })),
    python('on_labels', { name: 'f1_score', average: 'macro' }),
    2,
  ],
  ['Mean IoU, 2M labels', mask, onLabels(meanIou), python('on_labels', { name: 'jaccard_score', average: 'macro' }), 2],
  ['Balanced row weights, 2M labels', mask, onLabels((y) => sampleWeights(y)), python('sample_weights'), 2],
  [
    'Under-sampled epoch, 2M labels',
    mask,
    onLabels((y) => drain(undersampledBatches(y, { batchSize: 256, seed: 1 }).epoch(0))),
    python('undersampled_epoch'),
    2,
  ],
];

export default {
  header: ['Work', 'Peer', 'Ours', 'Ratio (target)', 'Peak MB: peer, ours'],
  tasks: Object.fromEntries(list.map(([name, , ours]) => [name, ours])),
  *rows(bench) {
    for (const [name, source, , call, target] of list.filter(([name]) => bench.wants(name))) {
      const ours = bench.node(name, source);
      const peer = bench.python(call, source);
      const peaks = [peer, ours].map((measured) => showBytes(measured?.peakBytes)).join(', ');
      yield [name, showTime(peer), showTime(ours), against(peer, ours, target), peaks];
    }
  },
} satisfies Section;
