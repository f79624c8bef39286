import type { Run } from '../backend/run.js';
import { integer, real, type Settings, structured } from '../core/options.js';
import { Embeddings } from './embeddings.js';
import { isPlainWord } from './words.js';

export const embeddingsOption = /* @__PURE__ */ structured<Embeddings>({
  about: 'The word vectors.',
  required: true,
  expected: 'the result of parseEmbeddings or readEmbeddings',
  accepts: (value) => value instanceof Embeddings,
});

export const substituteOptions = {
  embeddings: embeddingsOption,
  k: integer({
    about: 'How many of its nearest words a word may become.',
    default: 5,
    min: 1,
    max: 1000,
    python: ['top_k', 'topn'],
  }),
  minSimilarity: real({ about: 'The least cosine between a word and its substitute.', default: 0.5, min: -1, max: 1 }),
};

/**
 * Gives a function that finds, for each word, those of its k nearest that can stand in for it: not punctuation, a
 * number, or the word itself in another case. It remembers them, since every search reads the whole table.
 */
export function substituteFinder({
  embeddings,
  k,
  minSimilarity,
}: Settings<typeof substituteOptions>): (words: readonly string[], run: Run) => (word: string) => readonly string[] {
  const remembered = new Map<string, string[]>();
  return (words, { backend }) => {
    const fresh = words.filter((word) => !remembered.has(word) && embeddings.has(word));
    for (const [at, neighbors] of embeddings.nearest(backend, fresh, k).entries()) {
      const fit = neighbors.filter(
        ({ word, similarity }) =>
          similarity >= minSimilarity && isPlainWord(word) && word.toLowerCase() !== fresh[at].toLowerCase(),
      );
      remembered.set(
        fresh[at],
        fit.map(({ word }) => word),
      );
    }
    return (word) => remembered.get(word) ?? [];
  };
}
