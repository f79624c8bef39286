import { loadAddon } from '../../src/backend/addon.js';
import { type Backend, chooseBackend } from '../../src/backend/backend.js';
import type { RunOptions } from '../../src/index.js';

const loaded = loadAddon();

// Without a compiler the tests still run, on WASM. In CI that would hide half of the package.
if (loaded instanceof Error && process.env.CI) throw new Error(`CI needs the addon: ${loaded.message}`);

export const addon = loaded instanceof Error ? undefined : loaded;

/** WASM, and the addon on every instruction set that this machine runs. */
export const backends: Backend[] = [
  chooseBackend('wasm'),
  ...(addon?.instructionSets ?? []).map((simd) => ({ name: 'native' as const, simd, threads: 3, addon })),
];

export const backendNames = addon ? (['wasm', 'native'] as const) : (['wasm'] as const);

/** The results of a public call on every backend, instruction set and thread count, each with its description. */
export function everywhere<Result>(call: (run: RunOptions) => Result): [string, Result][] {
  const results: [string, Result][] = [['wasm', call({ backend: 'wasm' })]];
  try {
    for (const simd of addon?.instructionSets ?? []) {
      process.env.COUNTERWEIGHT_SIMD = simd;
      for (const threads of [1, 2, 7]) results.push([`${simd} × ${threads}`, call({ backend: 'native', threads })]);
    }
  } finally {
    delete process.env.COUNTERWEIGHT_SIMD;
  }
  return results;
}

/** Whether two typed arrays hold the same bytes. `toEqual` is far slower on large ones. */
export function sameBytes(a: ArrayBufferView, b: ArrayBufferView) {
  const bytes = (view: ArrayBufferView) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);
  return bytes(a).equals(bytes(b));
}
