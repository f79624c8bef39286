import { count, fail, show } from '../core/errors.js';
import { isPlainObject } from '../core/options.js';
import { isClassList, numberedClasses } from '../data/classes.js';
import { compareLabels, isLabelArray, type Label, showClasses } from '../data/labels.js';
import type { PerRow } from '../data/per-row.js';
import { NOT_NEGATIVE } from '../data/scores.js';

/** A number for each class: by label, or in an array in the order of the classes. */
export type PerClass = ReadonlyMap<Label, number> | Readonly<Record<string, number>> | PerRow<number>;

export function isPerClass(value: unknown): value is PerClass {
  return value instanceof Map || isPlainObject(value) || isLabelArray(value);
}

/** An object's keys are strings, so `{ 0: 9, 1: 1 }` and `{ true: 1, false: 9 }` get their labels' type back. */
function entriesOf(given: PerClass): [Label, number][] {
  if (given instanceof Map) return [...given];
  if (isLabelArray(given)) return numberedClasses(given.length).map((code) => [code, given[code] as number]);
  const entries = Object.entries(given);
  const spelled = [/^(0|-?[1-9]\d{0,14})$/, /^(true|false)$/].some((form) => entries.every(([key]) => form.test(key)));
  return spelled ? entries.map(([key, value]) => [JSON.parse(key), value]) : entries;
}

/** Checks the numbers, and sorts them by label. An array's classes are 0, 1, 2, … */
export function readPerClass(given: unknown, name: string): { classes: Label[]; values: number[] } {
  if (!isPerClass(given)) {
    fail('INVALID_DATA', `${name} must be an array, an object or a Map of numbers, but got ${show(given)}.`);
  }
  const entries = entriesOf(given);
  if (!isClassList(entries.map(([label]) => label))) {
    fail('INVALID_LABELS', `${name} must name at least one class, with labels of one type.`);
  }
  for (const [label, value] of entries) {
    if (!(Number.isFinite(value) && value >= 0)) {
      fail('INVALID_DATA', `${name} gives class ${show(label)} ${show(value)}, but ${NOT_NEGATIVE.rule}.`);
    }
  }
  entries.sort(([a], [b]) => compareLabels(a, b));
  return { classes: entries.map(([label]) => label), values: entries.map(([, value]) => value) };
}

/** The numbers in the order of `classes`. A class that is not named gets `fallback`, or is refused without one. */
export function alignPerClass(given: PerClass, classes: readonly Label[], name: string, fallback?: number): number[] {
  const named = readPerClass(given, name);
  if (isLabelArray(given)) {
    if (given.length === classes.length) return named.values;
    const size = count(given.length, 'entry', 'entries');
    fail('INVALID_OPTION', `${name} has ${size}, but the classes are ${showClasses(classes)}. Give one for each.`);
  }
  const byName = new Map(named.classes.map((label, code) => [String(label), named.values[code]]));
  const values = classes.map((label) => {
    const value = byName.get(String(label)) ?? fallback;
    byName.delete(String(label));
    return value ?? fail('INVALID_OPTION', `${name} lacks the class ${show(label)}.`);
  });
  for (const unknown of byName.keys()) {
    fail('INVALID_OPTION', `${name} names ${show(unknown)}, but the classes are ${showClasses(classes)}.`);
  }
  return values;
}

/** Class sizes or shares, none of which may be 0. */
export function checkSizes(classes: readonly Label[], sizes: readonly number[], name: string): void {
  const empty = sizes.indexOf(0);
  if (empty >= 0) fail('INVALID_DATA', `${name} gives class ${show(classes[empty])} 0, but it must be above 0.`);
}
