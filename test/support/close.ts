import { expect } from 'vitest';

/** Compares numbers wherever they lie in arrays, typed arrays, a Map's values, or the fields that `expected` has. */
export function expectClose(actual, expected, tolerance = 1e-12, path = 'value'): void {
  if (typeof expected !== 'object') {
    if (Object.is(actual, Number(expected))) return;
    expect(Math.abs(actual - expected), `${path} is ${actual}, not ${expected}`).toBeLessThanOrEqual(tolerance);
    return;
  }
  const found = actual instanceof Map ? [...actual.values()] : actual;
  if ('length' in expected) expect(found.length, `${path}.length`).toBe(expected.length);
  for (const key of Object.keys(expected)) expectClose(found[key], expected[key], tolerance, `${path}.${key}`);
}
