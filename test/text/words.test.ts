import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wordFinder } from '../../src/text/words.js';

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

test('the shortcut for common runs finds the words that the segmenter does', () => {
  const piece = fc.constantFrom(...'ab C é 4 _ \' ’ ‘ " “ ” ( ) , ! ? : ; .'.split(' '), 'ab', 'ab', ' ', ' ', '\n');
  const texts = fc.array(fc.array(piece, { maxLength: 9 }).map((pieces) => pieces.join('')));
  fc.assert(
    fc.property(texts, (given) => {
      const found = wordFinder('en', [])(given);
      for (const text of given) {
        const expected = [...segmenter.segment(text)]
          .filter(({ segment }) => /^\p{L}+(['’]\p{L}+)*$/u.test(segment))
          .map(({ segment, index }) => ({ text: segment, start: index, end: index + segment.length }));
        expect(found.get(text)).toEqual(expected);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a match protects every word that it touches, and an empty one none', () => {
  const text = 'one two three four five';
  const left = (pattern) => Array.from(wordFinder('en', [pattern])([text]).get(text), (word) => word.text);
  expect(left(/o th|v/)).toEqual(['one', 'four']);
  expect(left(/ |(?=w)/)).toEqual(['one', 'two', 'three', 'four', 'five']);
});
