import { choosePlaces, defineTextOperation, rateOption } from './operation.js';
import { substituteFinder, substituteOptions } from './substitutes.js';
import { inCaseOf } from './words.js';

const options = { ...substituteOptions, rate: rateOption };

/**
 * Replaces some words with one of their k nearest in an embedding, in the same letter case. Wang and Yang 2015,
 * "That's So Annoying!!!". Opposites are often neighbors, so protect the words that a label hangs on.
 *
 * @example
 * replaceWords({ embeddings, rate: 0.2, protect: ['not', 'never'] }).apply(texts, { seed: 7 });
 */
export const replaceWords = /* @__PURE__ */ defineTextOperation<typeof options, 'embeddings'>(
  'replaceWords',
  options,
  (settings) => {
    const findSubstitutes = substituteFinder(settings);
    return (distinct, run) => {
      const substitutesOf = findSubstitutes(distinct(), run);
      return (words, random) => {
        const { order, amount } = choosePlaces(words.length, settings.rate, random);
        const changes = new Map<number, string>();
        for (let at = 0; at < order.length && changes.size < amount; at++) {
          const { text } = words[order[at]];
          const choices = substitutesOf(text);
          if (choices.length > 0) changes.set(order[at], inCaseOf(text, choices[random.below(choices.length)]));
        }
        return changes;
      };
    };
  },
);
