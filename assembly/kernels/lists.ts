// The twin of native/kernels/lists.h.

import { Span } from '../memory';
import { sortKeys } from './selection';

/** Each query's k best rows so far, by (distance, row), kept in the output arrays as a heap with the worst on top. */
export class Lists {
  static k: i32 = 0;
  static rows: Span<i32> = changetype<Span<i32>>(0);
  static distances: Span<f64> = changetype<Span<f64>>(0);

  @inline static areLong(): bool {
    return Lists.k > 16;
  }

  /** Empties a list. It then accepts rows at up to `limit`. */
  @inline static clear(query: i32, limit: f64): void {
    Lists.rows[query * Lists.k] = -Lists.k;
    Lists.distances[query * Lists.k] = limit;
  }

  @inline static limit(query: i32): f64 {
    return Lists.distances[query * Lists.k];
  }

  /** Returns whether the row was taken. No row may be offered to one list twice. */
  @inline static offer(query: i32, distance: f64, row: i32): bool {
    const distances = Lists.distances.from(query * Lists.k);
    const rows = Lists.rows.from(query * Lists.k);
    const taken = <bool>Lists.before(distance, row, distances[0], rows[0]);
    if (taken) {
      const at = max(~rows[0], 0);
      rows[0] = -at;
      Lists.sink(distances, rows, at, Lists.k, distance, row);
    }
    return taken;
  }

  /** Turns a heap into its final order, nearest first. One that never filled is made blank: row 0, at infinity. */
  static sort(query: i32): void {
    const distances = Lists.distances.from(query * Lists.k);
    const rows = Lists.rows.from(query * Lists.k);
    if (rows[0] < 0) {
      distances.fill(Lists.k, Infinity);
      rows.fill(Lists.k, 0);
      return;
    }
    if (Lists.areLong()) {
      sortKeys(distances, rows, 0, Lists.k);
      return;
    }
    for (let last = Lists.k - 1; last > 0; last--) {
      const distance = distances[last];
      const row = rows[last];
      distances[last] = distances[0];
      rows[last] = rows[0];
      Lists.sink(distances, rows, 0, last, distance, row);
    }
  }

  static assign(query: i32, distances: Span<f64>, rows: Span<i32>): void {
    for (let at = 0, k = Lists.k; at < k; at++) {
      Lists.rows[query * k + at] = rows[at];
      Lists.distances[query * k + at] = distances[at];
    }
  }

  static copy(from: i32, to: i32): void {
    Lists.assign(to, Lists.distances.from(from * Lists.k), Lists.rows.from(from * Lists.k));
  }

  /** Without their signs, every row comes before a count of free places. */
  @inline private static before(distance: f64, row: i32, otherDistance: f64, otherRow: i32): i32 {
    return i32(distance < otherDistance) | (i32(distance <= otherDistance) & i32(<u32>row < <u32>otherRow));
  }

  /** Replaces the top of the heap that lies below `at`. */
  @inline private static sink(
    distances: Span<f64>,
    rows: Span<i32>,
    at: i32,
    size: i32,
    distance: f64,
    row: i32,
  ): void {
    for (let child = 2 * at + 1; child < size; child = 2 * at + 1) {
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
