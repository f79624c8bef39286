import { expect, test } from 'vitest';
import { choice, flag, integer, readOptions, real } from '../../src/core/options.js';

const declared = {
  k: integer({ about: '', default: 5, min: 1, python: ['k_neighbors'] }),
  learningRate: real({ about: '', above: 0, max: 1 }),
  vote: choice(['all', 'majority'], { about: '', default: 'all' }),
  shuffle: flag({ about: '', default: true }),
};
const elsewhere = { seed: integer({ about: '', python: ['random_state'] }) };

test('defaults fill what is absent or undefined, and nothing else', () => {
  expect(readOptions(declared, { k: undefined, shuffle: false })).toEqual({ k: 5, vote: 'all', shuffle: false });
});

test.each([
  [{ k_neighbors: 3 }, 'unknown option "k_neighbors". Did you mean "k"?'],
  [{ learning_rate: 3 }, 'Did you mean "learningRate"?'],
  [{ shufle: true }, 'Did you mean "shuffle"?'],
  [{ random_state: 1 }, 'Pass "seed" with the run options'],
  [{ q: 1 }, 'The options are k, learningRate, vote, shuffle.'],
  [{ toString: 1 }, 'unknown option "toString"'],
  [{ k: 2.5 }, 'option "k" must be a whole number, at least 1, but got 2.5.'],
  [{ k: '3' }, 'but got "3".'],
  [{ k: null }, 'but got null.'],
  [{ learningRate: 0 }, 'must be a number, above 0 and at most 1, but got 0.'],
  [{ learningRate: Number.NaN }, 'but got NaN.'],
  [{ vote: 'All' }, 'must be one of "all", "majority"'],
  [5, 'the options must be an object, but got 5.'],
])('%o is refused', (given, message) => {
  expect(() => readOptions(declared, given, elsewhere)).toThrow(message);
});

test('a required option must be given', () => {
  expect(() => readOptions({ size: integer({ about: '', required: true }) }, {})).toThrow('option "size" must be');
});
