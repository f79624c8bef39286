import type { Run } from '../../backend/run.js';
import type { Dataset } from '../../data/dataset.js';
import type { Space } from '../../neighbors/space.js';
import { neighborsWithin } from '../../neighbors/within.js';
import { limitNeighbors } from '../per-class.js';

/** For each of `rows`, the share of its nearest neighbors in the whole space that have another class. */
export function foreignShares(
  { labels: { codes } }: Dataset,
  space: Space,
  rows: Int32Array,
  option: string,
  wanted: number,
  run: Run,
): Float64Array {
  const k = limitNeighbors(run, option, wanted, 'the data', codes.length);
  const { indices } = neighborsWithin(run.backend, space, k, rows);
  const shares = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) {
    let foreign = 0;
    for (let rank = 0; rank < k; rank++) if (codes[indices[at * k + rank]] !== codes[rows[at]]) foreign++;
    shares[at] = foreign / k;
  }
  return shares;
}
