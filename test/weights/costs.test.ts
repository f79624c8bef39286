import { expect, test } from 'vitest';
import {
  bestThreshold,
  cheapestClass,
  classCounts,
  confusionMatrix,
  costsFromConfusion,
  costsFromCounts,
  expectedCost,
  totalCost,
  weightsFromCosts,
} from '../../src/index.js';
import { expectClose } from '../support/close.js';

const confusion = [
  [4, 1, 3],
  [2, 3, 4],
  [3, 2, 21],
];

test('costs from counts match the worked example', () => {
  expect(costsFromCounts([3, 2, 1])).toEqual({
    classes: [0, 1, 2],
    values: [
      [0, 2 / 3, 1 / 3],
      [3 / 2, 0, 1 / 2],
      [3, 2, 0],
    ],
  });
  for (const counts of [
    [3, 2, 1],
    [300, 200, 100],
  ]) {
    expect(costsFromCounts(counts, { integers: true }).values).toEqual([
      [0, 4, 2],
      [9, 0, 3],
      [18, 12, 0],
    ]);
  }
});

test('two classes at r:1 get a cost ratio of r², from counts in any form', () => {
  const expected = {
    classes: ['fraud', 'ok'],
    values: [
      [0, 4],
      [1 / 4, 0],
    ],
  };
  expect(costsFromCounts({ ok: 4, fraud: 1 })).toEqual(expected);
  expect(costsFromCounts(classCounts(['ok', 'ok', 'fraud', 'ok', 'ok']))).toEqual(expected);
  expect(costsFromCounts({ 10: 1, 9: 4 }).classes).toEqual([9, 10]);
});

test('costs from a confusion matrix match the worked example', () => {
  expect(costsFromConfusion(confusion, { weighting: 'errors' }).values).toEqual([
    [0, 1, 3],
    [2, 0, 4],
    [3, 2, 0],
  ]);
  const { values } = costsFromConfusion(confusion, { weighting: 'share' });
  expect(values.map((row) => row.map(Math.round))).toEqual([
    [0, 37, 110],
    [98, 0, 196],
    [42, 28, 0],
  ]);
  expectClose([values[0][1], values[1][0] / 2, values[2][1] / 2], [36.79, 49.06, 14.15], 0.005);
});

test('a perfect classifier and an empty row cost nothing, unless smoothed', () => {
  const perfect = confusionMatrix(['a', 'a', 'a', 'b'], ['a', 'a', 'a', 'b']);
  expect(costsFromConfusion(perfect, { weighting: 'share' })).toEqual({
    classes: ['a', 'b'],
    values: [
      [0, 0],
      [0, 0],
    ],
  });
  expect(
    costsFromConfusion(
      [
        [1, 2],
        [0, 0],
      ],
      { weighting: 'share' },
    ).values,
  ).toEqual([
    [0, 200],
    [0, 0],
  ]);
  expectClose(costsFromConfusion(perfect, { weighting: 'share', smoothing: 1 }).values, [
    [0, 100 / 3],
    [200 / 3, 0],
  ]);
});

const costs = {
  classes: ['fraud', 'ok'],
  values: [
    [0, 9],
    [1, 0],
  ],
};
const reversed = {
  classes: ['ok', 'fraud'],
  values: [
    [0, 1],
    [9, 0],
  ],
};

test('the cheapest class turns at the ratio of the costs', () => {
  const rows = [
    [0.09, 0.91],
    [0.11, 0.89],
  ];
  expect(cheapestClass(rows, costs)).toEqual(['ok', 'fraud']);
  expect(cheapestClass(rows, costs.values)).toEqual([1, 0]);
  expect(cheapestClass(rows, reversed, { classes: ['fraud', 'ok'] })).toEqual(['ok', 'fraud']);
  expect(cheapestClass([0.09, 0.11], reversed, { positive: 'fraud' })).toEqual(['ok', 'fraud']);
  expect(
    cheapestClass(
      [[0.45, 0.1, 0.45]],
      [
        [0, 1, 9],
        [1, 0, 1],
        [9, 1, 0],
      ],
    ),
  ).toEqual([1]);
  expect(
    cheapestClass({
      classes: ['block', 'pass'],
      vectors: [
        [5, 120],
        [5, 2],
        [5, 5],
      ],
    }),
  ).toEqual(['block', 'pass', 'block']);
});

test('a matrix is the special case of cost vectors', () => {
  const y = ['ok', 'fraud', 'ok', 'ok'];
  const vectors = y.map((label) => costs.values[costs.classes.indexOf(label)]);
  for (const form of [costs, costs.values, reversed, { vectors }]) {
    expect(totalCost(y, ['fraud', 'ok', 'ok', 'ok'], form, { weights: [2, 1, 1, 1] })).toBe(11);
    expectClose(expectedCost(y, [0.5, 0.75, 0, 0.25], form, { positive: 'fraud' }), (0.5 + 2.25 + 0.25) / 4);
    expectClose(weightsFromCosts(y, form), [1 / 3, 3, 1 / 3, 1 / 3]);
  }
});

test('a row weighs only what its mistakes cost beyond the right answer', () => {
  expectClose(
    weightsFromCosts([1, 1, 0], {
      vectors: [
        [15, 5],
        [2, 5],
        [0, 5],
      ],
    }),
    [2, 0, 1],
  );
});

test.each([
  [
    () =>
      totalCost(
        [0, 1],
        [0, 1],
        [
          [0, -1],
          [1, 0],
        ],
      ),
    'totalCost: costs[0][1] is -1, but it must be a finite number, at least 0',
  ],
  [() => cheapestClass({ vectors: [[1, -2]] }), 'costs[0][1] is -2'],
  [() => totalCost([0, 1], [0, 1], confusion), 'costs[0][0] is 4, but a right prediction must cost 0'],
  [
    () =>
      totalCost(
        [0, 1],
        [0, 1],
        [
          [0, 1, 1],
          [1, 0, 1],
        ],
      ),
    'costs has 2 rows of 3 columns',
  ],
  [() => totalCost([0, 1], [0, 1], { vectors: [[0, 1]] }), 'costs has 1 vector, but y has 2 rows'],
  [() => totalCost(['ok'], ['spam'], costs), 'predicted holds "spam", but the classes are "fraud", "ok"'],
  [() => cheapestClass([[0.5, 0.5]], reversed), 'are not in ascending order'],
  [() => cheapestClass([[0.2, 0.3, 0.5]], costs), 'probabilities has 3 columns, but there are 2 classes'],
  [() => cheapestClass([[0.5, 0.5]]), 'give probabilities and a cost matrix'],
  [() => costsFromCounts([5, 0]), 'counts gives class 1 0'],
  [() => costsFromCounts([100_003, 100_019, 100_043, 100_049], { integers: true }), 'would pass 2^53'],
  [() => costsFromCounts([100_000_007, 1], { integers: true }), 'would pass 2^53'],
])('refuses bad input: %#', (call, message) => expect(call).toThrow(message));

test('bare costs follow the option "classes" in a threshold, as they do in a total', () => {
  const y = ['ok', 'ok', 'ok', 'fraud', 'ok', 'fraud'];
  const scores = [0.1, 0.2, 0.5, 0.3, 0.4, 0.9];
  const costs = [
    [0, 1],
    [20, 0],
  ];
  const classes = ['ok', 'fraud'];
  // Two false alarms are cheaper than one missed fraud.
  expect(bestThreshold(y, scores, { positive: 'fraud', classes, costs })).toEqual({ threshold: 0.3, value: 2 });
  expect(
    totalCost(
      y,
      scores.map((score) => (score >= 0.3 ? 'fraud' : 'ok')),
      costs,
      { classes },
    ),
  ).toBe(2);
});

test('costs with a field that would go unread are refused', () => {
  const values = [
    [0, 1],
    [20, 0],
  ];
  const y = ['ok', 'fraud'];
  expect(() => totalCost(y, y, { labels: y, values })).toThrow('costs has an unknown field, "labels"');
  expect(() => totalCost(y, y, { values, vectors: values })).toThrow('both "values" and "vectors"');
});

test('no rows get no decisions', () => {
  expect(cheapestClass([], costsFromCounts([3, 2, 1]))).toEqual([]);
});

test('among seven classes, the cheapest is that of the least sum', () => {
  const classes = [0, 1, 2, 3, 4, 5, 6];
  const values = classes.map((truth) =>
    classes.map((guess) => (truth === guess ? 0 : 2 + Math.sin(7 * truth + guess))),
  );
  const rows = Array.from({ length: 49 }, (_, row) =>
    classes.map((code) => 0.7 * Number(code === row % 7) + 0.3 * Number(code === Math.floor(row / 7))),
  );
  const expected = rows.map((shares) => {
    const sums = classes.map((guess) => shares.reduce((sum, share, truth) => sum + share * values[truth][guess], 0));
    return sums.indexOf(Math.min(...sums));
  });
  expect(new Set(expected).size).toBe(7);
  expect(cheapestClass(rows, values)).toEqual(expected);
});
