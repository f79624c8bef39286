/** Readers for the parts of a model file. Each trusts nothing, and `path` is how its message names the part. */
import { count, fail, show } from '../core/errors.js';
import { isPlainObject } from '../core/options.js';

export type Saved = Readonly<Record<string, unknown>>;

export function damaged(path: string, problem: string): never {
  return fail('INVALID_MODEL', `the model is damaged: ${path} ${problem}. Restore the file, or train the model again.`);
}

export function savedObject(value: unknown, path: string): Saved {
  return isPlainObject(value) ? value : damaged(path, `must be an object, but is ${show(value)}`);
}

export function savedList(value: unknown, path: string, length?: number): readonly unknown[] {
  if (!Array.isArray(value)) damaged(path, `must be an array, but is ${show(value)}`);
  if (length !== undefined && value.length !== length) {
    damaged(path, `must have ${count(length, 'entry', 'entries')}, but has ${value.length}`);
  }
  return value;
}

export function savedNumber(value: unknown, path: string): number {
  return Number.isFinite(value) ? (value as number) : damaged(path, `must be a finite number, but is ${show(value)}`);
}

/** A whole number from 0 up to, and not including, `end`. */
export function savedIndex(value: unknown, path: string, end: number): number {
  const index = value as number;
  if (Number.isInteger(index) && index >= 0 && index < end) return index;
  return damaged(path, `must be a whole number from 0 to ${end - 1}, but is ${show(value)}`);
}

/** Give `largest` for numbers that are multiplied or summed, and must not overflow then. */
export function savedNumbers(value: unknown, path: string, length?: number, largest = Infinity): Float64Array {
  const list = savedList(value, path, length);
  const wrong = list.findIndex((item) => !Number.isFinite(item));
  if (wrong >= 0) savedNumber(list[wrong], `${path}[${wrong}]`);
  if (list.some((item) => Math.abs(item as number) > largest)) damaged(path, 'holds a number that is out of range');
  return new Float64Array(list as number[]);
}

export function savedChoice<const Value>(value: unknown, path: string, choices: readonly Value[]): Value {
  if (choices.includes(value as Value)) return value as Value;
  return damaged(path, `must be one of ${choices.map(show).join(', ')}, but is ${show(value)}`);
}
