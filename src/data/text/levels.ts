import type { Label } from '../labels.js';

/** A word without its letter case, the width of its letters, or a period at its end. */
export const plainSpelling = (word: string) =>
  word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=[^.])\.$/, '');

/** What is left of a category once a spreadsheet or a script has saved it again: 01067, 1067 and 1067.0 are one. */
const keyOf = (level: Label) => plainSpelling(`${level}`).replace(/^0*(0|[1-9]\d*)(?:\.0+)?$/, '$1');

type Finder = (cell: Label) => Label | undefined;

/** A model asks with the same levels for every batch of rows. */
const finders = /* @__PURE__ */ new WeakMap<readonly Label[], Finder>();

/** Finds the level that a file's cell is, or else the only one that is the same but for spelling or zeros. */
export function levelFinder(levels: readonly Label[]): Finder {
  let finder = finders.get(levels);
  if (finder === undefined) {
    const exact = new Set(levels);
    const alike = new Map<string, Label | undefined>();
    for (const level of levels) {
      const key = keyOf(level);
      alike.set(key, alike.has(key) ? undefined : level);
    }
    finder = (cell) => (exact.has(cell) ? cell : alike.get(keyOf(cell)));
    finders.set(levels, finder);
  }
  return finder;
}
