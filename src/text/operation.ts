import { type Run, type RunOptions, runOptions, startRun } from '../backend/run.js';
import { sequence } from '../core/allocate.js';
import { fail, show, within } from '../core/errors.js';
import { type Declarations, type Given, readOptions, real, type Settings, structured } from '../core/options.js';
import type { Random } from '../core/random.js';
import { rewrite, type Word, wordFinder } from './words.js';

/** An immutable way of changing texts. */
export interface TextOperation {
  readonly method: string;
  /** Returns a new text for each, changed by its own draws. All that it does not change stays as it was. */
  apply(texts: readonly string[], run?: RunOptions): string[];
  /** The same on checked texts, for methods that build on it. */
  change(texts: readonly string[], run: Run): string[];
}

/** What each word of one text becomes, by its number. */
export type Editor = (words: readonly Word[], random: Random) => Map<number, string>;

function isLocale(value: unknown): boolean {
  try {
    return typeof value === 'string' && Intl.getCanonicalLocales(value).length === 1;
  } catch {
    return false;
  }
}

const wordOptions = {
  protect: structured<readonly (string | RegExp)[]>({
    about: 'Words and phrases, in any letter case, or patterns, that are never changed.',
    default: [],
    expected: 'an array of strings or regular expressions',
    python: ['stopwords'],
    accepts: (value) =>
      Array.isArray(value) &&
      value.every((entry) => (typeof entry === 'string' && entry !== '') || entry instanceof RegExp),
  }),
  // The machine's own locale would make results differ from place to place.
  locale: structured<string>({
    about: 'The language whose rules find the words. The default handles Chinese, Japanese and Thai too.',
    default: 'en',
    expected: 'a language tag, such as "zh"',
    accepts: isLocale,
  }),
};

export const rateOption = /* @__PURE__ */ real({
  about: 'The share of words that are changed. Above 0, at least one is.',
  default: 0.1,
  min: 0,
  max: 1,
  python: ['aug_p', 'alpha', 'p'],
});

/** A random order of `size` places, and how many of them to take: `rate` of them on average, and at least one. */
export function choosePlaces(size: number, rate: number, random: Random): { order: Int32Array; amount: number } {
  const amount = rate === 0 ? 0 : Math.min(size, Math.max(1, Math.floor(rate * size + random.uniform())));
  return { order: random.shuffle(sequence(size)), amount };
}

export function checkStrings(texts: unknown, name: string): asserts texts is readonly string[] {
  if (!Array.isArray(texts)) fail('INVALID_DATA', `${name} must be an array of strings, but got ${show(texts)}.`);
  const at = texts.findIndex((text) => typeof text !== 'string');
  if (at >= 0) fail('INVALID_DATA', `${name}[${at}] must be a string, but got ${show(texts[at])}.`);
}

function operationOf(method: string, change: TextOperation['change']): TextOperation {
  const apply = (texts: readonly string[], run?: RunOptions) =>
    within(method, () => {
      checkStrings(texts, 'texts');
      return change(texts, startRun(run));
    });
  return Object.freeze({ method, apply, change });
}

export interface TextFactory<Options> {
  (...options: object extends Options ? [options?: Options] : [options: Options]): TextOperation;
  readonly definition: { readonly options: Declarations };
}

/**
 * Makes an operation's public function, with the options in `Needed` required. What `prepare` returns can list the distinct
 * words of all the texts first, so that one search can serve them all.
 */
export function defineTextOperation<Declared extends Declarations, Needed extends keyof Declared = never>(
  method: string,
  own: Declared,
  prepare: (settings: Settings<Declared>) => (distinct: () => string[], run: Run) => Editor,
): TextFactory<Given<Declared & typeof wordOptions> & Pick<Settings<Declared>, Needed>> {
  const options = { ...own, ...wordOptions };
  const create = (given?: unknown) => {
    const settings = readOptions(options, given, runOptions) as Settings<Declared> & Settings<typeof wordOptions>;
    const findWords = wordFinder(settings.locale, settings.protect);
    const start = prepare(settings);
    return operationOf(method, (texts, run) => {
      const wordsOf = findWords(texts);
      const distinct = () => {
        const all = new Set<string>();
        for (const words of wordsOf.values()) for (const word of words) all.add(word.text);
        return [...all];
      };
      const edit = start(distinct, run);
      const random = run.random.fork(method);
      return texts.map((text, index) => {
        const words = wordsOf.get(text) as Word[];
        return rewrite(text, words, edit(words, random.fork(index)));
      });
    });
  };
  return Object.assign((...[given]: unknown[]) => within(method, () => create(given)), { definition: { options } });
}

export function isTextOperation(value: unknown): value is TextOperation {
  return typeof Object(value).change === 'function';
}

/**
 * One operation that applies several in order.
 *
 * @example
 * compose(replaceWords({ embeddings }), deleteWords({ rate: 0.05 })).apply(texts, { seed: 7 });
 */
export function compose(...operations: readonly TextOperation[]): TextOperation {
  const at = operations.findIndex((operation) => !isTextOperation(operation));
  if (at >= 0) {
    within('compose', () =>
      fail(
        'INVALID_OPTION',
        `argument ${at + 1} must be a text operation, such as swapWords(), but got ${show(operations[at])}.`,
      ),
    );
  }
  return operationOf('compose', (texts, run) =>
    operations.reduce(
      (changed, { change }, step) => change(changed, { ...run, random: run.random.fork(step) }),
      [...texts],
    ),
  );
}
