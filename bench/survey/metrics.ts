import * as cw from 'counterweight';
import { drain } from '../sections/metrics.js';
import type { FormName, Sample } from '../surveyor/data.js';
import type { Subject } from '../surveyor/subject.js';

/** What a model might say of a sample, in the form under test. bench/peers/outputs.py makes the same. */
function outputsOf({ x, y: codes, form }: Sample & { form: FormName }) {
  const size = codes.reduce((a, b) => Math.max(a, b)) + 1;
  const typed = form === 'matrix';
  const labelOf = (code: number) => (form === 'records' ? `class ${code}` : code);
  const labeled = (values: Int32Array): cw.LabelArray => (typed ? values : Array.from(values, labelOf));
  const values = Float64Array.from(codes, (_, row) => x.data[row * x.columns]);
  const inForm = (numbers: Float64Array) => (typed ? numbers : Array.from(numbers));
  const table = () => {
    const rows = Array.from(codes, (_, row) => {
      const odds = Array.from({ length: size }, (_, k) => 1 + Math.abs(x.data[(row * x.columns + k) % x.data.length]));
      const total = odds.reduce((a, b) => a + b);
      return odds.map((each) => each / total);
    });
    if (!typed) return rows;
    const data = new Float64Array(rows.length * size);
    for (const [row, cells] of rows.entries()) data.set(cells, row * size);
    return { data, rows: rows.length, columns: size };
  };
  const y = labeled(codes);
  return {
    y,
    predicted: labeled(codes.map((code, row) => (values[row] > 1 ? (code + 1) % size : code))),
    values: inForm(values),
    scores: inForm(values.map((value) => 1 / (1 + Math.exp(-value)))),
    table,
    counts: cw.classCounts(y),
    aim: { positive: labelOf(1) },
  };
}

type Outputs = ReturnType<typeof outputsOf>;

const shapes = {
  labels: { usual: 10_000, kinds: ['narrow', '1000-classes'] },
  scores: { usual: 10_000, kinds: ['narrow', 'heavy-tailed', 'duplicates'] },
  table: { usual: 500, kinds: ['narrow', '1000-classes'] },
} as const;

function on(
  shape: keyof typeof shapes,
  name: string,
  prepare: (outputs: Outputs) => () => unknown,
  peers?: string,
): Subject {
  return {
    name,
    ...shapes[shape],
    forms: ['matrix', 'arrays', 'records'],
    backends: ['wasm'],
    peer: peers === undefined ? undefined : { call: `outputs.on_${shape}`, options: { names: peers.split(' ') } },
    prepare: (_data, _run, sample) => prepare(outputsOf(sample)),
  };
}

const call = (shape: keyof typeof shapes, name: string, use: (outputs: Outputs) => unknown, peers?: string) =>
  on(shape, name, (outputs) => () => use(outputs), peers);

type Table = ReturnType<Outputs['table']>;

const onTable = (
  name: string,
  use: (outputs: Outputs, table: Table, costs: cw.ClassMatrix) => unknown,
  peers?: string,
) =>
  on(
    'table',
    name,
    (outputs) => {
      const [table, costs] = [outputs.table(), cw.costsFromCounts(outputs.counts)];
      return () => use(outputs, table, costs);
    },
    peers,
  );

const macro = { average: 'macro' } as const;

export default [
  call(
    'labels',
    'accuracy, balancedAccuracy, matthews',
    ({ y, predicted }) => [cw.accuracy, cw.balancedAccuracy, cw.matthews].map((metric) => metric(y, predicted)),
    'accuracy_score balanced_accuracy_score matthews_corrcoef',
  ),
  call(
    'labels',
    'precision, recall, f1, meanIou',
    ({ y, predicted }) => [cw.precision, cw.recall, cw.f1, cw.meanIou].map((metric) => metric(y, predicted, macro)),
    'precision_score recall_score f1_score jaccard_score',
  ),
  call('labels', 'specificity, geometricMean, indexOfBalancedAccuracy, fBeta', ({ y, predicted }) => [
    ...[cw.specificity, cw.geometricMean, cw.indexOfBalancedAccuracy].map((metric) => metric(y, predicted, macro)),
    cw.fBeta(y, predicted, { ...macro, beta: 2 }),
  ]),
  call('labels', 'confusionMatrix', ({ y, predicted }) => cw.confusionMatrix(y, predicted), 'confusion_matrix'),
  call(
    'labels',
    'classificationReport',
    ({ y, predicted }) => String(cw.classificationReport(y, predicted)),
    'classification_report',
  ),
  call('labels', 'labelAccumulator', ({ y, predicted }) =>
    cw.labelAccumulator().add(y, predicted).measure(cw.accuracy),
  ),
  call('labels', 'classCounts, classWeights, sampleWeights', ({ y }) =>
    [cw.classCounts, cw.classWeights, cw.sampleWeights].map((weigh) => weigh(y)),
  ),
  call('labels', 'costsFromCounts, totalCost, weightsFromCosts', ({ y, predicted, counts }) => {
    const costs = cw.costsFromCounts(counts);
    return [cw.totalCost(y, predicted, costs), cw.weightsFromCosts(y, costs)];
  }),
  on('labels', 'costsFromConfusion', ({ y, predicted }) => {
    const matrix = cw.confusionMatrix(y, predicted);
    return () => cw.costsFromConfusion(matrix, { weighting: 'share' });
  }),
  call('labels', 'classBalancedBatches, weightedBatches, labelShuffling, undersampledBatches', ({ y }) =>
    [cw.classBalancedBatches, cw.weightedBatches, cw.labelShuffling, cw.undersampledBatches].map((method) =>
      drain(method(y, { batchSize: 64, seed: 1 }).epoch(0)),
    ),
  ),
  call(
    'scores',
    'rocAuc, averagePrecision',
    ({ y, scores, aim }) => [cw.rocAuc(y, scores, aim), cw.averagePrecision(y, scores, aim)],
    'roc_auc_score average_precision_score',
  ),
  call(
    'scores',
    'rocCurve, precisionRecallCurve',
    ({ y, scores, aim }) => [cw.rocCurve(y, scores, aim), cw.precisionRecallCurve(y, scores, aim)],
    'roc_curve precision_recall_curve',
  ),
  call('scores', 'bestThreshold, precisionAtK, recallAtFalsePositiveRate', ({ y, scores, aim }) => [
    cw.bestThreshold(y, scores, aim),
    cw.precisionAtK(y, scores, { ...aim, k: 50 }),
    cw.recallAtFalsePositiveRate(y, scores, { ...aim, rate: 0.01 }),
  ]),
  call('scores', 'calibrationCurve', ({ y, scores, aim }) => cw.calibrationCurve(y, scores, aim), 'calibration_curve'),
  call(
    'scores',
    'plattScaling, calibrate',
    ({ y, scores, aim }) => cw.calibrate(cw.plattScaling(y, scores, aim), scores),
    'platt',
  ),
  call(
    'scores',
    'isotonicCalibration, calibrate',
    ({ y, scores, aim }) => cw.calibrate(cw.isotonicCalibration(y, scores, aim), scores),
    'isotonic',
  ),
  call('scores', 'scoreAccumulator', ({ y, scores, aim }) =>
    cw.scoreAccumulator().add(y, scores).measure(cw.rocAuc, aim),
  ),
  call('scores', 'binTargets, macroAbsoluteError', ({ values, scores }) => [
    cw.binTargets(values, { strategy: 'quantile' }),
    cw.macroAbsoluteError(values, scores, { bins: 10 }),
  ]),
  {
    ...call(
      'scores',
      'confidenceInterval',
      ({ y, scores, aim }) => cw.confidenceInterval(cw.rocAuc, y, scores, { ...aim, resamples: 100, seed: 1 }),
      'bootstrap',
    ),
    usual: 2000,
  },
  onTable('rocAuc of every class', ({ y }, table) => cw.rocAuc(y, table, macro), 'roc_auc_score'),
  onTable('brier, logLoss', ({ y }, table) => [cw.brier(y, table), cw.logLoss(y, table)], 'brier_score_loss log_loss'),
  onTable('priorCorrection, adjustLogits', ({ counts }, table) => [
    cw.calibrate(cw.priorCorrection({ trained: Array(counts.size).fill(1), actual: counts }), table),
    cw.adjustLogits(table, counts),
  ]),
  onTable('cheapestClass', (_, table, costs) => cw.cheapestClass(table, costs), 'cheapest'),
  onTable('expectedCost, expectedCostLoss', ({ y }, table, costs) => [
    cw.expectedCost(y, table, costs),
    cw.expectedCostLoss(y, table, costs),
  ]),
  onTable('weightedCrossEntropy, focalLoss', ({ y }, table) => [
    cw.weightedCrossEntropy(y, table),
    cw.focalLoss(y, table),
  ]),
] satisfies Subject[];
