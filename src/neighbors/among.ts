import type { Backend } from '../backend/backend.js';
import { type Neighbors, search } from '../backend/search.js';
import type { Features } from '../data/features.js';
import { gatherRows } from '../data/matrix.js';
import { fillMissing } from './impute.js';

/** Each of the chosen rows' k nearest among the others. Indices are positions in `rows`, and distances are squared. */
export function neighborsAmong(backend: Backend, features: Features, rows: Int32Array, k: number): Neighbors {
  const gathered = gatherRows(features.matrix, rows);
  if (features.missing > 0) fillMissing(gathered);
  return search(backend, { rows: gathered, k });
}
