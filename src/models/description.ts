import { isPlainObject } from '../core/options.js';
import { checkMatrix } from '../data/flat.js';
import { isNumericArray } from '../data/matrix.js';
import { rowsOf } from '../data/scores.js';

/** A sampler or a learner as plain JSON. Those among its options appear as descriptions too. */
export interface Description {
  readonly method: string;
  readonly options: Readonly<Record<string, unknown>>;
}

/** Whether `value` is a sampler, a learner or a step, or the description of one. */
export function isDescribed(value: unknown): value is Description {
  return isPlainObject(value) && typeof value.method === 'string' && isPlainObject(value.options);
}

/** Copies options deeply, with `replace` applied to each method among them. A `Map` or a `Matrix` becomes JSON. */
export function mapMethods(value: unknown, replace: (method: Description) => unknown): unknown {
  if (isDescribed(value)) return replace(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    return Object.freeze(Array.from(value as unknown[], (item) => mapMethods(item, replace)));
  }
  if (isPlainObject(value) && isNumericArray(value.data))
    return mapMethods(rowsOf(checkMatrix(value, 'an option')), replace);
  const entries = (value instanceof Map ? [...value] : Object.entries(value)).filter(([, item]) => item !== undefined);
  return Object.freeze(Object.fromEntries(entries.map(([key, item]) => [key, mapMethods(item, replace)])));
}

/** Throws where a method has no description, as a user's own learner has not. */
export function describe({ method, options }: Description): Description {
  const inner = (step: Description & { toJSON?(): Description }) => step.toJSON?.() ?? describe(step);
  return { method, options: mapMethods(options, inner) as Description['options'] };
}
