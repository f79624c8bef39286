import type { Run } from '../../backend/run.js';
import type { Dataset } from '../../data/dataset.js';
import type { Space } from '../../neighbors/space.js';
import { neighborsWithin } from '../../neighbors/within.js';
import { growingRows, limitNeighbors } from '../per-class.js';
import type { Target } from '../target.js';

/**
 * By input row, for every class that `target` grows: the share of the row's nearest neighbors in the whole space that
 * have another class. One search serves all of the classes.
 */
export function foreignShares(
  dataset: Dataset,
  space: Space,
  target: Target,
  option: string,
  wanted: number,
  run: Run,
): Float64Array {
  const { codes } = dataset.labels;
  const rows = growingRows(dataset, target, run);
  const k = limitNeighbors(run, option, wanted, 'the data', codes.length);
  const { indices } = neighborsWithin(run.backend, space, k, rows);
  const shares = new Float64Array(codes.length);
  for (let at = 0; at < rows.length; at++) {
    let foreign = 0;
    for (let rank = 0; rank < k; rank++) if (codes[indices[at * k + rank]] !== codes[rows[at]]) foreign++;
    shares[rows[at]] = foreign / k;
  }
  return shares;
}
