/** Searches among the rows of one space. Indices are rows of the space, and distances are squared. */
import type { Backend } from '../backend/backend.js';
import { type Neighbors, search } from '../backend/search.js';
import { gatherRows, pickRows } from '../data/matrix.js';
import type { Space } from './space.js';

/** A search of a set against itself visits each pair once, so past this share of the rows it is the faster way. */
const SELF_SEARCH_SHARE = 0.55;

/** Past this share of the rows, searching for the rest too costs less than copying them out. */
const GATHER_SHARE = 0.9;

/** Of the lists of every row, those of the rows `of`. */
function listsOf(all: Neighbors, k: number, of: Int32Array | undefined): Neighbors {
  if (of === undefined) return all;
  const shape = { rows: all.indices.length / k, columns: k };
  return {
    indices: pickRows({ ...shape, data: all.indices }, of).data,
    distances: pickRows({ ...shape, data: all.distances }, of).data,
  };
}

/** The k nearest other rows of each of the rows `of`, which ascend, or of every row. */
export function neighborsWithin(backend: Backend, space: Space, k: number, of?: Int32Array): Neighbors {
  const { points, categories } = space;
  if (of === undefined || of.length > SELF_SEARCH_SHARE * points.rows) {
    return listsOf(search(backend, { rows: points, k, categories }), k, of?.length === points.rows ? undefined : of);
  }
  const { indices, distances } = search(backend, {
    rows: points,
    queries: gatherRows(points, of),
    k: k + 1,
    categories,
  });
  // A row need not lead its own list, or even be in it, where it has duplicates.
  for (let query = 0, to = 0; query < of.length; query++) {
    for (let from = query * (k + 1), end = to + k; to < end; from++) {
      if (indices[from] === of[query]) continue;
      indices[to] = indices[from];
      distances[to++] = distances[from];
    }
  }
  return { indices: indices.subarray(0, of.length * k), distances: distances.subarray(0, of.length * k) };
}

/** The k nearest of the rows `among`, for each of the rows `of`, or for every row. A row in both finds itself. `reach` is the search's. */
export function neighborsAmong(
  backend: Backend,
  space: Space,
  among: Int32Array,
  k: number,
  of?: Int32Array,
  reach?: number,
): Neighbors {
  const { points, categories } = space;
  const few = of !== undefined && of.length < GATHER_SHARE * points.rows ? gatherRows(points, of) : undefined;
  const found = search(backend, { rows: gatherRows(points, among), queries: few ?? points, k, categories, reach });
  renumber(found.indices, among);
  return few ? found : listsOf(found, k, of);
}

/** Replaces each position in `rows`, in place, with the row that is there. */
export function renumber(positions: Int32Array, rows: Int32Array): Int32Array {
  for (let at = 0; at < positions.length; at++) positions[at] = rows[positions[at]];
  return positions;
}
