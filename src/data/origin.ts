import { allocate } from '../core/allocate.js';

/**
 * Where rows come from, with an entry for each. Row `i` is `x[row[i]] + step[i] × (x[neighbor[i]] − x[row[i]])`.
 * A row that is no blend of two has `neighbor` −1 and `step` 0.
 */
export interface Origin {
  readonly row: Int32Array;
  readonly neighbor: Int32Array;
  readonly step: Float64Array;
}

/** Room for `length` rows, each a copy until it is given a neighbor. */
export function allocateOrigin(length: number): Origin {
  return {
    row: allocate(Int32Array, length, 'the origin of the rows'),
    neighbor: allocate(Int32Array, length, 'the origin of the rows').fill(-1),
    step: allocate(Float64Array, length, 'the origin of the rows'),
  };
}

/** A view of the entries from `start` up to `end`. */
export function sliceOrigin({ row, neighbor, step }: Origin, start: number, end: number): Origin {
  return { row: row.subarray(start, end), neighbor: neighbor.subarray(start, end), step: step.subarray(start, end) };
}
