import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { encodeLabels } from '../../src/data/labels.js';
import { assignFolds, holdOutShare } from '../../src/splits/parts.js';
import { readTimes, timeOrderedFold } from '../../src/splits/time.js';
import { drawsFrom } from '../support/shapes.js';

const spread = (values) => Math.max(...values) - Math.min(...values);
const tally = (parts, folds, counts = (_row) => true) =>
  Array.from({ length: folds }, (_, fold) => parts.filter((part, row) => part === fold && counts(row)).length);

describe('stratified', () => {
  test('folds differ by one row at most, in all and in each class', () => {
    const labels = fc.array(fc.integer({ min: 0, max: 3 }), { minLength: 7, maxLength: 90 });
    const property = fc.property(labels, fc.integer({ min: 2, max: 7 }), fc.nat(), (y, folds, seed) => {
      const parts = assignFolds({ labels: encodeLabels(y) }, folds, Random.from(seed));
      expect(spread(tally(parts, folds))).toBeLessThanOrEqual(1);
      for (const label of y) expect(spread(tally(parts, folds, (row) => y[row] === label))).toBeLessThanOrEqual(1);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test('a share of each class is held out, a class of two is on both sides, and a lone row trains', () => {
    const y = [...Array(100).fill('a'), ...Array(20).fill('b'), 'c', 'c', 'd'];
    const { train, test } = holdOutShare({ labels: encodeLabels(y) }, 0.1, Random.from(1));
    expect(Array.from(test, (row) => y[row]).join('')).toBe('aaaaaaaaaabbc');
    expect([...train, ...test].sort((a, b) => a - b)).toEqual([...y.keys()]);
  });
});

describe('grouped', () => {
  const { uniform } = drawsFrom(3);
  const groups = Array.from({ length: 3000 }, () => Math.floor(200 * uniform() ** 2));
  const y = groups.map((group) => Number(group % 7 === 3 && uniform() < 0.4));
  const strata = { labels: encodeLabels(y), groups };
  const rare = strata.labels.counts[1];

  test('no group is parted, and each fold has near its share of the rare class', () => {
    const parts = assignFolds(strata, 5, Random.from(1));
    expect(new Set(groups.map((group, row) => `${group} ${parts[row]}`)).size).toBe(new Set(groups).size);
    expect(spread(tally(parts, 5, (row) => y[row] === 1))).toBeLessThan(0.02 * rare);
    expect(spread(tally(parts, 5))).toBeLessThan(30);
    expect(assignFolds(strata, 5, Random.from(2))).not.toEqual(parts);
  });

  test('a held-out share is near the one asked for', () => {
    const { test } = holdOutShare(strata, 0.2, Random.from(1));
    expect(test.length / 3000).toBeCloseTo(0.2, 2);
    expect(test.filter((row) => y[row] === 1).length / rare).toBeCloseTo(0.2, 1);
  });

  test('no part is left empty, and too few or missing groups are refused', () => {
    const few = { labels: encodeLabels([0, 1, 0, 1]), groups: ['a', 'a', 'b', 'b'] };
    expect(holdOutShare(few, 0.01, Random.from(1)).test.length).toBe(2);
    expect(() => assignFolds(few, 3, Random.from(1))).toThrow('2 groups, too few to split into 3 parts');
    expect(() => assignFolds({ ...few, groups: [1, 2, null, 3] }, 2, Random.from(1))).toThrow('groups[2] is null');
  });
});

describe('time-ordered', () => {
  const times = readTimes([9, 1, 5, 5, 5, 2, 7, 8, 3, 0]);
  const timesOf = (rows) => Array.from(rows, (row) => times[row]).sort();

  test('training ends before testing starts, and equal times stay together', () => {
    const { train, test } = timeOrderedFold(times, 0.5, 0.8, 0);
    expect(timesOf(train)).toEqual([0, 1, 2, 3]);
    expect(timesOf(test)).toEqual([5, 5, 5, 7]);
  });

  test('the gap drops the last training rows', () => {
    expect(timesOf(timeOrderedFold(times, 0.5, 1, 2).train)).toEqual([0, 1]);
    expect(() => timeOrderedFold(times, 0.5, 1, 5)).toThrow('no rows to train on');
  });

  test('dates and ISO text are read in UTC, and other spellings are refused', () => {
    const noon = Date.UTC(2024, 2, 31, 12);
    const read = readTimes([new Date(noon), '2024-03-31 12:00', '2024-03-31T14:00:00+02:00', '2024-03-31']);
    expect([...read]).toEqual([noon, noon, noon, noon - 12 * 3600e3]);
    expect(() => readTimes(['03/04/2024'])).toThrow('the time of row 0 is "03/04/2024"');
  });
});
