// The twin of `Search` in native/kernels/search.h. An instance runs one call at a time, so these are globals.

import { Span } from '../memory';

/** One neighbor search. The first `numeric` columns add squared differences, and the rest `mismatch` where unequal. */
export class Search {
  static columns: i32 = 0;
  static numeric: i32 = 0;
  static mismatch: f64 = 0;
  static rows: Span<f64> = changetype<Span<f64>>(0);
  static rowCount: i32 = 0;
  static queries: Span<f64> = changetype<Span<f64>>(0);
  static queryCount: i32 = 0;
  /** The queries are the rows, and none may have itself. */
  static self: bool = false;

  @inline static row(index: i32): Span<f64> {
    return Search.rows.from(index * Search.columns);
  }

  @inline static query(index: i32): Span<f64> {
    return Search.queries.from(index * Search.columns);
  }
}

/** A list of row numbers, with a fixed capacity. */
@unmanaged
export class Indices {
  items: Span<i32>;
  count: i32;

  static withRoom(capacity: i32): Indices {
    const indices = changetype<Indices>(Span.of<i32>(<f64>capacity + 2));
    indices.items = changetype<Span<i32>>(indices).from(2);
    indices.count = 0;
    return indices;
  }

  static sequence(count: i32): Indices {
    const indices = Indices.withRoom(count);
    for (let index = 0; index < count; index++) indices.push(index);
    return indices;
  }

  @inline push(index: i32): void {
    this.items[this.count++] = index;
  }

  copy(): Indices {
    const copy = Indices.withRoom(this.count);
    memory.copy(copy.items.address(0), this.items.address(0), (<usize>this.count) << 2);
    copy.count = this.count;
    return copy;
  }
}

export function divideUp(amount: i32, unit: i32): i32 {
  return (amount + unit - 1) / unit;
}

export function roundUp(amount: i32, unit: i32): i32 {
  return divideUp(amount, unit) * unit;
}
