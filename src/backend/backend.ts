import { fail, show, within } from '../core/errors.js';
import { type Addon, loadAddon, type Machine } from './addon.js';
import { cpuQuota } from './cpu-quota.js';
import { environment, processors, systemFile } from './host.js';

export type BackendName = 'native' | 'wasm';

/** Where one call's kernels run. A kernel uses `addon` where there is one, and its WASM module otherwise. */
export interface Backend extends Machine {
  readonly name: BackendName;
  readonly addon?: Addon;
}

export interface BackendInfo {
  readonly name: BackendName;
  /** `avx512`, `avx2`, `neon` or `baseline` for the addon, and `simd128` for WASM. */
  readonly simd: string;
  /** The most threads that a call uses by default. */
  readonly threads: number;
  /** Why the addon did not load, when it did not. */
  readonly nativeError?: string;
}

const WASM: Backend = { name: 'wasm', simd: 'simd128', threads: 1 };

let usableProcessors: number | undefined;

export function defaultThreads(): number {
  usableProcessors ??= Math.max(1, Math.min(processors(), Math.floor(cpuQuota(systemFile))));
  return usableProcessors;
}

function forcedBackend(): BackendName | undefined {
  const name = environment('COUNTERWEIGHT_BACKEND');
  if (name === undefined || name === 'native' || name === 'wasm') return name;
  return fail('INVALID_OPTION', `COUNTERWEIGHT_BACKEND must be "native" or "wasm", but is ${show(name)}.`);
}

/** The call's own choice comes first, then the environment's, then the addon if it loads. */
export function chooseBackend(wanted = forcedBackend(), threads = defaultThreads()): Backend {
  if (wanted === 'wasm') return WASM;
  const addon = loadAddon();
  if (addon instanceof Error) {
    if (wanted === undefined) return WASM;
    fail('BACKEND_UNAVAILABLE', `the native backend was asked for, but the addon did not load: ${addon.message}.`);
  }
  const simd = environment('COUNTERWEIGHT_SIMD') ?? addon.instructionSets[0];
  if (!addon.instructionSets.includes(simd)) {
    const available = addon.instructionSets.join(', ');
    fail('BACKEND_UNAVAILABLE', `COUNTERWEIGHT_SIMD is ${show(simd)}, but this machine runs only ${available}.`);
  }
  return { name: 'native', simd, threads, addon };
}

/**
 * The backend that a call uses by default, and why the addon is absent if it is.
 *
 * @example
 * backendInfo(); // { name: 'native', simd: 'avx2', threads: 8 }
 */
export function backendInfo(): BackendInfo {
  return within('backendInfo', () => {
    const { name, simd, threads } = chooseBackend();
    const addon = loadAddon();
    return { name, simd, threads, ...(addon instanceof Error && { nativeError: addon.message }) };
  });
}
