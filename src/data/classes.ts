import { count, fail, show } from '../core/errors.js';
import { structured } from '../core/options.js';
import {
  compareLabels,
  encodeLabels,
  isLabelArray,
  type Label,
  type LabelArray,
  type Labels,
  labelsFromCodes,
  showClasses,
} from './labels.js';
import { checkPerRow, pick, positionsWhere } from './per-row.js';

function isLabel(value: unknown): value is Label {
  return typeof value === 'string' || typeof value === 'boolean' || Number.isInteger(value);
}

export function isClassList(value: unknown): value is readonly Label[] {
  if (!Array.isArray(value) || value.length === 0 || new Set(value).size < value.length) return false;
  return Array.from(value).every((label) => isLabel(label) && typeof label === typeof value[0]);
}

export function labelOption(about: string, python: readonly string[]) {
  return structured<Label | undefined>({ about, python, expected: 'a label', accepts: isLabel });
}

export const positiveOption = /* @__PURE__ */ labelOption(
  'The class to detect. Needed unless the labels are 0 and 1, or booleans.',
  ['pos_label'],
);

export const ignoreOption = /* @__PURE__ */ labelOption(
  'Rows with this true label take no part, such as the unlabeled pixels of a mask.',
  ['ignore_index'],
);

export const classesOption = /* @__PURE__ */ structured<readonly Label[] | undefined>({
  about: 'Every class, in the order of the columns. By default, the labels that occur, ascending.',
  expected: 'an array of distinct labels of one type',
  accepts: isClassList,
  python: ['labels'],
});

/** Checks and encodes labels, of which there must be at least one. */
export function readLabels(y: unknown, name = 'y'): Labels {
  const labels = encodeLabels(y, name);
  if (labels.codes.length === 0) fail('INVALID_LABELS', `${name} is empty.`);
  return labels;
}

/** Labels that are 0 and 1, or booleans, imply both classes even where only one occurs. */
export function impliedPair(seen: readonly Label[]): Label[] | undefined {
  return [
    [0, 1],
    [false, true],
  ].find((pair: Label[]) => seen.every((label) => pair.includes(label)));
}

/** The positive class's index in `classes`, or -1 if it is implied by them but absent. */
export function positiveCode(classes: readonly Label[], positive: Label | undefined, remedy = ''): number {
  const pair = impliedPair(classes);
  const chosen = positive ?? pair?.[1];
  if (chosen === undefined) {
    const advice = `Name the one to detect with the option "positive"${remedy}.`;
    fail('INVALID_OPTION', `the classes are ${showClasses(classes)}. ${advice}`);
  }
  if (!(pair ?? classes).includes(chosen)) {
    const advice = 'Check its spelling and type or, if these rows merely lack it, list it in "classes".';
    fail(
      'INVALID_LABELS',
      `the positive class is ${show(chosen)}, but the classes are ${showClasses(classes)}. ${advice}`,
    );
  }
  return classes.indexOf(chosen);
}

/** The ignored label's index in `classes`, or -1. It need not occur, but must be of their type. */
export function ignoredCode(classes: readonly Label[], ignore: Label | undefined): number {
  if (ignore === undefined) return -1;
  if (typeof ignore === typeof classes[0]) return classes.indexOf(ignore);
  return fail(
    'INVALID_OPTION',
    `"ignore" is ${show(ignore)}, but labels such as ${show(classes[0])} have another type.`,
  );
}

/** The labels of the rows that take part and, if any does not, which rows those are. */
export function withoutLabel(labels: Labels, ignore: Label | undefined): { labels: Labels; kept?: Int32Array } {
  const ignored = ignoredCode(labels.classes, ignore);
  if (ignored < 0) return { labels };
  const kept = positionsWhere(labels.codes.length, (row) => labels.codes[row] !== ignored);
  const codes = pick(labels.codes, kept);
  for (let row = 0; row < codes.length; row++) codes[row] -= Number(codes[row] > ignored);
  return { labels: labelsFromCodes(labels.classes.toSpliced(ignored, 1), codes), kept };
}

/** The same rows, coded by position in `classes`. Rewrites `labels.codes` in place. */
export function recode(labels: Labels, classes: readonly Label[], name = 'y'): Labels {
  const positions = new Map(classes.map((label, code) => [label, code]));
  const moved = Int32Array.from(labels.classes, (label) => {
    const code = positions.get(label);
    return code ?? fail('INVALID_LABELS', `${name} holds ${show(label)}, but the classes are ${showClasses(classes)}.`);
  });
  if (moved.length === classes.length && moved.every((code, old) => code === old)) return labels;
  const { codes } = labels;
  for (let row = 0; row < codes.length; row++) codes[row] = moved[codes[row]];
  return labelsFromCodes(classes, codes);
}

export function numberedClasses(size: number): number[] {
  return Array.from({ length: size }, (_, code) => code);
}

/** The class that each of the `columns` columns of `owner` stands for: as `given`, or else as the labels imply. */
export function classesOfColumns(
  seen: readonly Label[],
  columns: number,
  given: readonly Label[] | undefined,
  owner: string,
): readonly Label[] {
  const numbered = seen[0] === 0 && (seen.at(-1) as number) < columns ? numberedClasses(columns) : seen;
  const classes = given ?? (columns === 2 ? impliedPair(seen) : undefined) ?? numbered;
  if (classes.length !== columns) {
    const sizes = `${owner} has ${count(columns, 'column')}, but the classes are ${showClasses(classes)}`;
    fail('INVALID_DATA', `${sizes}. Give a column for each class, and list in "classes" any that the labels lack.`);
  }
  return classes;
}

/** True and predicted labels, coded over the same classes: as `given`, or else all that occur in either. */
export function readLabelPair(y: LabelArray, predicted: LabelArray, given?: readonly Label[]): [Labels, Labels] {
  const truth = readLabels(y);
  if (isLabelArray(predicted)) checkPerRow(predicted, 'predicted', y.length, 'y');
  const guess = encodeLabels(predicted, 'predicted');
  if (typeof y[0] !== typeof predicted[0]) {
    fail(
      'INVALID_LABELS',
      `y[0] is ${show(y[0])}, but predicted[0] is ${show(predicted[0])}. Give both the same type.`,
    );
  }
  const classes = given ?? [...new Set([...truth.classes, ...guess.classes])].sort(compareLabels);
  return [recode(truth, classes), recode(guess, classes, 'predicted')];
}
