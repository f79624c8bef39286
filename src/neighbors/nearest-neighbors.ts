import { checkResultSize, type RunOptions, runOptions, startRun } from '../backend/run.js';
import { cellScreen } from '../backend/screen.js';
import { type Neighbors, search } from '../backend/search.js';
import { count, fail, within } from '../core/errors.js';
import { choice, type Given, integer, readOptions, structured } from '../core/options.js';
import { type Features, type Input, readFeatures } from '../data/features.js';
import { asFloat64, copyToFloat64, type Matrix } from '../data/matrix.js';
import { unitRows } from './cosine.js';
import { fillMissing } from './impute.js';

const options = {
  k: integer({ about: 'The number of neighbors of each query.', default: 5, min: 1, python: ['n_neighbors'] }),
  queries: structured<Input | undefined>({
    about: 'The rows to find neighbors for. Without them, each row of x gets its neighbors among the other rows.',
    expected: 'rows, in any form that x takes',
    accepts: (value) => typeof value === 'object' && value !== null,
  }),
  metric: choice(['euclidean', 'cosine'], { about: 'The distance between two rows.', default: 'euclidean' }),
};

export type NeighborOptions = Given<typeof options>;

function checkShapes(x: Matrix, queries: Matrix | undefined, k: number): void {
  if (x.rows === 0) fail('INVALID_DATA', 'x has no rows.');
  if (queries !== undefined && queries.rows > 0 && queries.columns !== x.columns) {
    fail('INVALID_DATA', `queries has ${count(queries.columns, 'column')}, but x has ${x.columns}.`);
  }
  const available = queries === undefined ? x.rows - 1 : x.rows;
  if (k > available) {
    const supply =
      queries === undefined ? `each row has only ${count(available, 'other')}` : `x has ${count(available, 'row')}`;
    fail('INVALID_OPTION', `k is ${k}, but ${supply}. Lower k.`);
  }
}

/** The rows searched, then the queries if there are any, with no cell missing. */
function complete(inputs: readonly Features[]): Matrix[] {
  if (inputs.every(({ missing }) => missing === 0)) return inputs.map(({ matrix }) => matrix);
  const copies = inputs.map(({ matrix }) => copyToFloat64(matrix));
  fillMissing(copies[0], copies[1]);
  return copies;
}

/**
 * The exact k nearest rows of `x` for each query, nearest first. Of rows at the same distance, the earlier comes first.
 * A missing cell counts as its column's median in `x`.
 *
 * @example
 * const { indices, distances } = nearestNeighbors([[0, 0], [3, 4], [9, 9]], { k: 1 });
 * // indices: [1, 0, 1], distances: [5, 5, 7.81…]
 */
export function nearestNeighbors(x: Input, given?: NeighborOptions, run?: RunOptions): Neighbors {
  return within('nearestNeighbors', () => {
    const { k, queries, metric } = readOptions(options, given, runOptions);
    const started = startRun(run);
    const screen = cellScreen(started.backend);
    const inputs = [readFeatures(x, 'x', screen)];
    if (queries !== undefined) inputs.push(readFeatures(queries, 'queries', screen));
    checkShapes(inputs[0].matrix, inputs[1]?.matrix, k);
    const queryCount = (inputs[1] ?? inputs[0]).matrix.rows;
    checkResultSize(started, queryCount, queryCount * k * 12);

    const [rows, queryRows] = complete(inputs).map(metric === 'cosine' ? unitRows : asFloat64);
    const neighbors = search(started.backend, { rows, queries: queryRows, k });
    const { distances } = neighbors;
    if (metric === 'cosine') for (let i = 0; i < distances.length; i++) distances[i] = Math.min(distances[i] / 2, 2);
    else for (let i = 0; i < distances.length; i++) distances[i] = Math.sqrt(distances[i]);
    return neighbors;
  });
}
