import fc from 'fast-check';
import { vi } from 'vitest';
import { CounterweightError } from '../../src/index.js';

const { FUZZ = '1', FUZZ_SEED = '1' } = process.env;

vi.setConfig({ testTimeout: 300_000 * Math.max(Number(FUZZ), 1) });

/** Checks a property on `cases` inputs, or FUZZ times as many, drawn from FUZZ_SEED. */
export function fuzz(cases: number, property) {
  return fc.assert(property, { seed: Number(FUZZ_SEED), numRuns: Math.ceil(cases * Number(FUZZ)) });
}

/** The call's result, or the package's own error. Any other error is a fault, and is thrown. */
export function outcomeOf(call) {
  try {
    return call();
  } catch (error) {
    if (error instanceof CounterweightError) return error;
    throw error;
  }
}

export const itemAt = (items, at: number) => items[at % items.length];

/** fast-check favors the ends of a range, which would favor the first and the last of whatever is picked. */
export const pick = fc.noBias(fc.nat(2 ** 20));

export const oddNumbers = [
  ...[0, -0, 1, -1, 2, 3, 0.5, 255, 256, 65_535, 65_536, 1e9, 2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2 ** 32 - 1, 2 ** 32],
  ...[2 ** 53, 1e30, 3e38, 1e150, -1e150, 1e300, Number.MAX_VALUE, -Number.MAX_VALUE, 1e-300, Number.MIN_VALUE],
  ...[Number.NaN, Infinity, -Infinity],
];

/** Cuts at each of `places`, taken modulo the length. */
export function inPieces(whole, places: number[]) {
  const cuts = [0, ...places.map((at) => at % (whole.length + 1)).sort((a, b) => a - b), whole.length];
  return cuts.slice(1).map((end, at) => whole.slice(cuts[at], end));
}

/** Edits for `damaged`, in a few places of a file: with a byte, one of `tokens`, a cut or a repeat. */
export function damage(tokens: string[]) {
  const inserted = fc.oneof(
    fc.uint8Array({ maxLength: 2 }),
    fc.constantFrom(...tokens).map((token) => Buffer.from(token)),
  );
  const edit = fc.record({ at: pick, removed: fc.constantFrom(0, 0, 1, 1, 5, -9, 1e6), inserted });
  return fc.array(edit, { minLength: 1, maxLength: 3 });
}

export function damaged(bytes: Uint8Array, edits) {
  return edits.reduce((before, { at, removed, inserted }) => {
    const from = at % (before.length + 1);
    return Buffer.concat([before.subarray(0, from), inserted, before.subarray(Math.max(from + removed, 0))]);
  }, bytes);
}
