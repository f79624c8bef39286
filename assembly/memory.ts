// A stack allocator over all of linear memory. The host resets it after each call, so nothing else frees.
// Every module re-exports `reserve` and `reset`, and classes are `@unmanaged`, so there is no runtime and no collector.

import { outOfMemory } from './host';

const ALIGNMENT: u64 = 64;
const PAGE: u64 = 65536;
const ADDRESS_SPACE: f64 = 4294901760;

let top: u64 = <u64>__heap_base;

/** Uninitialized bytes. The size is a float so that one past 4 GB is refused, where an integer would wrap. */
export function reserve(bytes: f64): usize {
  const start = (top + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
  if (!(<f64>start + bytes <= ADDRESS_SPACE)) outOfMemory(bytes);
  top = start + <u64>bytes;
  const missingPages = <i32>((top + PAGE - 1) / PAGE) - memory.size();
  if (missingPages > 0 && memory.grow(missingPages) < 0) outOfMemory(bytes);
  return <usize>start;
}

export function reset(): void {
  top = <u64>__heap_base;
}

/** The present top of the stack, for `release`. */
export function mark(): usize {
  return <usize>top;
}

/** Frees all that was reserved since `mark`. */
export function release(marked: usize): void {
  top = <u64>marked;
}

/** A typed pointer: indexing compiles to one unchecked load or store. */
@unmanaged
export class Span<T> {
  [key: number]: T;

  @inline static of<T>(length: f64): Span<T> {
    return changetype<Span<T>>(reserve(length * <f64>sizeof<T>()));
  }

  @inline @operator('[]') get(index: i32): T {
    return load<T>(this.address(index));
  }

  @inline @operator('[]=') set(index: i32, value: T): void {
    store<T>(this.address(index), value);
  }

  @inline address(index: i32): usize {
    return changetype<usize>(this) + ((<usize>index) << alignof<T>());
  }

  @inline fill(count: i32, value: T): void {
    for (let index = 0; index < count; index++) this[index] = value;
  }

  /** The span that starts at `index`. */
  @inline from(index: i32): Span<T> {
    return changetype<Span<T>>(this.address(index));
  }
}
