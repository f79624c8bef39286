import type { Backend } from '../backend/backend.js';
import { search } from '../backend/search.js';
import { allocate, sequence } from '../core/allocate.js';
import { allocateMatrix, type Matrix } from '../data/matrix.js';
import { meanOf, presentCells } from '../data/summaries.js';
import { type Space, squaredDistance } from './space.js';
import { renumber } from './within.js';

/** The rows' numeric cells as offsets from `center`, times `sign`, with a spare last column that holds the length. */
function offsetsFrom(center: number[], { points }: Space, rows: Int32Array, sign: number): Matrix<Float64Array> {
  const offsets = allocateMatrix(rows.length, center.length + 1);
  for (let index = 0, to = 0; index < rows.length; index++) {
    let squares = 0;
    for (let column = 0; column < center.length; column++) {
      const offset = points.data[rows[index] * points.columns + column] - center[column];
      offsets.data[to++] = sign * offset;
      squares += offset * offset;
    }
    offsets.data[to++] = Math.sqrt(squares);
  }
  return offsets;
}

/**
 * Turns the search inside out. With R the greatest |x|, the squared distance from (−q, 0) to (x, √(2R² − 2|x|²)) is
 * 2R² + 2|q|² − |q − x|², so the nearest rows there are the farthest here.
 */
function farthestByReflection(backend: Backend, rows: Matrix<Float64Array>, queries: Matrix<Float64Array>, k: number) {
  const { data, columns } = rows;
  const radius = presentCells(rows, columns - 1).reduce((a, b) => Math.max(a, b));
  for (let at = columns - 1; at < data.length; at += columns) {
    data[at] = Math.sqrt(2 * (radius - data[at]) * (radius + data[at]));
  }
  for (let at = columns - 1; at < queries.data.length; at += columns) queries.data[at] = 0;
  // Both shrink alike, by a power of two, to stay within the range that the kernels take.
  const shrink = 2 ** -Math.ceil(Math.log2(4 * columns));
  for (const cells of [data, queries.data]) for (let at = 0; at < cells.length; at++) cells[at] *= shrink;
  return search(backend, { rows, queries, k }).indices;
}

/** The squared distances from each of the rows `of` to the k farthest of the rows `among`, in any order. */
export function farthestDistances(
  backend: Backend,
  space: Space,
  among: Int32Array,
  k: number,
  of: Int32Array,
): Float64Array {
  const { points, categories } = space;
  const numeric = points.columns - (categories?.columns ?? 0);
  const center = Array.from({ length: numeric }, (_, column) => meanOf(presentCells(points, column, among)));
  const [rows, queries] = [offsetsFrom(center, space, among, 1), offsetsFrom(center, space, of, -1)];
  const distances = allocate(Float64Array, of.length * k, 'the lists of neighbors');
  if (categories === undefined) {
    const farthest = renumber(farthestByReflection(backend, rows, queries, k), among);
    return distances.map((_, at) => squaredDistance(space, of[Math.floor(at / k)], farthest[at]));
  }

  // Categories have no mirror image. Scan from the outermost row inward, until none that is left can be far enough.
  const [radii, reaches] = [presentCells(rows, numeric), presentCells(queries, numeric)];
  const outermostFirst = sequence(among.length).sort((a, b) => radii[b] - radii[a] || a - b);
  for (let query = 0; query < of.length; query++) {
    const first = query * k;
    for (const candidate of outermostFirst) {
      const bound = (radii[candidate] + reaches[query]) ** 2 + categories.columns * categories.mismatch;
      if (bound <= distances[first]) break;
      const distance = squaredDistance(space, of[query], among[candidate]);
      if (distance <= distances[first]) continue;
      let at = first;
      for (; at + 1 < first + k && distances[at + 1] < distance; at++) distances[at] = distances[at + 1];
      distances[at] = distance;
    }
  }
  return distances;
}
