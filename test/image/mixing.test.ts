import { describe, expect, test } from 'vitest';
import { compose, cutmix, cutout, mixup, mosaic, remix } from '../../src/image/index.js';
import { asFloats, flatBatch, imageOf, largestGap, noiseBatch } from '../support/images.js';

const labelOf = ({ labels, classes }, index) => labels.subarray(index * classes, (index + 1) * classes);

describe.each([
  ['cutmix', cutmix],
  ['mosaic', mosaic],
])('%s', (_, factory) => {
  test.each([1, 2, 3, 5, 16])('gives a batch of %i the labels of its pixels, counted', (images) => {
    for (const [height, width, channels] of [
      [17, 29, 3],
      [32, 32, 1],
      [2, 3, 4],
      [1, 1, 3],
    ]) {
      const batch = flatBatch(images, height, width, channels);
      const masks = Uint16Array.from({ length: images * height * width }, (_, at) => at / (height * width));
      for (let seed = 0; seed < 5; seed++) {
        const mixed = factory().apply({ ...batch, masks }, { seed });
        for (let index = 0; index < images; index++) {
          const cells = imageOf(mixed, index);
          const counted = batch.labels.map(
            (label) => cells.filter((cell) => cell === 10 * label).length / cells.length,
          );
          expect(largestGap(labelOf(mixed, index), counted)).toBeLessThan(1e-7);
        }
        expect(
          largestGap(
            mixed.masks,
            mixed.data.filter((_, at) => at % channels === 0).map((cell) => cell / 10),
          ),
        ).toBe(0);
      }
    }
  });
});

test('cutmix takes each pixel from its own place in one other image', () => {
  const batch = noiseBatch(2, 20, 24, 3);
  const { data, labels } = cutmix({ alpha: 50 }).apply(batch, { seed: 3 });
  const half = data.length / 2;
  expect(data.every((cell, at) => cell === batch.data[at] || cell === batch.data[(at + half) % data.length])).toBe(
    true,
  );
  expect(Math.min(...labels)).toBeGreaterThan(0.05);
});

test('a mosaic holds four different images, its own among them', () => {
  const mixed = mosaic().apply(flatBatch(9, 16, 16, 1), { seed: 1 });
  for (let index = 0; index < 9; index++) {
    expect(labelOf(mixed, index).filter((share) => share > 0)).toHaveLength(4);
    expect(labelOf(mixed, index)[index]).toBeGreaterThan(0);
  }
});

test.each([1, 2, 7])('mixup blends a batch of %i by its labels', (images) => {
  const bytes = noiseBatch(images, 9, 11, 3);
  for (const [batch, tolerance] of [
    [bytes, 0.5001],
    [asFloats(bytes), 1e-6],
  ]) {
    const mixed = mixup({ alpha: 1 }).apply(batch, { seed: 2 });
    for (let index = 0; index < images; index++) {
      const blend = Array.from(imageOf(batch, 0), (_, at) =>
        labelOf(mixed, index).reduce((sum, share, source) => sum + share * imageOf(batch, source)[at], 0),
      );
      expect(largestGap(imageOf(mixed, index), blend)).toBeLessThan(tolerance);
      expect(labelOf(mixed, index).filter((share) => share > 0)).toHaveLength(Math.min(images, 2));
    }
  }
});

test("mixup's shares have the mean and variance of Beta(alpha, alpha)", () => {
  for (const alpha of [0.2, 4]) {
    const mixed = mixup({ alpha }).apply(flatBatch(1500, 1, 1, 1), { seed: 5 });
    const shares = Array.from({ length: 1500 }, (_, index) => labelOf(mixed, index)[index]);
    expect(shares.reduce((a, b) => a + b) / 1500).toBeCloseTo(0.5, 1);
    const variance = shares.reduce((sum, share) => sum + (share - 0.5) ** 2, 0) / 1500;
    expect(variance * 4 * (2 * alpha + 1)).toBeCloseTo(1, 0.8);
  }
});

test('soft labels mix as the hard ones that they are made of, flat or as rows', () => {
  const batch = noiseBatch(3, 8, 8, 1);
  const rows = [
    [0.9, 0.1],
    [0.5, 0.5],
    [0, 1],
  ];
  const operation = compose(mixup({ alpha: 2 }), cutmix());
  const hard = operation.apply(batch, { seed: 4 });
  const expected = [0, 1, 2].flatMap((index) =>
    [0, 1].map((code) => labelOf(hard, index).reduce((sum, share, source) => sum + share * rows[source][code], 0)),
  );
  for (const labels of [rows, rows.flat(), Float32Array.from(rows.flat())]) {
    expect(largestGap(operation.apply({ ...batch, labels, classes: 2 }, { seed: 4 }).labels, expected)).toBeLessThan(
      1e-6,
    );
  }
});

test.each(['mixup', 'cutmix'] as const)("remix by %s follows the paper's rule", (mixer) => {
  const batch = asFloats(flatBatch(2, 20, 20, 1, (index) => 255 * index));
  const outcomes = new Set();
  for (let seed = 0; seed < 40; seed++) {
    for (const counts of [
      [300, 100],
      [299, 100],
    ]) {
      const mixed = remix({ counts, mixer }).apply(batch, { seed });
      for (const index of [0, 1]) {
        const rareShare = imageOf(mixed, index).reduce((a, b) => a + b) / 400;
        const isGivenUp = counts[0] === 300 && rareShare > 0.5;
        expect(labelOf(mixed, index)[1]).toBeCloseTo(isGivenUp ? 1 : rareShare, 5);
        outcomes.add(`${index} ${isGivenUp}`);
      }
    }
  }
  expect(outcomes.size).toBe(4);
});

test('cutout blanks one rectangle of the size asked for, less what hangs over, and keeps the label', () => {
  const result = cutout().apply(
    flatBatch(40, 12, 20, 1, () => 9),
    { seed: 1 },
  );
  const areas = Array.from({ length: 40 }, (_, index) => {
    const blank = [...imageOf(result, index).keys()].filter((at) => imageOf(result, index)[at] === 0);
    const [rows, columns] = [new Set(blank.map((at) => Math.floor(at / 20))), new Set(blank.map((at) => at % 20))];
    expect(rows.size * columns.size).toBe(blank.length);
    expect(labelOf(result, index)[index]).toBe(1);
    return blank.length;
  });
  expect(Math.max(...areas)).toBe(6 * 10);
  expect(Math.min(...areas)).toBeGreaterThanOrEqual(3 * 5);
});
