import { count, fail, within } from '../core/errors.js';
import { type Given, readOptions, type Settings, structured } from '../core/options.js';
import { ignoredCode, ignoreOption, readLabels } from '../data/classes.js';
import type { Label, LabelArray, Labels } from '../data/labels.js';
import { alignPerClass, isPerClass, type PerClass } from './per-class.js';
import { SCHEMES, type Scheme, schemeOptions, schemeWeights } from './schemes.js';

const options = { ...schemeOptions, ignore: ignoreOption };

export type ClassWeightOptions = Given<typeof options>;

/** The name of a scheme, or the weights themselves. A class that is not named weighs 1. */
export type ClassWeights = Scheme | PerClass;

export const classWeightsOption = /* @__PURE__ */ structured<ClassWeights | undefined>({
  about: 'How much each class counts.',
  expected: `one of ${SCHEMES.map((scheme) => `"${scheme}"`).join(', ')}, or a weight for each class`,
  accepts: (value) => SCHEMES.includes(value as Scheme) || isPerClass(value),
  python: ['class_weight'],
});

/** Each class's pixels for each mask that it appears in (Eigen and Fergus 2015). */
function sizesPerMask({ codes, counts }: Labels, maskSize: number): number[] {
  if (codes.length % maskSize !== 0) {
    fail('INVALID_OPTION', `y has ${count(codes.length, 'label')}, which is no whole number of masks of ${maskSize}.`);
  }
  const masks = new Int32Array(counts.length);
  const lastSeen = new Int32Array(counts.length).fill(-1);
  for (let start = 0; start < codes.length; start += maskSize) {
    for (let pixel = start; pixel < start + maskSize; pixel++) {
      if (lastSeen[codes[pixel]] === start) continue;
      lastSeen[codes[pixel]] = start;
      masks[codes[pixel]]++;
    }
  }
  return Array.from(counts, (size, code) => size / masks[code]);
}

/** A weight for each class code. The ignored class, and any without rows, takes no part and gets 0. */
export function weighClasses(labels: Labels, given: ClassWeightOptions = {}): Float64Array {
  const settings: Settings<typeof options> = readOptions(options, given);
  const owners = { boost: 'boost', beta: 'effective', maskSize: 'medianFrequency' } as const;
  for (const [name, scheme] of Object.entries(owners)) {
    if (given[name as keyof typeof owners] !== undefined && settings.scheme !== scheme) {
      fail('INVALID_OPTION', `option "${name}" needs scheme "${scheme}", but the scheme is "${settings.scheme}".`);
    }
  }
  const sizes = settings.maskSize === undefined ? labels.counts : sizesPerMask(labels, settings.maskSize);
  const ignored = ignoredCode(labels.classes, settings.ignore);
  const codes = [...labels.classes.keys()].filter((code) => sizes[code] > 0 && code !== ignored);
  const present = schemeWeights(
    codes.map((code) => sizes[code]),
    settings,
  );
  const weights = new Float64Array(sizes.length);
  for (const [i, code] of codes.entries()) weights[code] = present[i];
  return weights;
}

/** The value of a `classWeights` option, as a weight for each class code. */
export function resolveClassWeights(given: ClassWeights, labels: Labels): Float64Array {
  if (typeof given === 'string') return weighClasses(labels, { scheme: given });
  return Float64Array.from(alignPerClass(given, labels.classes, 'classWeights', 1));
}

/** Each row's class's weight. */
export function spreadWeights(byClass: ArrayLike<number>, codes: Int32Array): Float64Array {
  const weights = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) weights[row] = byClass[codes[row]];
  return weights;
}

function byLabel<Y extends LabelArray>({ classes }: Labels, values: ArrayLike<number>): Map<Y[number], number> {
  return new Map(classes.map((label: Label, code) => [label, values[code]]));
}

/** The number of rows in each class, by ascending label. */
export function classCounts<Y extends LabelArray>(y: Y): Map<Y[number], number> {
  return within('classCounts', () => {
    const labels = readLabels(y);
    return byLabel(labels, labels.counts);
  });
}

/**
 * A training weight for each class, by ascending label.
 *
 * @example
 * classWeights(['ok', 'ok', 'ok', 'fraud']); // Map { 'fraud' => 2, 'ok' => 0.667 }
 */
export function classWeights<Y extends LabelArray>(y: Y, given?: ClassWeightOptions): Map<Y[number], number> {
  return within('classWeights', () => {
    const labels = readLabels(y);
    return byLabel(labels, weighClasses(labels, given));
  });
}

/**
 * A training weight for each row: its class's, by a scheme or from `classWeights`.
 *
 * @example
 * sampleWeights(y, { scheme: 'effective' });
 * sampleWeights(y, { classWeights: { fraud: 1.5 } });
 */
export function sampleWeights(
  y: LabelArray,
  given: ClassWeightOptions | { classWeights: ClassWeights } = {},
): Float64Array {
  return within('sampleWeights', () => {
    const labels = readLabels(y);
    const { classWeights: own } = readOptions({ ...options, classWeights: classWeightsOption }, given);
    const rest = Object.entries(given).filter(([name, value]) => name !== 'classWeights' && value !== undefined);
    if (own === undefined) return spreadWeights(weighClasses(labels, Object.fromEntries(rest)), labels.codes);
    if (rest.length > 0) fail('INVALID_OPTION', 'option "classWeights" goes with no other option.');
    return spreadWeights(resolveClassWeights(own, labels), labels.codes);
  });
}
