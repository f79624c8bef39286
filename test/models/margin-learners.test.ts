import { describe, expect, test } from 'vitest';
import { startRun } from '../../src/backend/run.js';
import { readDataset } from '../../src/data/dataset.js';
import { loadModel, logisticRegression, recall, rocAuc, svm } from '../../src/index.js';
import recorded from '../fixtures/margins.json' with { type: 'json' };
import { everywhere } from '../support/backends.js';
import { blobs, columnMeans } from '../support/labeled.js';

/** The scores of the first 40 rows, before any calibration. */
function rawScores(learner, y) {
  const run = startRun({ seed: 1 });
  const dataset = readDataset({ x: recorded.x, y, categorical: [3] });
  const { predictor } = learner.train(dataset, run);
  return [...predictor.score(dataset.features.matrix, run.backend)].slice(0, 40 * dataset.labels.classes.length);
}

const farthest = (a, b) => Math.max(...a.map((value, at) => Math.abs(value - b[at])));

describe('beside scikit-learn on standardized, one-hot columns', () => {
  test.each([
    ['rbf', {}, 2e-3],
    ['rbfBalanced', { gamma: 0.5, c: 3, classWeights: 'balanced' }, 2e-3],
    // The rounded hinge moves the margins, which span about ±5.
    ['linear', { kernel: 'linear', classWeights: 'balanced' }, 0.15],
  ])('the margins of %s agree', (name, options, tolerance) => {
    const scores = rawScores(svm(options), recorded.two);
    const margins = recorded[name].map((_, row) => Math.log(scores[2 * row + 1] / scores[2 * row]));
    expect(farthest(margins, recorded[name])).toBeLessThan(tolerance);
  });

  test.each([
    ['logistic', {}, 'two'],
    ['logisticWeighted', { c: 0.1, classWeights: { 1: 4 } }, 'two'],
    ['multinomial', {}, 'three'],
  ])('the probabilities of %s agree', (name, options, labels) => {
    expect(farthest(rawScores(logisticRegression(options), recorded[labels]), recorded[name].flat())).toBeLessThan(
      5e-4,
    );
  });
});

describe.each([
  ['an RBF SVM', (options = {}) => svm(options)],
  ['a linear SVM', (options = {}) => svm({ kernel: 'linear', ...options })],
  ['logistic regression', logisticRegression],
])('%s', (_, learner) => {
  const train = blobs([1100, 110], 1.5);
  const fresh = blobs([2000, 200], 1.5, 2);

  test('is the same bytes on every backend, instruction set and thread count', () => {
    const data = blobs([1000, 100, 50], 1.5, 1, 12);
    const files = everywhere((run) =>
      JSON.stringify(learner({ classWeights: 'balanced' }).fit(data, { ...run, seed: 1 })),
    );
    for (const [where, file] of files) expect(file === files[0][1], where).toBe(true);
  }, 60_000);

  test('with class weights finds more rare rows, and its probabilities still match the true share', () => {
    const [plain, weighted] = [undefined, 'balanced'].map((classWeights) =>
      learner({ classWeights }).fit(train, { seed: 1 }),
    );
    expect(recall(fresh.y, weighted.predict(fresh.x))).toBeGreaterThan(recall(fresh.y, plain.predict(fresh.x)) + 0.2);
    for (const model of [plain, weighted]) {
      expect(Math.abs(columnMeans(model.predictProbabilities(fresh.x))[1] - 1 / 11)).toBeLessThan(0.012);
    }
  });

  test('does not care about the units of a column, or about a constant one', () => {
    const moved = (x) => x.map(([a, b, ...rest]) => [1.7e9 + 1e3 * a, 1e-30 * b, ...rest, 7]);
    const expected = learner().fit(train, { seed: 1 }).predictProbabilities(fresh.x).data;
    const { data } = learner()
      .fit({ ...train, x: moved(train.x) }, { seed: 1 })
      .predictProbabilities(moved(fresh.x));
    expect(farthest([...data], expected)).toBeLessThan(2e-3);
  });

  test('scores missing and enormous cells, and the same after saving', () => {
    const model = learner({ classWeights: 'balanced' }).fit(
      { ...train, x: train.x.map((row, at) => row.with(3, at % 5 ? row[3] : null)) },
      { seed: 1 },
    );
    const rows = [...fresh.x, [null, null, null, null], [1e150, -1e150, 1e150, 0]];
    const probabilities = model.predictProbabilities(rows);
    expect(probabilities.data.every((value) => value >= 0 && value <= 1)).toBe(true);
    expect(rocAuc(fresh.y, model.predictProbabilities(fresh.x))).toBeGreaterThan(0.7);
    expect(loadModel(JSON.stringify(model)).predictProbabilities(rows)).toEqual(probabilities);
  });

  test('fits identical rows, and a class of one row', () => {
    const same = learner().fit(
      { x: Array(40).fill([1, 2]), y: Array.from({ length: 40 }, (_, row) => row < 10) },
      { seed: 1 },
    );
    expect(same.predictProbabilities([[1, 2]]).data[1]).toBeCloseTo(0.25, 2);
    const lone = learner().fit(blobs([20, 20, 1], 6), { seed: 1 });
    expect(
      lone.predict([
        [0, 0, 0, 0],
        [6, 0, 0, 0],
      ]),
    ).toEqual([0, 1]);
  });
});

test.each([
  [svm(), (predictor) => predictor.machines[0].vectors.pop(), 'predictor.machines[0].vectors must have'],
  [
    svm(),
    (predictor) => predictor.machines[0].coefficients.fill(1e300),
    'coefficients holds a number that is out of range',
  ],
  [svm(), (predictor) => Object.assign(predictor, { gamma: -1 }), 'predictor.gamma is out of range'],
  [logisticRegression(), (predictor) => predictor.weights[0].pop(), 'predictor.weights[0] must have 5 entries'],
  [logisticRegression(), (predictor) => predictor.scales.fill(null), 'predictor.scales[0] must be a finite number'],
])('a damaged file is refused, by the name of the part (%#)', (learner, damage, message) => {
  const saved = learner.fit(blobs([30, 10], 2), { seed: 1 }).toJSON();
  damage(saved.predictor);
  expect(() => loadModel(saved)).toThrow(message);
});

test('a fit that begins on a sample ends where the slopes of all rows vanish', () => {
  const { x, y } = blobs([6000, 600], 1.5);
  const { data } = logisticRegression({ c: 1e6 }).fit({ x, y }, { seed: 1 }).predictProbabilities(x);
  for (const cellOf of [() => 1, (row) => row[0], (row) => row[3]]) {
    const slope = x.reduce((sum, row, at) => sum + (data[2 * at + 1] - y[at]) * cellOf(row), 0) / x.length;
    expect(Math.abs(slope)).toBeLessThan(2e-5);
  }
});

test('each class of a linear SVM is the two-class fit of it against the rest', () => {
  const { x, y } = blobs([400, 60, 6], 2);
  const weightsOf = (labels) => svm({ kernel: 'linear' }).fit({ x, y: labels }, { seed: 1 }).toJSON().predictor.weights;
  expect(weightsOf(y)).toEqual([0, 1, 2].flatMap((code) => weightsOf(y.map((label) => Number(label === code)))));
});

test('wrong options are refused with a hint', () => {
  expect(() => svm({ C: 2 })).toThrow('Did you mean "c"?');
  expect(() => svm({ kernel: 'linear', gamma: 1 })).toThrow('"gamma" needs the "rbf" kernel');
  expect(() => logisticRegression({ classWeights: [0, 0] }).fit(blobs([5, 5], 1))).toThrow('weights add up to 0');
});
