// The twin of native/kernels/lists.h.

import { Span } from '../memory';

const NO_ROW = i32.MAX_VALUE;

/** Each query's k best rows so far, by (distance, row), kept in the output arrays as a heap with the worst on top. */
export class Lists {
  static k: i32 = 0;
  static rows: Span<i32> = changetype<Span<i32>>(0);
  static distances: Span<f64> = changetype<Span<f64>>(0);

  /** Empties a list. It then accepts rows at up to `limit`. */
  static clear(query: i32, limit: f64): void {
    Lists.rows.from(query * Lists.k).fill(Lists.k, NO_ROW);
    Lists.distances.from(query * Lists.k).fill(Lists.k, limit);
  }

  @inline static limit(query: i32): f64 {
    return Lists.distances[query * Lists.k];
  }

  @inline static isFull(query: i32): bool {
    return Lists.rows[query * Lists.k] !== NO_ROW;
  }

  /** Returns whether the row was taken. No row may be offered to one list twice. */
  @inline static offer(query: i32, distance: f64, row: i32): bool {
    const distances = Lists.distances.from(query * Lists.k);
    const rows = Lists.rows.from(query * Lists.k);
    const taken = <bool>Lists.before(distance, row, distances[0], rows[0]);
    if (taken) Lists.sink(distances, rows, Lists.k, distance, row);
    return taken;
  }

  /** Turns a heap into its final order, nearest first. */
  static sort(query: i32): void {
    const distances = Lists.distances.from(query * Lists.k);
    const rows = Lists.rows.from(query * Lists.k);
    for (let last = Lists.k - 1; last > 0; last--) {
      const distance = distances[last];
      const row = rows[last];
      distances[last] = distances[0];
      rows[last] = rows[0];
      Lists.sink(distances, rows, last, distance, row);
    }
  }

  static copy(from: i32, to: i32): void {
    const k = Lists.k;
    for (let at = 0; at < k; at++) {
      Lists.rows[to * k + at] = Lists.rows[from * k + at];
      Lists.distances[to * k + at] = Lists.distances[from * k + at];
    }
  }

  @inline private static before(distance: f64, row: i32, otherDistance: f64, otherRow: i32): i32 {
    return i32(distance < otherDistance) | (i32(distance <= otherDistance) & i32(row < otherRow));
  }

  /** Replaces the top of a heap. */
  @inline private static sink(distances: Span<f64>, rows: Span<i32>, size: i32, distance: f64, row: i32): void {
    let at = 0;
    for (let child = 1; child < size; child = 2 * at + 1) {
      const sibling = min(child + 1, size - 1);
      child += Lists.before(distances[child], rows[child], distances[sibling], rows[sibling]);
      if (!Lists.before(distance, row, distances[child], rows[child])) break;
      distances[at] = distances[child];
      rows[at] = rows[child];
      at = child;
    }
    distances[at] = distance;
    rows[at] = row;
  }
}
