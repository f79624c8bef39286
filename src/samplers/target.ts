import { count, fail, show } from '../core/errors.js';
import { isPlainObject, readOptions, real, structured } from '../core/options.js';
import { type Label, type Labels, showClasses } from '../data/labels.js';

/** Final sizes by label. A class that is not named keeps its size. */
export type Counts = ReadonlyMap<Label, number> | Readonly<Record<string, number>>;

/** The class sizes to reach: a ratio of smaller to larger classes, or the final sizes themselves. */
export type Target = { readonly ratio?: number } | { readonly counts: Counts };

/** Whether a sampler adds rows or removes them. */
export type Direction = 'over' | 'under';

type Sizes = Pick<Labels, 'classes' | 'counts'>;

function entriesOf(counts: Counts): [Label, number][] {
  return counts instanceof Map ? [...counts] : Object.entries(counts);
}

export const targetFields = {
  ratio: real({ about: 'The size of each smaller class against the larger.', above: 0, max: 1 }),
  counts: structured<Counts | undefined>({
    about: 'The final size of each class named.',
    expected: 'an object or a Map from labels to whole numbers of rows, each at least 1',
    accepts: (value) =>
      (value instanceof Map || isPlainObject(value)) &&
      entriesOf(value as Counts).every(([, size]) => Number.isSafeInteger(size) && size >= 1),
  }),
};

export const targetOption = structured<Target>({
  about: 'The class sizes to reach.',
  default: { ratio: 1 },
  expected: 'either { ratio } or { counts }, such as { ratio: 0.5 }',
  python: ['sampling_strategy', 'ratio', 'counts'],
  accepts(value) {
    if (!isPlainObject(value)) return false;
    const { ratio, counts } = readOptions(targetFields, value);
    return ratio === undefined || counts === undefined;
  },
});

/** Rounds halves up, as on paper: 0.145 × 100 is 14.499999999999998 in floating point, and means 14.5. */
function roundSize(size: number): number {
  return Math.round(Number(size.toPrecision(15)));
}

/** Looks up the class that an option names. */
export function classFinder({ classes }: Sizes, option: string): (label: Label) => number {
  // An object's keys are strings whatever the labels' type, and labels of one type have distinct spellings.
  const codes = new Map(classes.map((label, code) => [String(label), code]));
  return (label) =>
    codes.get(String(label)) ??
    fail('INVALID_OPTION', `${option} names ${show(label)}, but the classes are ${showClasses(classes)}.`);
}

/** The size of the smallest class that has any rows. */
export function smallestSize(counts: Int32Array): number {
  return counts.reduce((least, size) => Math.min(least, size || least), Infinity);
}

/** In a fold, a count shrinks with the rows, and never past what the class has. */
function namedSizes(counts: Counts, labels: Sizes, direction: Direction, share?: number): number[] {
  const sizes = Array.from(labels.counts);
  const codeOf = classFinder(labels, 'target.counts');
  for (const [label, size] of entriesOf(counts)) {
    const code = codeOf(label);
    if (sizes[code] === 0) continue;
    if (share !== undefined) {
      sizes[code] = Math[direction === 'over' ? 'max' : 'min'](sizes[code], Math.max(1, Math.round(size * share)));
      continue;
    }
    if (direction === 'over' ? size < sizes[code] : size > sizes[code]) {
      const limit =
        direction === 'over' ? 'only adds rows. Use an under-sampler' : 'only removes rows. Use an over-sampler';
      const asked = `target.counts asks for ${count(size, 'row')} of class ${show(labels.classes[code])}`;
      fail('INVALID_OPTION', `${asked}, which has ${sizes[code]}, but this sampler ${limit}.`);
    }
    sizes[code] = size;
  }
  return sizes;
}

/** The final size of each class. One with no rows, as a fold may have, stays empty and sets no ratio. */
export function targetSizes(target: Target, labels: Sizes, direction: Direction, share?: number): number[] {
  const { ratio = 1, counts } = target as { ratio?: number; counts?: Counts };
  if (counts !== undefined) return namedSizes(counts, labels, direction, share);
  const sizes = Array.from(labels.counts);
  if (direction === 'over') {
    const least = roundSize(ratio * sizes.reduce((a, b) => Math.max(a, b)));
    return sizes.map((size) => size && Math.max(size, least));
  }
  const most = roundSize(smallestSize(labels.counts) / ratio);
  return sizes.map((size) => Math.min(size, most));
}
