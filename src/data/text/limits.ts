import { count, fail } from '../../core/errors.js';

/** In characters. A quote that never closes is found by this too, before it swallows the rest of a large file. */
export const LONGEST_ROW = 2 ** 24;

export const MOST_COLUMNS = 100_000;

export function checkRowLength(length: number, line: number): void {
  if (length <= LONGEST_ROW) return;
  const found = `the row on line ${line} is past the limit of ${count(LONGEST_ROW, 'character')}`;
  fail('TOO_LARGE', `${found}. Shorten it, or look for a quote that is not closed.`);
}

export function checkWidth(columns: number): void {
  if (columns > MOST_COLUMNS) fail('TOO_LARGE', `it is past the limit of ${count(MOST_COLUMNS, 'column')}. Drop some.`);
}
