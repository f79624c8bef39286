import { expect, test } from 'vitest';
import {
  accuracy,
  balancedAccuracy,
  classificationReport,
  confusionMatrix,
  f1,
  geometricMean,
  macroAbsoluteError,
  matthews,
  meanIou,
  precision,
  recall,
  specificity,
} from '../../src/index.js';
import majority from '../fixtures/cases/gmean-macro.json' with { type: 'json' };
import constantWeights from '../fixtures/cases/weighted-specificity.json' with { type: 'json' };

test.each([undefined, 'binary', 'macro', 'weighted', 'micro'])(
  'always guessing the majority has a G-mean of 0, averaged as %s',
  (average) => {
    expect(geometricMean(majority.y, majority.predicted, { average })).toBe(0);
  },
);

test.each([1, 1e-200, 0.1, 1e200])('constant weights change nothing: × %d', (scale) => {
  const { y, predicted } = constantWeights;
  const weights = constantWeights.weights.map((weight) => weight * scale);
  expect(specificity(y, predicted, { weights })).toBeCloseTo(0.75, 15);
  expect(matthews(y, predicted, { weights })).toBeCloseTo(0.25, 15);
});

test('a light class keeps its digits beside a heavy one', () => {
  expect(specificity([1, 0, 0], [1, 0, 1], { weights: [1e18, 3, 1] })).toBe(0.75);
});

test('labels of every type give the same values', () => {
  const [y, predicted] = [
    [1, 1, 1, 0, 0],
    [1, 0, 0, 1, 0],
  ];
  const word = (label) => (label ? '__proto__' : 'ok');
  expect(f1(Uint8Array.from(y), Float32Array.from(predicted))).toBe(0.4);
  expect(f1(y.map(Boolean), predicted.map(Boolean))).toBe(0.4);
  expect(f1(y.map(word), predicted.map(word), { positive: '__proto__' })).toBe(0.4);
});

test('a value is 0 where the predictions are to blame', () => {
  const weights = [0.1, 0.2, 0.3, 0.7];
  for (const metric of [precision, f1, matthews]) expect(metric([1, 0, 1, 0], [0, 0, 0, 0], { weights })).toBe(0);
  expect(precision([0, 1, 2], [0, 0, 0], { average: 'macro' })).toBeCloseTo(1 / 9, 15);
});

test('a value is NaN where the true labels leave nothing to measure, and averages skip it', () => {
  for (const metric of [precision, recall, f1, matthews]) expect(metric([0, 0], [0, 0])).toBeNaN();
  expect(specificity([1, 1], [1, 0])).toBeNaN();
  expect(recall(['ok'], ['ok'], { positive: 'fraud', classes: ['ok', 'fraud'] })).toBeNaN();
  expect(balancedAccuracy([0, 0, 1], [0, 2, 1])).toBe(0.75);
  expect(f1([0, 1], [0, 1], { average: 'macro', classes: [0, 1, 2] })).toBe(1);
});

test('"classes" orders the confusion matrix, and may add to it', () => {
  expect(confusionMatrix(['a', 'a', 'b'], ['a', 'b', 'b'], { classes: ['b', 'c', 'a'] })).toEqual({
    classes: ['b', 'c', 'a'],
    values: [
      [1, 0, 0],
      [0, 0, 0],
      [1, 0, 1],
    ],
  });
});

test('ignored pixels take no part, but to predict the ignored label is a miss', () => {
  const mask = Uint8Array.of(0, 0, 1, 1, 255, 255);
  const predicted = Uint8Array.of(0, 1, 1, 255, 0, 1);
  expect(meanIou(mask, predicted, { ignore: 255 })).toBe((1 / 2 + 1 / 3) / 2);
  expect(accuracy(mask, predicted, { ignore: 255, classes: [0, 1] })).toBe(0.5);
  expect(confusionMatrix(mask, predicted, { ignore: 255 }).classes).toEqual([0, 1]);
});

test('50,000 classes need no matrix', () => {
  const y = Int32Array.from({ length: 100_000 }, (_, row) => row >> 1);
  expect(
    geometricMean(
      y,
      y.map((label, row) => label + (row & 1)),
    ),
  ).toBeCloseTo(0.5, 10);
  expect(() => confusionMatrix(y, y)).toThrow('there are 50,000 classes');
});

test('a continuous target is averaged over its bins', () => {
  expect(macroAbsoluteError([0.5, 1, 1.5, 90], [1.5, 2, 2.5, 81], { edges: [10] })).toBe(5);
});

test('the report prints as a table, and is plain data', () => {
  const report = classificationReport(['ok', 'ok', 'ok', 'a\nb'], ['ok', 'ok', 'a\nb', 'a\nb']);
  expect(String(report).split('\n').slice(0, 6)).toEqual([
    '                   precision  recall  specificity     F1  G-mean  support',
    'a\\x0ab                 0.500   1.000        0.667  0.667   0.816        1',
    'ok                     1.000   0.667        1.000  0.800   0.816        3',
    '',
    'macro average          0.750   0.833        0.833  0.733   0.816        4',
    'weighted average       0.875   0.750        0.917  0.767   0.816        4',
  ]);
  expect(structuredClone(report).accuracy).toBe(0.75);
});

test.each([
  [() => f1([0, 1, 1], [0, 1]), 'f1: predicted has 2 entries, but y has 3 rows'],
  [() => f1([0, 1], [0, 1], { weights: [1] }), 'weights has 1 entry, but y has 2 rows'],
  [() => f1([0, 1], [0, 1], { weights: [1, -1] }), 'weights[1] is -1'],
  [() => f1([0, 1], [0, 1], { weights: [0, 0] }), 'the weights sum to 0'],
  [() => f1(['a', 'b'], ['a', 'b']), 'Name the one to detect with the option "positive"'],
  [() => f1([1, 2], [1, 2]), 'Name the one to detect'],
  [() => f1(['a', 'b'], ['a', 'b'], { positive: 'A' }), 'the positive class is "A", but the classes are "a", "b"'],
  [() => f1([0, 1], [0, 1], { positive: '1' }), 'the positive class is "1", but the classes are 0, 1'],
  [() => f1([0, 1], [0, 1], { pos_label: 1 }), 'Did you mean "positive"?'],
  [() => f1([0, 1], [0.2, 0.9]), 'predicted[0] is 0.2, which looks continuous'],
  [() => f1([0, 1], ['0', '1']), 'Give both the same type'],
  [() => f1([], []), 'y is empty'],
])('refuses bad input: %#', (call, message) => expect(call).toThrow(message));
