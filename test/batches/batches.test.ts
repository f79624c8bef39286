import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { classBalancedBatches, labelShuffling, undersampledBatches, weightedBatches } from '../../src/index.js';

const labelsOf = (sizes) => sizes.flatMap((size, label) => Array(size).fill(label));
const listOf = (epoch) => Array.from(epoch, (batch: Int32Array) => [...batch]);
const spread = (values) => Math.max(...values) - Math.min(...values);

function timesSeen(items, length) {
  const times = Array(length).fill(0);
  for (const item of items) times[item]++;
  return times;
}

const sizesSeen = (rows, y, classes) =>
  timesSeen(
    rows.map((row) => y[row]),
    classes,
  );

function check(body) {
  const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 9 });
  const property = fc.property(sizes, fc.integer({ min: 1, max: 30 }), fc.nat(), (sizes, batchSize, seed) => {
    body(sizes, labelsOf(sizes), { batchSize, seed });
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
}

describe.each(Object.entries({ classBalancedBatches, labelShuffling, undersampledBatches, weightedBatches }))(
  '%s',
  (name, make) => {
    const y = labelsOf([200, 40, 20]);

    test('replays any epoch, in any order, and no two epochs or seeds agree', () => {
      const batches = make(y, { batchSize: 8, seed: 3 });
      const epoch = batches.epoch(5);
      const first = listOf(epoch);
      expect(listOf(batches.epoch(4))).not.toEqual(first);
      expect(listOf(epoch)).toEqual(first);
      expect(
        listOf(
          make(
            y.map((label) => `class ${label}`),
            { batchSize: 8, seed: 3 },
          ).epoch(5),
        ),
      ).toEqual(first);
      expect(listOf(make(y, { batchSize: 8, seed: 4 }).epoch(5))).not.toEqual(first);
    });

    test('reports the seed that it drew', () => {
      const batches = make(y, { batchSize: 8 });
      expect(listOf(make(y, { batchSize: 8, seed: batches.seed }).epoch(0))).toEqual(listOf(batches.epoch(0)));
    });

    test('workers get each batch exactly once between them', () =>
      check((_, y, options) => {
        const whole = listOf(make(y, options).epoch(2));
        for (const worker of [0, 1, 2]) {
          const share = make(y, options).epoch(2, { worker, workers: 3 });
          expect(listOf(share)).toEqual(whole.filter((_, index) => index % 3 === worker));
          expect(share.length).toBe(listOf(share).length);
        }
      }));

    test('with dropLast, every worker gets as many batches, all full', () => {
      const batches = make(y, { batchSize: 7, seed: 1, dropLast: true });
      const shares = [0, 1, 2].map((worker) => listOf(batches.epoch(0, { worker, workers: 3 })));
      expect(spread(shares.map((share) => share.length))).toBe(0);
      expect(new Set(shares.flat().map((batch) => batch.length))).toEqual(new Set([7]));
    });

    test("uses a class's rows evenly", () =>
      check((sizes, y, options) => {
        const times = timesSeen(listOf(make(y, options).epoch(0)).flat(), y.length);
        for (const label of sizes.keys()) expect(spread(times.filter((_, row) => y[row] === label))).toBeLessThan(2);
      }));

    test('throws no row away for good', () => {
      const batches = make(y, { batchSize: 16, seed: 1 });
      expect(new Set(Array.from({ length: 100 }, (_, n) => listOf(batches.epoch(n))).flat(2)).size).toBe(y.length);
    });

    test('refuses bad input', () => {
      expect(() => make(y, {} as never)).toThrow(`${name}: option "batchSize" must be a whole number`);
      expect(() => make(y, { batch_size: 4 } as never)).toThrow('Did you mean "batchSize"?');
      expect(() => make([], { batchSize: 4 })).toThrow('y is empty');
      expect(() => make(y, { batchSize: 4 }).epoch(-1)).toThrow(`${name}: the epoch must be a whole number`);
      expect(() => make(y, { batchSize: 4 }).epoch(0, { worker: 0, workers: 2 })).toThrow('must share a "seed"');
      expect(() => make(y, { batchSize: 4, seed: 1 }).epoch(0, { worker: 2, workers: 2 })).toThrow('worker 2 of 2');
      expect(() => make(y, { batchSize: 4, seed: 1 }).epoch(0, { workers: 2 })).toThrow('"worker" must be');
    });
  },
);

test.each(Object.entries({ classBalancedBatches, undersampledBatches }))(
  '%s balances every batch and the epoch, and repeats a row in a batch only when its class runs out',
  (_, make) =>
    check((sizes, y, options) => {
      const epoch = listOf(make(y, options).epoch(1));
      expect(spread(sizesSeen(epoch.flat(), y, sizes.length))).toBeLessThan(2);
      for (const batch of epoch) {
        const seen = sizesSeen(batch, y, sizes.length);
        expect(spread(seen)).toBeLessThan(2);
        expect(sizesSeen([...new Set(batch)], y, sizes.length)).toEqual(seen.map((n, c) => Math.min(n, sizes[c])));
      }
    }),
);

test('classesPerBatch gives each batch that many classes, in equal parts', () => {
  const y = labelsOf([50, 9, 9, 5, 5, 5, 4]);
  const epoch = listOf(classBalancedBatches(y, { batchSize: 12, classesPerBatch: 3, batchesPerEpoch: 70 }).epoch(0));
  for (const batch of epoch) expect(sizesSeen(batch, y, 7).filter(Boolean)).toEqual([4, 4, 4]);
  expect(sizesSeen(epoch.flat(), y, 7)).toEqual(Array(7).fill(120));
  expect(() => classBalancedBatches(y, { batchSize: 12, classesPerBatch: 8 })).toThrow('y has 7 classes');
});

test('an under-sampled epoch holds as many distinct rows of each class as the smallest has', () =>
  check((sizes, y, options) => {
    const rows = listOf(undersampledBatches(y, options).epoch(0)).flat();
    expect(new Set(rows).size).toBe(rows.length);
    expect(sizesSeen(rows, y, sizes.length)).toEqual(sizes.map(() => Math.min(...sizes)));
  }));

test('label shuffling gives each class as many entries as the largest has', () =>
  check((sizes, y, options) => {
    const rows = listOf(labelShuffling(y, options).epoch(0)).flat();
    expect(sizesSeen(rows, y, sizes.length)).toEqual(sizes.map(() => Math.max(...sizes)));
  }));

test('label shuffling refuses an epoch that would not fit', () => {
  const y = Int32Array.from({ length: 60_000 }, (_, row) => Math.max(0, row - 30_000));
  expect(() => labelShuffling(y, { batchSize: 8 })).toThrow('an epoch would have 900,030,000 rows');
});

test.each([
  [1, [900, 100]],
  [2, [750, 250]],
  [Infinity, [500, 500]],
])('a temperature of %d gives the class sizes %j', (temperature, expected) => {
  const y = labelsOf([900, 100]);
  const rows = listOf(weightedBatches(y, { batchSize: 64, temperature, seed: 1 }).epoch(0)).flat();
  expect(sizesSeen(rows, y, 2)).toEqual(expected);
});

test('a class whose share of a short epoch is under one row still gets it on average', () => {
  const batches = weightedBatches(labelsOf([1, 99]), { batchSize: 10, batchesPerEpoch: 1, temperature: 1, seed: 1 });
  const rows = Array.from({ length: 2000 }, (_, n) => listOf(batches.epoch(n))).flat(2);
  expect(Math.abs(rows.filter((row) => row === 0).length - 200)).toBeLessThan(45);
});

describe('past the size that is shuffled in one piece', () => {
  const y = Int32Array.from({ length: 600_000 }, (_, row) => Number(row >= 530_000) + Number(row >= 599_300));
  const rowsOf = (batches) => listOf(batches.epoch(0)).flat();
  const spreadsOf = (rows) => {
    const times = timesSeen(rows, y.length);
    return [0, 1, 2].map((label) => new Set(times.filter((_, row) => y[row] === label)).size - 1);
  };

  test('a plain shuffle holds each row once, with no trace of their order', () => {
    const rows = rowsOf(weightedBatches(y, { batchSize: 1000, temperature: 1, seed: 1 }));
    expect(rows).toHaveLength(y.length);
    expect(spreadsOf(rows)).toEqual([0, 0, 0]);
    const rises = rows.filter((row, at) => row > rows[at - 1]).length;
    expect(rises / rows.length).toBeCloseTo(0.5, 2);
    const rareByTenth = timesSeen(
      rows.flatMap((row, at) => (y[row] > 0 ? [Math.floor(at / 60_000)] : [])),
      10,
    );
    expect(spread(rareByTenth)).toBeLessThan(500);
  });

  test('balanced batches use each class’s rows evenly, and repeat none within a batch', () => {
    const batches = classBalancedBatches(y, { batchSize: 900, batchesPerEpoch: 300, seed: 1 });
    expect(spreadsOf(rowsOf(batches))).toEqual([1, 1, 1]);
    expect(listOf(batches.epoch(0)).every((batch) => new Set(batch).size === 900)).toBe(true);
  });
});
