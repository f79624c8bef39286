/** Three of the edits in Wei and Zou 2019, "EDA: Easy Data Augmentation". The fourth is `replaceWords`. */
import type { Option } from '../core/options.js';
import type { Embeddings } from './embeddings.js';
import { choosePlaces, defineTextOperation, rateOption } from './operation.js';
import { substituteFinder, substituteOptions } from './substitutes.js';
import { inCaseOf, isUnspaced } from './words.js';

const options = { rate: rateOption };

/** Makes pairs of words change places, each as it is spelled. `rate` counts the pairs. */
export const swapWords = /* @__PURE__ */ defineTextOperation(
  'swapWords',
  options,
  ({ rate }) =>
    () =>
    (words, random) => {
      const { order, amount } = choosePlaces(words.length, rate, random);
      const changes = new Map<number, string>();
      for (let at = 1; at < Math.min(2 * amount, order.length); at += 2) {
        changes.set(order[at - 1], words[order[at]].text).set(order[at], words[order[at - 1]].text);
      }
      return changes;
    },
);

/** Deletes words, each with one space beside it, but never the last that is left. */
export const deleteWords = /* @__PURE__ */ defineTextOperation(
  'deleteWords',
  options,
  ({ rate }) =>
    () =>
    (words, random) => {
      const { order, amount } = choosePlaces(words.length, rate, random);
      return new Map(Array.from(order.subarray(0, Math.min(amount, words.length - 1)), (place) => [place, '']));
    },
);

const insertOptions = {
  ...options,
  ...substituteOptions,
  embeddings: { ...substituteOptions.embeddings, required: false } as Option<Embeddings | undefined>,
};

/** After some words, inserts a neighbor of any word of the text. With no embeddings or no neighbor, it repeats that word. */
export const insertWords = /* @__PURE__ */ defineTextOperation(
  'insertWords',
  insertOptions,
  ({ embeddings, rate, ...settings }) => {
    const findSubstitutes = embeddings && substituteFinder({ embeddings, ...settings });
    return (distinct, run) => {
      const substitutesOf = findSubstitutes?.(distinct(), run);
      return (words, random) => {
        const { order, amount } = choosePlaces(words.length, rate, random);
        const changes = new Map<number, string>();
        for (const place of order.subarray(0, amount)) {
          const [{ text }, { text: source }] = [words[place], words[random.below(words.length)]];
          const choices = substitutesOf?.(source) ?? [];
          const added = choices.length > 0 ? inCaseOf(source, choices[random.below(choices.length)]) : source;
          changes.set(place, text + (isUnspaced(text) ? '' : ' ') + added);
        }
        return changes;
      };
    };
  },
);
