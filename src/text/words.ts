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
    addresses(),
    ...(phrases.length > 0 ? [new RegExp(`${any(phrases.filter(isUnspaced))}|${spaced}`, 'giu')] : []),
    ...patterns.map(({ source, flags }) => new RegExp(source, `${flags.replace(/[gy]/g, '')}g`)),
  ];
}

/** Adds the words of a run without spaces. Those joined by a hyphen count as one. */
function segment(segmenter: Intl.Segmenter, text: string, start: number, end: number, words: Word[]): void {
  for (let from = start; from < end; ) {
    const parts = [...segmenter.segment(text.slice(from, Math.min(from + WINDOW, end)))];
    if (from + WINDOW < end && parts.length > 1) parts.pop();
    for (const part of parts) {
      const first = from;
      from += part.segment.length;
      if (!part.isWordLike) continue;
      const last = words.at(-1);
      const joins = last?.end === first - 1 && text[first - 1] === '-' && !isUnspaced(part.segment);
      const begin = joins ? (words.pop() as Word).start : first;
      words.push({ text: text.slice(begin, from), start: begin, end: from });
    }
  }
}

/** Gives a function that lists a text's plain words, less those that `protect` or an address covers. */
export function wordFinder(locale: string, protect: readonly (string | RegExp)[]): (text: string) => Word[] {
  const segmenter = new Intl.Segmenter(locale, { granularity: 'word' });
  const patterns = patternsOf(protect);
  return (text) => {
    const words: Word[] = [];
    for (const { 0: run, index: start } of text.matchAll(/\S+/g)) {
      // Most runs are one word, and the segmenter is slow.
      const simple = /^([a-z]+)[.,!?]*$/i.exec(run)?.[1];
      if (simple === undefined) segment(segmenter, text, start, start + run.length, words);
      else words.push({ text: simple, start, end: start + simple.length });
    }
    let locked: Uint8Array | undefined;
    for (const pattern of patterns) {
      for (const { 0: match, index } of text.matchAll(pattern)) {
        locked ??= new Uint8Array(text.length);
        locked.fill(1, index, index + match.length);
      }
    }
    return words.filter((word) => isPlainWord(word.text) && !locked?.subarray(word.start, word.end).includes(1));
  };
}

/** The text with some of its words rewritten. One rewritten as nothing takes a space beside it along. */
export function rewrite(text: string, words: readonly Word[], changes: ReadonlyMap<number, string>): string {
  const pieces: string[] = [];
  let from = 0;
  for (const [index, { start, end }] of words.entries()) {
    const change = changes.get(index);
    if (change === undefined) continue;
    if (start > from) pieces.push(text.slice(from, start));
    from = end;
    if (change !== '') pieces.push(change);
    else if (text[end] === ' ') from++;
    else if (pieces.at(-1)?.endsWith(' ')) pieces.push((pieces.pop() as string).slice(0, -1));
  }
  return pieces.join('') + text.slice(from);
}
