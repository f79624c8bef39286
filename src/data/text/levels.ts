import { readIsoDate } from '../dates.js';
import type { Label } from '../labels.js';
import { DateEvidence, readDate } from './dates.js';

/** A word without its letter case, the width of its letters, or a period at its end. */
export const plainSpelling = (word: string) =>
  word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=[^.])\.$/, '');

/** What is left of a category once a spreadsheet or a script has saved it again: 01067, 1067 and 1067.0 are one. */
const keyOf = (level: Label) => plainSpelling(`${level}`).replace(/^0*(0|[1-9]\d*)(?:\.0+)?$/, '$1');

/** Each level by its key, but for those that share one. */
function byKey<Level extends Label, Key>(
  levels: readonly Level[],
  key: (level: Level) => Key,
): Map<Key, Level | undefined> {
  const found = new Map<Key, Level | undefined>();
  for (const level of levels) {
    const own = key(level);
    found.set(own, found.has(own) ? undefined : level);
  }
  return found;
}

const dateLevels = /* @__PURE__ */ new WeakMap<readonly Label[], Map<number, string | undefined>>();

/** The only level that is the date which ISO text names. Levels are as they were typed, and `records()` gives ISO text. */
export function levelOfDate(levels: readonly Label[], cell: unknown): Label | undefined {
  const time = typeof cell === 'string' ? readIsoDate(cell) : Number.NaN;
  if (Number.isNaN(time)) return undefined;
  let byTime = dateLevels.get(levels);
  if (byTime === undefined) {
    const evidence = new DateEvidence();
    const dates = levels.filter(
      (level): level is string => typeof level === 'string' && evidence.add(level, () => level),
    );
    const { order, doubt } = evidence.settle();
    byTime = byKey(doubt === undefined ? dates : [], (level) => readDate(level, order));
    dateLevels.set(levels, byTime);
  }
  return byTime.get(time);
}

type Finder = (cell: Label) => Label | undefined;

/** A model asks with the same levels for every batch of rows. */
const finders = /* @__PURE__ */ new WeakMap<readonly Label[], Finder>();

/** Finds the level that a file's cell is, or else the only one that is the same but for spelling or zeros. */
export function levelFinder(levels: readonly Label[]): Finder {
  let finder = finders.get(levels);
  if (finder === undefined) {
    const exact = new Set(levels);
    const alike = byKey(levels, keyOf);
    finder = (cell) => (exact.has(cell) ? cell : (alike.get(keyOf(cell)) ?? levelOfDate(levels, cell)));
    finders.set(levels, finder);
  }
  return finder;
}
