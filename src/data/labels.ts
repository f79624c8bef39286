import { countKeys } from '../core/buckets.js';
import { count, fail, show } from '../core/errors.js';
import { isNumericArray, type NumericArray } from './matrix.js';

export type Label = number | string | boolean;

export type LabelArray = readonly Label[] | NumericArray;

/** Class labels as codes, so that no other layer cares about their type. */
export interface Labels {
  /** The distinct labels, ascending. Strings sort by UTF-16 code unit, whatever the locale. */
  readonly classes: readonly Label[];
  /** Each row's index into `classes`. */
  readonly codes: Int32Array;
  /** The number of rows in each class. */
  readonly counts: Int32Array;
}

export function isLabelArray(value: unknown): value is LabelArray {
  return Array.isArray(value) || isNumericArray(value);
}

export function compareLabels(a: Label, b: Label): number {
  return a < b ? -1 : Number(a > b);
}

function checkLabel(label: unknown, row: number, first: unknown, name: string): void {
  const where = `${name}[${row}] is ${show(label)}`;
  if (label === null || label === undefined || label === '' || Number.isNaN(label)) {
    fail('INVALID_LABELS', `${where}, a missing label. Label that row, or leave it out.`);
  }
  if (typeof label !== 'number' && typeof label !== 'string' && typeof label !== 'boolean') {
    fail('INVALID_LABELS', `${where}, but a label must be a number, a string or a boolean.`);
  }
  if (typeof label !== typeof first) {
    fail('INVALID_LABELS', `${where}, but ${name}[0] is ${show(first)}. Give every label the same type.`);
  }
  if (typeof label === 'number' && !Number.isInteger(label)) {
    fail('INVALID_LABELS', `${where}, which looks continuous. Classes need whole numbers, strings or booleans.`);
  }
}

/** Whole numbers from 0 up to this are counted in a table, which is several times faster than a `Map`. */
const SMALL_LABELS = 1 << 16;

/** A number above every label, or 0 if any is not a small whole number. */
function boundOfSmall(y: LabelArray): number {
  let bits = 0;
  for (let row = 0; row < y.length; row++) {
    const label = y[row];
    if (typeof label !== 'number' || (label & (SMALL_LABELS - 1)) !== label) return 0;
    bits |= label;
  }
  return bits + 1;
}

function encodeSmall(y: LabelArray, bound: number): Labels {
  const codes = new Int32Array(y as ArrayLike<number>);
  const table = new Int32Array(bound);
  countKeys(codes, codes.length, table);
  const classes: number[] = [];
  for (let label = 0; label < table.length; label++) if (table[label] > 0) classes.push(label);
  const counts = Int32Array.from(classes, (label) => table[label]);
  if (classes.at(-1) !== classes.length - 1) {
    for (const [code, label] of classes.entries()) table[label] = code;
    for (let row = 0; row < codes.length; row++) codes[row] = table[codes[row]];
  }
  return { classes, codes, counts };
}

/** Checks class labels and encodes them. `name` is what messages call the array. */
export function encodeLabels(y: unknown, name = 'y'): Labels {
  if (y instanceof BigInt64Array || y instanceof BigUint64Array) {
    fail('INVALID_LABELS', `${name} holds BigInts, which are not labels. Pass Array.from(${name}, Number).`);
  }
  if (!isLabelArray(y)) {
    fail('INVALID_LABELS', `${name} must be an array or a typed array of labels, but got ${show(y)}.`);
  }
  const bound = boundOfSmall(y);
  if (bound > 0) return encodeSmall(y, bound);
  const codes = new Int32Array(y.length);
  const seen: Label[] = [];
  const known = new Map<Label, number>();
  for (let row = 0; row < y.length; row++) {
    const label = y[row];
    let code = known.get(label);
    if (code === undefined) {
      checkLabel(label, row, y[0], name);
      code = seen.push(label === 0 ? 0 : label) - 1;
      known.set(label, code);
    }
    codes[row] = code;
  }

  const order = seen.map((_, code) => code).sort((a, b) => compareLabels(seen[a], seen[b]));
  const rank = new Int32Array(order.length);
  for (const [sorted, code] of order.entries()) rank[code] = sorted;
  for (let row = 0; row < codes.length; row++) codes[row] = rank[codes[row]];
  return labelsFromCodes(
    order.map((code) => seen[code]),
    codes,
  );
}

export function labelsFromCodes(classes: readonly Label[], codes: Int32Array): Labels {
  const counts = new Int32Array(classes.length);
  countKeys(codes, codes.length, counts);
  return { classes, codes, counts };
}

/** The row numbers, class after class, and ascending within each. */
export function orderByClass({ codes, counts }: Pick<Labels, 'codes' | 'counts'>): Int32Array {
  const rows = new Int32Array(codes.length);
  const next = new Int32Array(counts.length);
  for (let code = 1; code < counts.length; code++) next[code] = next[code - 1] + counts[code - 1];
  let row = 0;
  // Four at a time, for the reason in core/buckets.ts.
  for (; row < codes.length - 3; row += 4) {
    const a = codes[row];
    const b = codes[row + 1];
    const c = codes[row + 2];
    const d = codes[row + 3];
    const toA = next[a]++;
    const toB = next[b]++;
    const toC = next[c]++;
    const toD = next[d]++;
    rows[toA] = row;
    rows[toB] = row + 1;
    rows[toC] = row + 2;
    rows[toD] = row + 3;
  }
  for (; row < codes.length; row++) rows[next[codes[row]]++] = row;
  return rows;
}

/** Each class's row numbers, ascending. */
export function rowsByClass(labels: Pick<Labels, 'codes' | 'counts'>): Int32Array[] {
  const rows = orderByClass(labels);
  let end = 0;
  return Array.from(labels.counts, (size) => {
    end += size;
    return rows.subarray(end - size, end);
  });
}

/** The classes as a message lists them. */
export function showClasses(classes: readonly Label[]): string {
  const listed = classes.slice(0, 8).map(show).join(', ');
  return classes.length > 8 ? `${listed} and ${count(classes.length - 8, 'other')}` : listed;
}

/** Two classes need one output of a model, that of class 1. More need one each. */
export function countOutputs(classes: number): number {
  return classes === 2 ? 1 : classes;
}
