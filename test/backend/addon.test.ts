import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addon } from '../support/backends.js';
import { matrixOf } from '../support/shapes.js';

const machine = { simd: 'baseline', threads: 2 };

/** A valid call of each function, with its arguments named. */
const calls = {
  search: () => ({
    machine,
    columns: 2,
    numeric: 2,
    mismatch: 0,
    k: 2,
    reach: Infinity,
    strategy: 0,
    rows: matrixOf('gaussian', 40, 2).data,
    queries: matrixOf('gaussian', 30, 2).data,
    indices: new Int32Array(60),
    distances: new Float64Array(60),
  }),
  synthesize: () => ({
    machine,
    columns: 2,
    seeds: Int32Array.of(0, 1),
    neighbors: Int32Array.of(2, -1),
    steps: Float64Array.of(0.5, 0),
    source: new Float64Array(6),
    output: new Float64Array(4),
  }),
  allWithin: () => ({ machine, limit: 1, cells: new Float64Array(4) }),
  adviseHugePages: () => ({ array: new Float64Array(4) }),
};

const call = (name, changes = {}) => addon[name](...Object.values({ ...calls[name](), ...changes }));

function detached(Type, length) {
  const array = new Type(length);
  structuredClone(array.buffer, { transfer: [array.buffer] });
  return array;
}

describe.skipIf(!addon)('called directly, the addon', () => {
  describe.each(Object.keys(calls))('in %s', (name) => {
    test('accepts the valid call', () => expect(() => call(name)).not.toThrow());

    test('refuses missing arguments', () => expect(() => addon[name]()).toThrow(TypeError));

    test.each(Object.keys(calls[name]()))('refuses a %s of the wrong type', (argument) => {
      const wrong = [undefined, '2', 2n, true, Symbol(), [1, 2], {}, () => 1, new ArrayBuffer(32)];
      for (const value of [...wrong, new DataView(new ArrayBuffer(32)), new BigInt64Array(4)]) {
        expect(() => call(name, { [argument]: value })).toThrow(TypeError);
      }
    });
  });

  const shared = new Float64Array(80);
  test.each([
    ['search', { machine: { simd: 'sse9', threads: 1 } }],
    ['search', { machine: { simd: 'baseline', threads: 0 } }],
    ['search', { machine: { simd: 'baseline', threads: 1e6 } }],
    ['search', { columns: 0 }],
    ['search', { columns: 7 }],
    ['search', { columns: 2.5 }],
    ['search', { numeric: 3 }],
    ['search', { mismatch: -1 }],
    ['search', { mismatch: Number.NaN }],
    ['search', { k: 0 }],
    ['search', { k: 2 ** 32 + 2 }],
    ['search', { k: 41, indices: new Int32Array(1230), distances: new Float64Array(1230) }],
    ['search', { k: 40, queries: null, indices: new Int32Array(1600), distances: new Float64Array(1600) }],
    ['search', { reach: Number.NaN }],
    ['search', { reach: -1 }],
    ['search', { strategy: 3 }],
    ['search', { indices: new Int32Array(59) }],
    ['search', { distances: new Float64Array(61) }],
    ['search', { distances: detached(Float64Array, 60) }],
    ['search', { rows: detached(Float64Array, 80) }],
    ['search', { rows: new Float64Array(80).fill(Number.NaN, 79) }],
    ['search', { queries: new Float64Array(60).fill(-Infinity, 3, 4) }],
    ['search', { rows: shared, distances: shared.subarray(20) }],
    ['synthesize', { seeds: Int32Array.of(0, 3) }],
    ['synthesize', { seeds: Int32Array.of(-1, 0) }],
    ['synthesize', { neighbors: Int32Array.of(3, 0) }],
    ['synthesize', { neighbors: Int32Array.of(-2, 0) }],
    ['synthesize', { neighbors: Int32Array.of(0) }],
    ['synthesize', { steps: Float64Array.of(Number.NaN, 0) }],
    ['synthesize', { source: new Float64Array(0) }],
    ['synthesize', { source: new Float64Array(7) }],
    ['synthesize', { output: new Float64Array(2) }],
    ['synthesize', { seeds: new Int32Array(shared.buffer, 8, 2), output: shared.subarray(0, 4) }],
  ])('refuses wrong lengths and indices: %s, case %#', (name, changes) => {
    expect(() => call(name, changes)).toThrow(RangeError);
  });

  test('refuses an output of another element type', () => {
    expect(() => call('synthesize', { output: new Float32Array(4) })).toThrow(TypeError);
  });

  test('sees an array that a getter detaches during the call', () => {
    const rows = new Float64Array(80);
    const sly = {
      simd: 'baseline',
      get threads() {
        structuredClone(rows.buffer, { transfer: [rows.buffer] });
        return 1;
      },
    };
    expect(() => call('search', { machine: sly, rows })).toThrow(RangeError);
  });

  test('stays in bounds on any finite cells, even as category codes', () => {
    const cell = fc.oneof(fc.double({ min: -1e150, max: 1e150, noNaN: true }), fc.integer({ min: -3, max: 20 }));
    const mismatch = fc.oneof(fc.double({ min: 0, max: 4e300, noNaN: true }), fc.constant(1));
    const cells = fc.array(cell, { minLength: 240, maxLength: 240 });
    fc.assert(
      fc.property(cells, fc.nat(3), mismatch, fc.nat(2), (rows, numeric, mismatch, strategy) => {
        const distances = new Float64Array(160).fill(-1);
        const shape = { columns: 3, numeric, mismatch, strategy, queries: null };
        call('search', { ...shape, rows: Float64Array.from(rows), indices: new Int32Array(160), distances });
        expect(Math.min(...distances)).toBeGreaterThanOrEqual(0);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
