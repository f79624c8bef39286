/** Finds the words that an operation may touch. */

export interface Word {
  readonly text: string;
  /** Where it starts and ends in its text. */
  readonly start: number;
  readonly end: number;
}

/** Scripts that put no spaces between words. */
const UNSPACED = '[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}]';

const SPACED_LETTER = `(?:(?!${UNSPACED})[\\p{L}\\p{M}\\p{N}])`;

const UNSPACED_LETTER = /* @__PURE__ */ new RegExp(UNSPACED, 'u');

/** The letters of any script with spaces, and these signs. Text without spaces may run right up to an address. */
const letterOr = (signs: string) => `(?:(?!${UNSPACED})[\\p{L}\\p{M}\\p{N}_${signs}])`;

/** Links, mail addresses, handles, tags and character references. Each branch starts at a boundary, so time is linear. */
function addresses(): RegExp {
  const branches = [
    `(?:\\b(?:https?://|www\\.)|(?<![\\w.-])[\\w.-]+\\.[a-z]{2,}/)${letterOr('!-~')}+`,
    `(?<!${letterOr('.+-')})${letterOr('.+-')}+@${letterOr('.-')}+`,
    `(?<!\\w)[@#](?:${letterOr('')}+|[\\p{L}\\p{M}]+)`,
    '&\\w+;|</?\\w[^<>]*>',
  ];
  return new RegExp(branches.join('|'), 'giu');
}

/** Every address holds one of these, and most texts none. */
const ADDRESS_SIGN = /[/@#&<]|www\./i;

/** V8 copies the whole input for each segment, so a long run is segmented this much at a time. */
const WINDOW = 400;

export function isUnspaced(word: string): boolean {
  return UNSPACED_LETTER.test(word);
}

/**
 * Letters, with apostrophes or hyphens inside. Anything with a digit, a dot or an underscore is left alone.
 * So is "n't", which published vectors list as a word.
 */
export function isPlainWord(text: string): boolean {
  return /^(?!n't$)\p{L}[\p{L}\p{M}\u200c\u200d]*(?:['’-]\p{L}[\p{L}\p{M}]*)*$/u.test(text);
}

/** `word` in the letter case of `model`. A lone capital counts as the start of a word, not as shouting. */
export function inCaseOf(model: string, word: string): string {
  const lower = word.toLowerCase();
  if (model.toLowerCase() === model.toUpperCase()) return word;
  if (model.length > 1 && model === model.toUpperCase()) return word.toUpperCase();
  return /^\p{Ll}/u.test(model) ? lower : lower.replace(/^./u, (first) => first.toUpperCase());
}

/** Matches the phrase with either apostrophe, and with any spacing between its words. */
function patternOfPhrase(phrase: string): string {
  return phrase
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/['’]/g, "['’]")
    .replace(/(?<=\S)\s+(?=\S)/g, '\\s+');
}

function patternsOf(protect: readonly (string | RegExp)[]): RegExp[] {
  const patterns = protect.filter((entry) => typeof entry !== 'string');
  const phrases = protect.filter((entry) => typeof entry === 'string').sort((a, b) => b.length - a.length);
  const any = (list: string[]) => list.map(patternOfPhrase).join('|') || '(?!)';
  const spaced = `(?<!${SPACED_LETTER})(?:${any(phrases.filter((phrase) => !isUnspaced(phrase)))})(?!${SPACED_LETTER})`;
  return [
    ...(phrases.length > 0 ? [new RegExp(`${any(phrases.filter(isUnspaced))}|${spaced}`, 'giu')] : []),
    ...patterns.map(({ source, flags }) => new RegExp(source, `${flags.replace(/[gy]/g, '')}g`)),
  ];
}

/** The plain words of a run without spaces. Those joined by a hyphen count as one. */
function segment(segmenter: Intl.Segmenter, run: string): Word[] {
  // Most runs are one word, and the segmenter is slow.
  const simple = /^(["'“‘(]*)([a-z]+(?:['’-][a-z]+)*)[.,!?:;"'”’)]*$/i.exec(run);
  if (simple !== null) {
    const [, { length: start }, text] = simple;
    return isPlainWord(text) ? [{ text, start, end: start + text.length }] : [];
  }
  if (!/\p{L}/u.test(run)) return [];
  const words: Word[] = [];
  for (let from = 0; from < run.length; ) {
    const parts = [...segmenter.segment(run.slice(from, from + WINDOW))];
    if (from + WINDOW < run.length && parts.length > 1) parts.pop();
    for (const part of parts) {
      const first = from;
      from += part.segment.length;
      if (!part.isWordLike) continue;
      const last = words.at(-1);
      const joins = last?.end === first - 1 && run[first - 1] === '-' && !isUnspaced(part.segment);
      const begin = joins ? (words.pop() as Word).start : first;
      words.push({ text: run.slice(begin, from), start: begin, end: from });
    }
  }
  return words.filter((word) => isPlainWord(word.text));
}

/** The words that no match of the pattern touches. Both come in order, so one walk serves. */
function unmatched(text: string, words: Word[], pattern: RegExp): Word[] {
  // `matchAll` first copies the pattern, which takes longer than searching a short text.
  if (text.search(pattern) < 0) return words;
  const kept: Word[] = [];
  let next = 0;
  for (const { 0: match, index } of text.matchAll(pattern)) {
    for (; match !== '' && next < words.length && words[next].start < index + match.length; next++) {
      if (words[next].end <= index) kept.push(words[next]);
    }
  }
  return kept.concat(words.slice(next));
}

/** A `Map` holds 2²⁴ entries at most, and the runs that repeat show up early. */
const MOST_REMEMBERED = 2 ** 18;

/** Gives a function that lists the plain words of each distinct text, less those that `protect` or an address covers. */
export function wordFinder(
  locale: string,
  protect: readonly (string | RegExp)[],
): (texts: readonly string[]) => Map<string, readonly Word[]> {
  const segmenter = new Intl.Segmenter(locale, { granularity: 'word' });
  const [address, patterns] = [addresses(), patternsOf(protect)];
  return (texts) => {
    const wordsOfRun = new Map<string, Word[]>();
    const wordsOf = new Map<string, Word[]>();
    for (const text of texts) {
      // Balancing repeats each rare text many times.
      if (wordsOf.has(text)) continue;
      let words: Word[] = [];
      let from = 0;
      for (const run of text.match(/\S+/g) ?? []) {
        // Only spaces lie between, so this is the run itself.
        const start = text.indexOf(run[0], from);
        from = start + run.length;
        let inRun = wordsOfRun.get(run);
        if (inRun === undefined) {
          inRun = segment(segmenter, run);
          if (wordsOfRun.size < MOST_REMEMBERED) wordsOfRun.set(run, inRun);
        }
        for (const word of inRun) words.push({ text: word.text, start: start + word.start, end: start + word.end });
      }
      if (ADDRESS_SIGN.test(text)) words = unmatched(text, words, address);
      for (const pattern of patterns) words = unmatched(text, words, pattern);
      wordsOf.set(text, words);
    }
    return wordsOf;
  };
}

/** The text with some of its words rewritten. One rewritten as nothing takes a space beside it along. */
export function rewrite(text: string, words: readonly Word[], changes: ReadonlyMap<number, string>): string {
  const pieces: string[] = [];
  let from = 0;
  for (let index = 0; index < words.length; index++) {
    const change = changes.get(index);
    if (change === undefined) continue;
    const { start, end } = words[index];
    if (start > from) pieces.push(text.slice(from, start));
    from = end;
    if (change !== '') pieces.push(change);
    else if (text[end] === ' ') from++;
    else if (pieces.at(-1)?.endsWith(' ')) pieces.push((pieces.pop() as string).slice(0, -1));
  }
  return pieces.join('') + text.slice(from);
}
