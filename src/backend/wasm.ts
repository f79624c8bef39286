import { type ArrayType, megabytes } from '../core/allocate.js';
import { fail } from '../core/errors.js';
import { type NumericArray, typeOf } from '../data/matrix.js';

/** What every module in assembly/ exports, from assembly/memory.ts. */
interface MemoryExports {
  readonly memory: WebAssembly.Memory;
  reserve(bytes: number): number;
  reset(): void;
}

/** Memory never shrinks, so an instance that has grown past this is dropped after its call. */
const LARGEST_KEPT_INSTANCE = 32 * 2 ** 20;

function outOfMemory(bytes: number): never {
  const need = `the WASM backend could not get another ${megabytes(bytes)}, and can hold 4 GB at most`;
  return fail('TOO_LARGE', `${need}. Use the native backend, or fewer rows.`);
}

/** One use of a module's instance. All that it reserves is released when the use ends. */
export class WasmSession<Exports> {
  constructor(readonly exports: Exports & MemoryExports) {}

  /** The address of `bytes` uninitialized bytes. Reserving may move the memory, which empties every earlier view. */
  reserve(bytes: number): number {
    return this.exports.reserve(bytes) >>> 0;
  }

  /** Copies an array in, and returns its address. */
  put(array: NumericArray): number {
    const address = this.reserve(array.byteLength);
    this.write(address, array);
    return address;
  }

  write(address: number, array: NumericArray): void {
    this.view(Uint8Array, address, array.byteLength).set(bytesOf(array));
  }

  /** Fills `array` from the memory at `address`. */
  read(address: number, array: NumericArray): void {
    bytesOf(array).set(this.view(Uint8Array, address, array.byteLength));
  }

  /** A window on the memory, valid until the next reservation. Never hand it to a caller. */
  view<Result>(Type: ArrayType<Result>, address: number, length: number): Result {
    return new Type(this.exports.memory.buffer, address, length);
  }

  viewLike(model: NumericArray, address: number, length: number): NumericArray {
    return this.view(typeOf(model), address, length);
  }
}

function bytesOf(array: NumericArray): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/**
 * An embedded module, compiled at its first use. Each family of kernels is a module of its own, so that a bundle
 * holds only those that it calls.
 */
export function wasmModule<Exports>(base64: string): <Result>(use: (wasm: WasmSession<Exports>) => Result) => Result {
  let compiled: WebAssembly.Module | undefined;
  let idle: WasmSession<Exports> | undefined;
  const instantiate = () => {
    compiled ??= new WebAssembly.Module(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
    const { exports } = new WebAssembly.Instance(compiled, { host: { outOfMemory } });
    return new WasmSession(exports as Exports & MemoryExports & WebAssembly.Exports);
  };
  return (use) => {
    const session = idle ?? instantiate();
    idle = undefined;
    const result = use(session);
    session.exports.reset();
    if (session.exports.memory.buffer.byteLength <= LARGEST_KEPT_INSTANCE) idle = session;
    return result;
  };
}
