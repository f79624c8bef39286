import type { Backend } from '../backend/backend.js';
import { once } from '../core/once.js';
import type { Dataset } from '../data/dataset.js';
import { pick, positionsWhere } from '../data/per-row.js';
import type { Space } from '../neighbors/space.js';
import { neighborsAmong, neighborsWithin } from '../neighbors/within.js';
import { rowsOutside } from './per-class.js';

/** With more classes than this, one search for this many neighbors of every row beats a search for each class. */
const FEW_CLASSES = 8;

/** Gives a function that finds, for some rows of one class, the nearest row of any other class. */
export function rivalFinder(
  dataset: Dataset,
  space: () => Space,
  backend: Backend,
): (code: number, rows: Int32Array) => Int32Array {
  const { codes, counts } = dataset.labels;
  const search = (code: number, rows: Int32Array) =>
    neighborsAmong(backend, space(), rowsOutside(dataset, code), 1, rows).indices;
  if (counts.filter(Boolean).length <= FEW_CLASSES) return search;

  const lists = once(() => neighborsWithin(backend, space(), FEW_CLASSES).indices);
  return (code, rows) => {
    const isRival = (other: number) => codes[other] !== code;
    const rivals = rows.map(
      (row) =>
        lists()
          .subarray(row * FEW_CLASSES, (row + 1) * FEW_CLASSES)
          .find(isRival) ?? -1,
    );
    const sheltered = positionsWhere(rows.length, (at) => rivals[at] < 0);
    if (sheltered.length === 0) return rivals;
    for (const [at, rival] of search(code, pick(rows, sheltered)).entries()) rivals[sheltered[at]] = rival;
    return rivals;
  };
}
