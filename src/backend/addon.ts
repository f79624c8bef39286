import { fail } from '../core/errors.js';
import type { NumericArray } from '../data/matrix.js';
import { requireAddon } from './host.js';

/** Raise this, and `kContract` in native/binding/module.cc, when a released function of the addon changes. */
const CONTRACT = 2;

/** The first argument of every kernel in the addon. */
export interface Machine {
  readonly simd: string;
  readonly threads: number;
}

/** The addon's exports. Each kernel's file in this folder declares its own functions. */
export interface Addon {
  readonly contract: number;
  /** The instruction sets that this build has and this processor runs, fastest first. */
  readonly instructionSets: readonly string[];
  /** Asks the system to back an array, not yet written to, with huge pages. */
  adviseHugePages(array: NumericArray): void;
  /** Makes this thread's kernels use no more threads than a cell of shared memory says, and give up when it is 0. */
  obey(allowance: Int32Array): void;
}

let loaded: Addon | Error | undefined;

/** The addon, or the reason for its absence. */
export function loadAddon(): Addon | Error {
  if (loaded !== undefined) return loaded;
  try {
    const addon = requireAddon() as Addon;
    loaded = addon.contract === CONTRACT ? addon : new Error('it was built from other sources, and needs rebuilding');
  } catch (error) {
    loaded = error as Error;
  }
  return loaded;
}

/** Calls into the addon, turning its failure to allocate into the package's own error. */
export function callAddon<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_MEMORY_ALLOCATION_FAILED') throw error;
    return fail('TOO_LARGE', 'the machine has too little free memory for this call. Use fewer rows.');
  }
}
