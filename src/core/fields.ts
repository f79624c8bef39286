import { fail, show } from './errors.js';
import { nearMissOf } from './options.js';

/** Refuses a field of the caller's `name` that is not `known`. Those in `passed` are allowed, and never suggested. */
export function checkFieldNames(
  data: object,
  name: string,
  known: readonly string[],
  passed: readonly string[] = [],
): void {
  for (const field of Object.keys(data)) {
    if (known.includes(field) || passed.includes(field)) continue;
    const likely = nearMissOf(field, known);
    const hint = likely === undefined ? `The fields are ${known.join(', ')}.` : `Did you mean "${likely}"?`;
    fail('INVALID_DATA', `${name} has an unknown field, ${show(field)}. ${hint}`);
  }
}
