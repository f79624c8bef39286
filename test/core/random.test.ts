import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';

const draws = (random, count = 4) => Array.from({ length: count }, () => random.bits());

/** Pearson's statistic against equal cells, in standard deviations from its mean. */
function unevenness(cells, samples, draw) {
  const counts = new Array(cells).fill(0);
  for (let sample = 0; sample < samples; sample++) counts[draw(sample)]++;
  const expected = samples / cells;
  const statistic = counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
  return Math.abs(statistic - (cells - 1)) / Math.sqrt(2 * (cells - 1));
}

test('the generator is xoshiro128**: from the state 1, 2, 3, 4 it gives the published sequence', () => {
  const published = [11520, 0, 5927040, 70819200, 2031721883, 1637235492, 1287239034, 3734860849];
  expect(draws(new Random([1, 2, 3, 4]), 8).map((bits) => bits >>> 0)).toEqual(published);
});

test('a fork depends on its keys, and not on what was drawn before', () => {
  const used = Random.from(7);
  draws(used, 99);
  expect(draws(used.fork('class', 1))).toEqual(draws(Random.from(7).fork('class').fork(1)));
});

test('different seeds and keys give different streams', () => {
  const keys = [[], [1], ['1'], [1, 2], [2, 1], ['ab', 'c'], ['a', 'bc'], [''], [-1], [2 ** 32], [0], [0.5]];
  const streams = [0, 1, -1, 2 ** 32].flatMap((seed) =>
    keys.map((key) => draws(Random.from(seed).fork(...key)).join()),
  );
  expect(new Set(streams).size).toBe(streams.length);
});

test('draws are uniform, within a stream and across consecutive seeds and keys', () => {
  const random = Random.from(1);
  expect(unevenness(100, 1e5, () => random.below(100))).toBeLessThan(4);
  expect(unevenness(100, 1e5, () => random.below(2e9) % 100)).toBeLessThan(4);
  expect(unevenness(100, 2e4, (seed) => Random.from(seed).below(100))).toBeLessThan(4);
  expect(unevenness(100, 2e4, (key) => random.fork(key).below(100))).toBeLessThan(4);
});

test('a shuffle reaches every order equally often', () => {
  const random = Random.from(2);
  const orders = ['012', '021', '102', '120', '201', '210'];
  expect(unevenness(6, 6e4, () => orders.indexOf(random.shuffle([0, 1, 2]).join('')))).toBeLessThan(4);
});

test('normal draws follow the bell curve, out into both tails', () => {
  const [draws, bins, step] = [2e6, 90, 0.1];
  const random = Random.from(3);
  const counts = new Array(bins).fill(0);
  for (let draw = 0; draw < draws; draw++) counts[Math.floor(random.normal() / step + bins / 2)]++;
  const density = (x) => Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI);
  let chiSquared = 0;
  for (let bin = 0; bin < bins; bin++) {
    const from = (bin - bins / 2) * step;
    // Simpson's rule.
    const expected = (draws * step * (density(from) + 4 * density(from + step / 2) + density(from + step))) / 6;
    chiSquared += (counts[bin] - expected) ** 2 / expected;
  }
  // With 90 degrees of freedom, chance passes this once in 1,000 seeds.
  expect(chiSquared).toBeLessThan(137.2);
});
