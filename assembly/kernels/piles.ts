// The twin of native/kernels/piles.h, which explains them.

import { Span } from '../memory';
import { Lists } from './lists';
import { Selection, selectAt, sortKeys } from './selection';

export class Piles {
  static room: i32 = 0;
  static distances: Span<f64> = changetype<Span<f64>>(0);
  static rows: Span<i32> = changetype<Span<i32>>(0);
  static sizes: Span<i32> = changetype<Span<i32>>(0);

  static prepare(count: i32): void {
    Piles.distances = Span.of<f64>(2.0 * count * Lists.k);
    Piles.rows = Span.of<i32>(2.0 * count * Lists.k);
    Piles.sizes = Span.of<i32>(count);
    Piles.room = 2 * Lists.k;
  }

  /** Returns whether the pile is due to be cut: when it first has k rows, and whenever it is full. */
  @inline static add(pile: i32, distance: f64, row: i32): bool {
    const size = Piles.sizes[pile] + 1;
    Piles.sizes[pile] = size;
    Piles.distances[pile * Piles.room + size - 1] = distance;
    Piles.rows[pile * Piles.room + size - 1] = row;
    return size === Lists.k || size === Piles.room;
  }

  /** Drops the rows that k others are nearer than, and returns the k-th distance. */
  static cut(pile: i32): f64 {
    const k = Lists.k;
    const distances = Piles.distances.from(pile * Piles.room);
    const rows = Piles.rows.from(pile * Piles.room);
    let size = Piles.sizes[pile];
    if (size < k) return Infinity;
    selectAt(distances, rows, 0, size, k - 1);
    const limit = distances[k - 1];
    size = Selection.partition(distances, rows, k, size, limit, true);
    if (2 * size > Piles.room + k) {
      sortKeys(distances, rows, 0, size);
      size = k;
    }
    Piles.sizes[pile] = size;
    return limit;
  }

  /** Makes a query's list final. */
  static finish(pile: i32, query: i32): void {
    const distances = Piles.distances.from(pile * Piles.room);
    const rows = Piles.rows.from(pile * Piles.room);
    Piles.cut(pile);
    sortKeys(distances, rows, 0, Piles.sizes[pile]);
    Lists.assign(query, distances, rows);
  }
}
