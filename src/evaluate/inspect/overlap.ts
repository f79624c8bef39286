import type { Run } from '../../backend/run.js';
import { search } from '../../backend/search.js';
import { sequence } from '../../core/allocate.js';
import type { Labels } from '../../data/labels.js';
import { gatherRows, type Matrix } from '../../data/matrix.js';
import type { Column } from '../../models/columns.js';
import { fitScaling, standardize } from '../../models/scaling.js';

/** The shares of a class's rows by how many of their five nearest neighbors are of that class too. */
export interface Overlap {
  /** Four or five. */
  readonly safe: number;
  /** Two or three. */
  readonly borderline: number;
  /** One. */
  readonly rare: number;
  /** None. */
  readonly outlying: number;
}

const NEIGHBORS = 5;

/** Each class's overlap (Napierala and Stefanowski 2016), from its rows among `sample`, in standardized distance. */
export function findOverlap(
  matrix: Matrix,
  columns: readonly Column[],
  labels: Labels,
  sample: Int32Array,
  run: Run,
): Overlap[] {
  const scaling = fitScaling(matrix, columns);
  const cells = standardize(matrix, scaling);
  // Ties go to the earlier row, which in a file sorted by label would always be of one class.
  const order = run.random.fork('ties').shuffle(sequence(matrix.rows));
  const k = Math.min(NEIGHBORS, matrix.rows - 1);
  const { indices } = search(run.backend, {
    rows: gatherRows(cells, order),
    queries: gatherRows(cells, sample),
    k: k + 1,
    categories: { columns: columns.length - scaling.means.length, mismatch: 2 },
  });
  const tallies = labels.classes.map(() => new Array<number>(NEIGHBORS + 1).fill(0));
  for (const [query, row] of sample.entries()) {
    const nearest = Array.from(indices.subarray(query * (k + 1), (query + 1) * (k + 1)), (at) => order[at]);
    const others = nearest.filter((other) => other !== row).slice(0, k);
    const alike = others.filter((other) => labels.codes[other] === labels.codes[row]).length;
    tallies[labels.codes[row]][Math.round((alike * NEIGHBORS) / Math.max(k, 1))]++;
  }
  return tallies.map(([none, one, two, three, four, five]) => {
    const size = none + one + two + three + four + five;
    return { safe: (four + five) / size, borderline: (two + three) / size, rare: one / size, outlying: none / size };
  });
}
