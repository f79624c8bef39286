import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  averagePrecision,
  balancedAccuracy,
  bestThreshold,
  brier,
  f1,
  fBeta,
  geometricMean,
  logLoss,
  matthews,
  precision,
  precisionAtK,
  recall,
  recallAtFalsePositiveRate,
  rocAuc,
  rocCurve,
  specificity,
  totalCost,
} from '../../src/index.js';
import fineGrained from '../fixtures/cases/threshold-grid.json' with { type: 'json' };
import { drawsFrom } from '../support/shapes.js';

/** Small sets with even or rare positives, many ties, and some weights of 0. */
function check(body) {
  const row = (label, least) => fc.tuple(label, fc.integer({ min: -6, max: 6 }), fc.integer({ min: least, max: 4 }));
  const setsOf = (label) =>
    fc.tuple(row(fc.constant(0), 1), row(fc.constant(1), 1), fc.array(row(label, 0), { maxLength: 50, size: 'max' }));
  const property = fc.property(
    fc.oneof(setsOf(fc.nat(1)), setsOf(fc.constantFrom(0, 0, 0, 0, 0, 0, 0, 1))),
    ([negative, positive, rest]) => {
      const [y, scores, weights] = [0, 1, 2].map((field) => [negative, ...rest, positive].map((cells) => cells[field]));
      const at = (threshold) => scores.map((score) => Number(score >= threshold));
      body({ y, scores, weights, at, everyCut: [...new Set(scores), Infinity].map(at) });
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
}

test('ROC AUC is the share of pairs in the right order', () =>
  check(({ y, scores, weights }) => {
    let [right, pairs] = [0, 0];
    for (const i of y.keys()) {
      for (const j of y.keys()) {
        const weight = y[i] * (1 - y[j]) * weights[i] * weights[j];
        pairs += weight;
        right += (weight * (1 + Math.sign(scores[i] - scores[j]))) / 2;
      }
    }
    expect(rocAuc(y, scores, { weights })).toBeCloseTo(right / pairs, 13);
  }));

test.each(
  Object.entries({
    ordinary: (z) => z,
    'both zeros': (z) => Math.round(z) * 0,
    'every magnitude': (z) => Math.sign(z) * 10 ** Math.min(308, 200 * Math.abs(z) - 300),
    subnormal: (z) => z * 1e-322,
  }),
)('the area is that of the whole curve, where positives are rare: %s', (_, shape) => {
  const { normal } = drawsFrom(1);
  const y = Array.from({ length: 5000 }, (_, row) => Number(row % 10 === 0));
  const scores = y.map((label) => shape(2 * normal() + label));
  const { falsePositiveRate: across, truePositiveRate: up } = rocCurve(y, scores);
  const area = across.reduce((sum, x, i) => (i ? sum + ((x - across[i - 1]) * (up[i] + up[i - 1])) / 2 : 0), 0);
  expect(rocAuc(y, scores)).toBeCloseTo(area, 13);
});

test('recall at a false-positive rate is the best of the thresholds within it', () =>
  check(({ y, scores, weights, everyCut }) => {
    const allowed = everyCut.filter((cut) => specificity(y, cut, { weights }) >= 0.75);
    const best = Math.max(...allowed.map((cut) => recall(y, cut, { weights })));
    expect(recallAtFalsePositiveRate(y, scores, { rate: 0.25, weights })).toBe(best);
  }));

test('precision at k shares a tie out, and stops at the last row', () => {
  const [y, scores] = [
    [1, 0, 0, 1, 0, 0, 0, 1],
    [9, 8, 7, 5, 5, 5, 5, 1],
  ];
  expect([1, 2, 3, 5, 8, 100].map((k) => precisionAtK(y, scores, { k }))).toEqual([
    1,
    1 / 2,
    1 / 3,
    1.5 / 5,
    3 / 8,
    3 / 8,
  ]);
});

describe('bestThreshold', () => {
  test('finds a gap that a grid would step over', () => {
    expect(bestThreshold(fineGrained.y, fineGrained.scores, { metric: 'balancedAccuracy' })).toEqual({
      threshold: 0.004,
      value: 1,
    });
  });

  test.each([
    ['f1', f1, {}, {}],
    ['fBeta', fBeta, { beta: 3 }, {}],
    ['geometricMean', geometricMean, {}, {}],
    ['balancedAccuracy', balancedAccuracy, {}, {}],
    ['matthews', matthews, {}, {}],
    ['precision', precision, {}, { minRecall: 0.6 }],
    ['recall', recall, {}, { minPrecision: 0.5 }],
    ['f1', f1, {}, { minRecall: 0.9 }],
  ])('equals a search of every threshold: %s %#', (metric, measure, own, floors) =>
    check(({ y, scores, weights, at, everyCut }) => {
      const { minPrecision = 0, minRecall = 0 } = floors;
      const meets = (cut) => precision(y, cut, { weights }) >= minPrecision && recall(y, cut, { weights }) >= minRecall;
      const values = everyCut.filter(meets).map((cut) => measure(y, cut, { ...own, weights }));
      const search = () => bestThreshold(y, scores, { metric, ...own, ...floors, weights });
      if (values.length === 0) return expect(search).toThrow('no threshold reaches a precision of 0.5');
      const { threshold, value } = search();
      expect(value).toBeCloseTo(Math.max(...values), 13);
      expect(measure(y, at(threshold), { ...own, weights })).toBeCloseTo(value, 13);
      expect(meets(at(threshold))).toBe(true);
    }),
  );

  test('finds the least total cost, under a matrix or cost vectors', () =>
    check(({ y, scores, weights, at, everyCut }) => {
      const vectors = y.map((label, row) => [label * (row % 7), 2]);
      for (const costs of [
        [
          [0, 3],
          [2, 0],
        ],
        {
          classes: [1, 0],
          values: [
            [0, 1],
            [5, 0],
          ],
        },
        { vectors },
      ]) {
        const { threshold, value } = bestThreshold(y, scores, { costs, weights });
        expect(value).toBe(Math.min(...everyCut.map((cut) => totalCost(y, cut, costs, { weights }))));
        expect(totalCost(y, at(threshold), costs, { weights })).toBe(value);
      }
    }));

  test('a threshold that flags nothing survives JSON', () => {
    const costs = {
      classes: ['fraud', 'ok'],
      values: [
        [0, 1],
        [9, 0],
      ],
    };
    const best = bestThreshold(['ok', 'fraud'], [0.9, 0.1], { costs, positive: 'fraud' });
    expect(JSON.parse(JSON.stringify(best))).toEqual({ threshold: Number.MAX_VALUE, value: 1 });
  });
});

test('every form of scores gives the same value, and is left unchanged', () => {
  const y = ['ok', 'fraud', 'ok', 'fraud', 'ok'];
  const flat = Float64Array.of(0.5, 0.75, 0.125, 0.25, 0.25);
  const rows = Array.from(flat, (share) => [share, 1 - share]);
  const forms = [
    [...flat],
    Float32Array.from(flat),
    rows,
    rows.map(([share]) => [share]),
    { data: Float64Array.from(rows.flat()), rows: 5, columns: 2 },
  ];
  for (const metric of [rocAuc, averagePrecision, brier, logLoss, bestThreshold, rocCurve]) {
    const expected = metric(y, flat, { positive: 'fraud' });
    for (const form of forms) expect(metric(y, form, { positive: 'fraud' })).toEqual(expected);
    expect(
      metric(
        y,
        rows.map((row) => row.toReversed()),
        { positive: 'fraud', classes: ['ok', 'fraud'] },
      ),
    ).toEqual(expected);
  }
  expect([...flat]).toEqual([0.5, 0.75, 0.125, 0.25, 0.25]);
});

test('a class that is absent has no AUC, and the average skips it', () => {
  expect(rocAuc([0, 0], [0.1, 0.2])).toBeNaN();
  expect(rocAuc([1, 1], [0.1, 0.2])).toBeNaN();
  expect(averagePrecision([0, 0], [0.1, 0.2])).toBeNaN();
  expect(
    rocAuc(
      [0, 2],
      [
        [0.8, 0.1, 0.1],
        [0.1, 0.1, 0.8],
      ],
    ),
  ).toBe(1);
});

test.each([
  [() => rocAuc([0, 1, 1], [0.1, 0.2]), 'rocAuc: scores has 2 rows, but y has 3'],
  [() => rocAuc([0, 1], [0.1, Number.NaN]), 'rocAuc: scores[1] is NaN, but it must be a finite number'],
  [() => rocAuc([0, 1], Float32Array.of(Infinity, 0)), 'scores[0] is Infinity'],
  [() => rocAuc([0, 1], [0.1, '0.2']), 'scores[1] is "0.2"'],
  [
    () =>
      rocAuc(
        [0, 1],
        [
          [0.1, 0.9],
          [null, 1],
        ],
      ),
    'scores[1][0] is null',
  ],
  [() => rocAuc([0, 1], [[0.1, 0.9], [1]]), 'row 1 of scores must be an array of 2 numbers'],
  [() => rocAuc([0.1, 0.9], [0, 1]), 'y[0] is 0.1, which looks continuous'],
  [() => rocAuc(['a', 'b'], [0, 1], { positive: 'c' }), 'the positive class is "c", but the classes are "a", "b"'],
  [
    () =>
      rocAuc(
        [1, 2],
        [
          [1, 0, 0],
          [0, 1, 0],
        ],
      ),
    'scores has 3 columns, but the classes are 1, 2',
  ],
  [() => rocAuc([0, 1], [0, 1], { average: 'macro' }), 'needs a column of scores for each class'],
  [() => brier([0, 1], [0.5, 1.2]), 'a probability must be a number from 0 to 1'],
  [
    () =>
      logLoss(
        [0, 1],
        [
          [0.5, 0.9],
          [0, 1],
        ],
      ),
    'row 0 of scores sums to 1.4',
  ],
  [() => bestThreshold([0, 0], [0.1, 0.2]), 'needs both positive and negative rows'],
  [() => bestThreshold([0, 1], [0, 1], { metric: 'recall' }), 'needs "minPrecision"'],
  [() => bestThreshold([0, 1], [0, 1], { metric: 'cost' }), 'metric "cost" and option "costs" go together'],
  [
    () =>
      bestThreshold([0, 1], [0, 1], {
        costs: [
          [0, -1],
          [1, 0],
        ],
      }),
    'costs[0][1] is -1',
  ],
])('refuses bad input: %#', (call, message) => expect(call).toThrow(message));
