import { count, fail } from './errors.js';

export interface ArrayType<Result> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Result;
  new (length: number): Result;
  readonly BYTES_PER_ELEMENT: number;
}

export function megabytes(bytes: number): string {
  return count(Math.ceil(bytes / 1e6), 'MB', 'MB');
}

/** A typed array whose length follows from the caller's input. `what` names it if the engine refuses the length. */
export function allocate<Result>(Type: ArrayType<Result>, length: number, what: string): Result {
  try {
    return new Type(length);
  } catch {
    const size = megabytes(length * Type.BYTES_PER_ELEMENT);
    return fail('TOO_LARGE', `${what} would take ${size}, more than this runtime can allocate. Use fewer rows.`);
  }
}

/** Below this many bytes, an array can wait for the collector. */
const WORTH_RELEASING = 2 ** 24;

/**
 * Frees a large working array now, so that it is gone before the result is allocated. A buffer that is transferred to a
 * closed port is detached, and then has no owner.
 */
export function release({ buffer }: ArrayBufferView): void {
  if (buffer.byteLength < WORTH_RELEASING) return;
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(null, [buffer]);
}

/** 0, 1, …, `length` − 1. */
export function sequence(length: number): Int32Array {
  const result = new Int32Array(length);
  for (let i = 0; i < length; i++) result[i] = i;
  return result;
}
