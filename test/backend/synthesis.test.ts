import fc from 'fast-check';
import { expect, test } from 'vitest';
import { synthesize } from '../../src/backend/synthesis.js';
import { referenceSynthesis } from '../reference/synthesis.js';
import { backends, sameBytes } from '../support/backends.js';
import { drawsFrom } from '../support/shapes.js';

const TYPES = [
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
];

function expectOracle(Type, rows, columns, count, seed) {
  const { uniform, normal } = drawsFrom(seed);
  const below = (bound) => Math.floor(uniform() * bound);
  const data = Type.from({ length: rows * columns }, () =>
    uniform() < 0.05 ? Number.NaN : normal() * 10 ** below(10),
  );
  const origin = { row: new Int32Array(count), neighbor: new Int32Array(count), step: new Float64Array(count) };
  for (let i = 0; i < count; i++) {
    // Runs of copies, stray copies, blends, exact halves, and steps past either parent.
    const inRun = i < count / 3;
    origin.row[i] = inRun ? i % rows : below(rows);
    origin.neighbor[i] = inRun || (i < count / 2 && uniform() < 0.3) ? -1 : below(rows);
    origin.step[i] = origin.neighbor[i] < 0 ? 0 : [uniform(), uniform(), 0.5, 4 * uniform() - 2][below(4)];
  }
  const expected = referenceSynthesis({ data, columns }, origin);
  for (const backend of backends) {
    const output = new Type(count * columns);
    synthesize(backend, { data, rows, columns }, origin, output);
    expect(sameBytes(output, expected), backend.simd).toBe(true);
  }
}

test.each(TYPES)('synthesis gives the bytes of the scalar oracle in %o', (Type) => {
  const size = (max) => fc.integer({ min: 1, max });
  fc.assert(
    fc.property(size(40), size(70), fc.nat(90), size(1e6), (...sizes) => expectOracle(Type, ...sizes)),
    { seed: 1, numRuns: 40 },
  );
});

test('synthesis gives the same across threads and chunks', () => expectOracle(Float64Array, 3000, 31, 30_000, 1));

test('integers round half to even, and never wrap', () => {
  const source = { data: Uint8Array.of(0, 1, 250, 10, 1, 2, 10, 250), rows: 2, columns: 4 };
  const origin = { row: Int32Array.of(0, 0), neighbor: Int32Array.of(1, 1), step: Float64Array.of(0.5, -1) };
  for (const backend of backends) {
    const output = new Uint8Array(8);
    synthesize(backend, source, origin, output);
    expect([...output]).toEqual([0, 2, 130, 130, 0, 0, 255, 0]);
  }
});
