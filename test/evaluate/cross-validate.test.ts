import { describe, expect, test } from 'vitest';
import { readCall } from '../../src/evaluate/call.js';
import { summarizeFolds } from '../../src/evaluate/cross-validate.js';
import { foldOptions, prepareFolds, runFold } from '../../src/evaluate/folds.js';
import { criticalT, estimate } from '../../src/evaluate/interval.js';
import {
  crossValidate,
  customLearner,
  f1,
  gradientBoosting,
  logisticRegression,
  pipeline,
  randomOversample,
  randomUndersample,
  rocAuc,
  smote,
  svm,
  tuneThreshold,
} from '../../src/index.js';
import leakage from '../fixtures/cases/leakage.json' with { type: 'json' };
import { blobs } from '../support/labeled.js';

const logistic = logisticRegression();
const data = blobs([270, 30], 1.5);

/** A learner that reports the first column of the rows that it trains on, and of those that it then scores. */
function spy(report) {
  const first = ({ data, columns }) => [...data.filter((_, at) => at % columns === 0)];
  return customLearner({
    fit: ({ x }) => ({
      predictProbabilities(tested) {
        report(first(x), first(tested));
        return first(tested).map(() => [0.5, 0.5]);
      },
    }),
  });
}

describe('nothing leaks', () => {
  test('noise scores at chance after SMOTE, where resampling first would score near 1', () => {
    const noise = { x: leakage.x, y: leakage.y };
    const { scores } = crossValidate(pipeline(smote(), svm()), noise, { seed: 1, repeats: 3 });
    expect(Math.abs(scores.rocAuc.mean - 0.5)).toBeLessThan(0.12);
    const { x, y } = smote().resample(noise, { seed: 1 });
    expect(crossValidate(svm(), { x, y }, { seed: 1 }).scores.rocAuc.mean).toBeGreaterThan(0.95);
  });

  test.each([
    ['boosting', pipeline(smote(), gradientBoosting({ rounds: 20 }))],
    ['copies', pipeline(randomOversample(), svm())],
    ['a tuned threshold', pipeline(smote(), logistic, tuneThreshold({ metric: 'matthews' }))],
  ])('noise scores at chance with %s', (_, learner) => {
    const { scores } = crossValidate(learner, blobs([500, 150], 0, 5, 10), { seed: 1, folds: 3 });
    expect(Math.abs(scores.rocAuc.mean - 0.5)).toBeLessThan(0.07);
    expect(Math.abs(scores.matthews.mean)).toBeLessThan(0.1);
  });

  test('no sampler, scaler, calibration or threshold sees a held-out row', () => {
    const learner = pipeline(smote(), logistic, tuneThreshold());
    const before = crossValidate(learner, data, { seed: 1 }).heldOut;
    const [witness, ...spoiled] = before.rows.filter((row) => before.fold[row] === 0);
    const x = data.x.map((row, at) => (spoiled.includes(at) ? row.map((cell) => 1e6 * cell) : row));
    const after = crossValidate(learner, { ...data, x }, { seed: 1 }).heldOut;
    expect(after.probabilities[witness]).toEqual(before.probabilities[witness]);
    expect(after.probabilities).not.toEqual(before.probabilities);
  });

  test('no fit, inner ones included, scores a group that it trained on', () => {
    const groups = data.y.map((_, row) => row % 25);
    const shared = [];
    const learner = spy((trained, tested) => shared.push(tested.filter((group) => trained.includes(group)).length));
    const result = crossValidate(pipeline(randomOversample(), learner, tuneThreshold()), {
      x: groups.map((group) => [group]),
      y: data.y,
      groups,
    });
    expect(result.split).toBe('grouped');
    expect(shared).toEqual(Array(5 * 6).fill(0));
  });

  test('by time, every training row is earlier than every tested row, by the gap', () => {
    const time = data.y.map((_, row) => (row * 7) % 300);
    const spans = [];
    const learner = spy((trained, tested) =>
      spans.push([Math.max(...trained), Math.min(...tested), Math.max(...tested)]),
    );
    const { heldOut } = crossValidate(
      learner,
      { x: time.map((each) => [each]), y: data.y },
      { time, gap: 10, folds: 2 },
    );
    expect(spans).toEqual([
      [89, 100, 199],
      [189, 200, 299],
    ]);
    expect(heldOut.rows).toHaveLength(200);
  });

  test('a sampler’s result is refused', () => {
    expect(() => crossValidate(logistic, smote().resample(data))).toThrow("the data is a sampler's result");
  });
});

test('the scores, the matrix and the curves follow from the held-out predictions', () => {
  const named = { x: data.x, y: data.y.map((label) => ['ok', 'fraud'][label]) };
  const result = crossValidate(logistic, named, { folds: 3, repeats: 2, seed: 1 });
  const { heldOut, scores, confusion, curves } = result;
  expect(JSON.parse(JSON.stringify(result))).toEqual(result);
  expect(result.positive).toBe('fraud');
  expect(heldOut.truth).toEqual(named.y);
  expect(scores.f1.folds).toHaveLength(6);
  const inFold = (values) => values.filter((_, row) => heldOut.fold[row] === 2);
  expect(scores.f1.folds[2]).toBe(f1(inFold(named.y), inFold(heldOut.predicted), { positive: 'fraud' }));
  expect(scores.rocAuc.folds[2]).toBe(rocAuc(inFold(named.y), inFold(heldOut.probabilities), { positive: 'fraud' }));
  expect(confusion.values[0][0]).toBe(
    named.y.filter((label, row) => label === 'fraud' && heldOut.predicted[row] === label).length,
  );
  const { falsePositiveRate: across, truePositiveRate: up } = curves[0].roc;
  const area = across.slice(1).reduce((sum, next, at) => sum + ((next - across[at]) * (up[at] + up[at + 1])) / 2, 0);
  expect(area).toBeCloseTo(rocAuc(named.y, heldOut.probabilities, { positive: 'fraud' }), 2);
});

test('each fold follows from the data, the learner and its number alone', () => {
  const learner = pipeline(smote(), logistic);
  const prepare = () => {
    const { settings, run } = readCall(foldOptions, { folds: 3, seed: 4 });
    return prepareFolds(learner, data, settings, run);
  };
  const results = [2, 1, 0].map((index) => structuredClone(runFold(learner, prepare(), index))).reverse();
  expect(summarizeFolds(prepare(), results)).toEqual(crossValidate(learner, data, { folds: 3 }, { seed: 4 }));
});

test('a class smaller than the folds gets a note, and a fold without it is left out', () => {
  const result = crossValidate(logistic, blobs([40, 3], 4), { seed: 1 });
  expect(result.notes).toEqual(['class 1 has only 3 rows, so some of the 5 folds test none.']);
  expect(result.scores.balancedAccuracy.folds.filter((value) => value === null)).toHaveLength(2);
  expect(() => crossValidate(logistic, blobs([40, 3], 4), { strict: true })).toThrow('strict');
});

test.each([smote(), randomUndersample()])('$method copes with a fold that lacks a class', (sampler) => {
  const result = crossValidate(pipeline(sampler, logistic), blobs([60, 30, 1], 5), { seed: 1 });
  expect(JSON.parse(JSON.stringify(result))).toEqual(result);
  const lacking = result.heldOut.fold[result.heldOut.truth.indexOf(2)];
  expect(result.scores.balancedAccuracy.folds[lacking]).toBeCloseTo(2 / 3, 1);
});

test('a regression is scored by its errors', () => {
  const y = data.x.map(([a, b]) => 3 * a + b);
  const { scores, heldOut } = crossValidate(gradientBoosting({ loss: 'squared' }), { x: data.x, y }, { seed: 1 });
  const errors = y.map((truth, row) => Math.abs(truth - heldOut.predicted[row]));
  expect(scores.meanAbsoluteError.mean).toBeCloseTo(errors.reduce((a, b) => a + b) / 300, 10);
  expect(scores.rSquared.mean).toBeGreaterThan(0.9);
});

describe('intervals', () => {
  test.each([
    [0.05, 1, 12.706],
    [0.05, 4, 2.776],
    [0.05, 9, 2.262],
    [0.01, 2, 9.925],
    [0.001, 30, 3.646],
  ])('Student’s t at a risk of %d with %i degrees is as tabulated', (risk, freedom, value) => {
    expect(criticalT(risk, freedom)).toBeCloseTo(value, 3);
  });

  test('are widened for the overlap of the training rows', () => {
    const { mean, high } = estimate([1, 2, 3, 4, 5], { testRatio: 1 / 4 });
    expect(high - mean).toBeCloseTo(2.7764 * Math.sqrt(2.5 * (1 / 5 + 1 / 4)), 3);
    expect(estimate([1, Number.NaN], { testRatio: 1 })).toEqual({ mean: 1, low: null, high: null, folds: [1, null] });
  });
});

test.each([
  [() => crossValidate(smote(), data), 'the first argument must be a learner'],
  [() => crossValidate(logistic, data, { cv: 3 }), 'Did you mean "folds"?'],
  [() => crossValidate(logistic, data, { folds: 400 }), '300 rows, too few'],
  [() => crossValidate(logistic, data, { gap: 1 }), '"gap" needs option "time"'],
  [() => crossValidate(logistic, data, { time: true, repeats: 2 }), '"repeats" must be 1'],
  [() => crossValidate(logistic, data, { time: [1, 2] }), 'time has 2 entries'],
])('a wrong call is refused (%#)', (call, message) => {
  expect(call).toThrow(message);
});

test('folds without a rare row count toward the Brier score', () => {
  const y = Array.from({ length: 100 }, (_, row) => Number(row < 2));
  const x = y.map((_, row) => [Math.sin(row)]);
  const { scores, heldOut } = crossValidate(logisticRegression(), { x, y }, { seed: 1 });
  const errors = heldOut.probabilities.map(([, probability], row) => (probability - y[row]) ** 2);
  expect(scores.brier.mean).toBeCloseTo(errors.reduce((a, b) => a + b) / 100, 12);
  expect(scores.rocAuc.folds.filter((value) => value === null)).toHaveLength(3);
});
