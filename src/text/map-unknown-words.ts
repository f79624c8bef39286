import { fail } from '../core/errors.js';
import { structured } from '../core/options.js';
import { checkStrings, defineTextOperation } from './operation.js';
import { embeddingsOption, substituteOptions } from './substitutes.js';
import { inCaseOf, isPlainWord } from './words.js';

const options = {
  embeddings: embeddingsOption,
  vocabulary: structured<readonly string[] | ReadonlySet<string>>({
    about: 'The words that the model knows.',
    required: true,
    expected: 'an array or a Set of words',
    accepts: (value) => Array.isArray(value) || value instanceof Set,
  }),
  minSimilarity: substituteOptions.minSimilarity,
};

/**
 * Replaces each word outside a model's vocabulary with the nearest word inside it. Letter case is ignored, and kept. A
 * word that has no vector, or no known word near enough, stays. Nothing is random.
 *
 * @example
 * mapUnknownWords({ embeddings, vocabulary: ['prize', 'call'] }).apply(['Your Award!']); // ['Your Prize!']
 */
export const mapUnknownWords = /* @__PURE__ */ defineTextOperation<typeof options, 'embeddings' | 'vocabulary'>(
  'mapUnknownWords',
  options,
  ({ embeddings, vocabulary, minSimilarity }) => {
    const listed = [...vocabulary];
    checkStrings(listed, 'vocabulary');
    const known = new Set(listed.map((word) => word.toLowerCase()));
    const targets = embeddings.only(listed.filter(isPlainWord));
    if (targets.words.length === 0) fail('INVALID_OPTION', 'no word of the vocabulary has a vector in the embeddings.');
    return (distinct, { backend }) => {
      const unknown = distinct().filter((word) => !known.has(word.toLowerCase()));
      const mapped = new Map<string, string>();
      for (const [at, [nearest]] of embeddings.nearest(backend, unknown, 1, targets).entries()) {
        if (nearest?.similarity >= minSimilarity) mapped.set(unknown[at], inCaseOf(unknown[at], nearest.word));
      }
      return (words) => {
        const changes = new Map<number, string>();
        for (let index = 0; index < words.length; index++) {
          const change = mapped.get(words[index].text);
          if (change !== undefined) changes.set(index, change);
        }
        return changes;
      };
    };
  },
);
