import type { Backend } from '../backend/backend.js';
import { search } from '../backend/search.js';
import { sequence } from '../core/allocate.js';
import type { Random } from '../core/random.js';
import { firstAtLeast } from '../core/search-sorted.js';
import { gatherRows, type Matrix } from '../data/matrix.js';
import { positionsByCode, positionsWhere } from '../data/per-row.js';
import { modeOf, presentCells } from '../data/summaries.js';
import { type Space, squaredDistance, subspace } from './space.js';
import { neighborsAmong } from './within.js';

/** Lloyd's rounds stop when the summed squared distance falls by less than this share. */
const TOLERANCE = 1e-4;
const MOST_ROUNDS = 300;

/** Centers are fitted on a sample of this many rows for each. More rows would hardly move them. */
const ROWS_PER_CENTER = 512;

/** The most centers drawn between two searches. */
const BATCH = 256;

/** Each row's nearest center, and its squared distance. */
export interface Clustering {
  readonly indices: Int32Array;
  readonly distances: Float64Array;
}

/**
 * k-means++ (Arthur and Vassilvitskii 2007). It draws many centers from one table of distances, and rejects a draw as
 * often as the centers since then have made it less likely, which leaves the distribution exact.
 * It gives fewer than k where there are fewer distinct rows.
 */
function drawCenters(backend: Backend, space: Space, k: number, random: Random): Int32Array {
  const { rows } = space.points;
  const chosen = [random.below(rows)];
  const nearest = new Float64Array(rows).fill(Infinity);
  const cumulative = new Float64Array(rows);
  for (let searched = 0; chosen.length < k; ) {
    const { distances } = neighborsAmong(backend, space, Int32Array.from(chosen.slice(searched)), 1);
    searched = chosen.length;
    let total = 0;
    for (let row = 0; row < rows; row++) {
      nearest[row] = Math.min(nearest[row], distances[row]);
      total += nearest[row] / rows;
      cumulative[row] = total;
    }
    if (total === 0) break;
    const end = Math.min(k, searched + BATCH);
    for (let rejected = 0; chosen.length < end && rejected < BATCH; ) {
      const row = firstAtLeast(cumulative, (1 - random.uniform()) * total);
      const needed = random.uniform() * nearest[row];
      let center = searched;
      while (center < chosen.length && squaredDistance(space, row, chosen[center]) > needed) center++;
      if (center === chosen.length) chosen.push(row);
      else rejected++;
    }
  }
  return Int32Array.from(chosen);
}

/** Moves a center to its members' mean, and in a categorical column to their mode. */
function recenter({ points, categories }: Space, members: Int32Array, center: Float64Array): void {
  const { data, columns } = points;
  const numeric = columns - (categories?.columns ?? 0);
  center.fill(0);
  for (let at = 0; at < members.length; at++) {
    for (let column = 0, from = members[at] * columns; column < numeric; column++) center[column] += data[from++];
  }
  for (let column = 0; column < numeric; column++) center[column] /= members.length;
  for (let column = numeric; column < columns; column++) center[column] = modeOf(presentCells(points, column, members));
}

function assign(backend: Backend, { points, categories }: Space, centers: Matrix<Float64Array>): Clustering {
  return search(backend, { rows: centers, queries: points, k: 1, categories });
}

function refine(backend: Backend, space: Space, centers: Matrix<Float64Array>): Clustering {
  const { columns } = centers;
  let clustering = assign(backend, space, centers);
  for (let round = 0, before = Infinity; round < MOST_ROUNDS; round++) {
    const { indices, distances } = clustering;
    const cost = distances.reduce((sum, distance) => sum + distance / distances.length, 0);
    if (cost >= before * (1 - TOLERANCE)) break;
    before = cost;
    for (const [center, members] of positionsByCode(indices, centers.rows).entries()) {
      if (members.length > 0) recenter(space, members, centers.data.subarray(center * columns, (center + 1) * columns));
    }
    clustering = assign(backend, space, centers);
  }
  return clustering;
}

/** Gives each empty cluster the row that lies farthest from its own center, among those that are not alone there. */
function fillEmpty({ indices, distances }: Clustering, k: number): void {
  const sizes = Int32Array.from(positionsByCode(indices, k), (members) => members.length);
  const empty = positionsWhere(k, (cluster) => sizes[cluster] === 0);
  if (empty.length === 0) return;
  const farthestFirst = sequence(indices.length).sort((a, b) => distances[b] - distances[a] || a - b);
  for (let at = 0, filled = 0; filled < empty.length; at++) {
    const row = farthestFirst[at];
    if (sizes[indices[row]]-- < 2) continue;
    indices[row] = empty[filled++];
    distances[row] = 0;
  }
}

/**
 * Splits a space into exactly k clusters, none empty, where k is at most its rows. With categorical columns this is
 * k-prototypes (Huang 1998).
 */
export function kmeans(backend: Backend, space: Space, k: number, random: Random): Clustering {
  const { rows } = space.points;
  const size = ROWS_PER_CENTER * k;
  const sample = size < rows ? subspace(space, random.shuffle(sequence(rows), size).slice(0, size).sort()) : space;
  const centers = gatherRows(sample.points, drawCenters(backend, sample, k, random));
  const fitted = refine(backend, sample, centers);
  const clustering = sample === space ? fitted : assign(backend, space, centers);
  fillEmpty(clustering, k);
  return clustering;
}
