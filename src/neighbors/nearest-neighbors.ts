import { checkResultSize, type RunOptions, runOptions, startRun } from '../backend/run.js';
import { cellScreen } from '../backend/screen.js';
import { type Neighbors, search } from '../backend/search.js';
import { count, fail, show, within } from '../core/errors.js';
import { choice, type Given, integer, readOptions, structured } from '../core/options.js';
import type { Column } from '../data/columns.js';
import { type Features, type Input, readFeatures } from '../data/features.js';
import { allocateMatrix, type Matrix } from '../data/matrix.js';
import { presentCells } from '../data/summaries.js';
import { type AsyncOptions, asyncOptions, callAsync } from '../pool/call.js';
import { unitRows } from './cosine.js';
import { scaleOption, spaceOf } from './space.js';

const options = {
  k: integer({ about: 'The number of neighbors of each query.', default: 5, min: 1, python: ['n_neighbors'] }),
  queries: structured<Input | undefined>({
    about: 'The rows to find neighbors for. Without them, each row of x gets its neighbors among the other rows.',
    expected: 'rows, in any form that x takes',
    accepts: (value) => typeof value === 'object' && value !== null,
  }),
  metric: choice(['euclidean', 'cosine'], { about: 'The distance between two rows.', default: 'euclidean' }),
  scale: scaleOption,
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

/** The queries under the columns of x: matched by name, and with one more code for the categories that x lacks. */
function alignQueries({ columns }: Features, queries: Features): Features {
  const { matrix } = queries;
  const names = queries.columns.map(({ name }) => name);
  const isPlain = (column: Column, at: number) => column.kind === 'numeric' && column.name === names[at];
  if (columns.every(isPlain) && queries.columns.every(isPlain)) return queries;
  const aligned = allocateMatrix(matrix.rows, columns.length);
  for (const [column, own] of matrix.rows > 0 ? columns.entries() : []) {
    const at = names.indexOf(own.name);
    if (at < 0)
      fail('INVALID_DATA', `queries has no column ${show(own.name)}. Give it the same form and columns as x.`);
    const theirs = queries.columns[at];
    if (theirs.kind !== own.kind && presentCells(matrix, at).length > 0) {
      fail('INVALID_DATA', `column ${show(own.name)} is ${own.kind} in x, but ${theirs.kind} in queries.`);
    }
    const codes = new Map('levels' in own ? own.levels.map((level, code) => [level, code]) : []);
    const recoded = 'levels' in theirs ? theirs.levels.map((level) => codes.get(level) ?? codes.size + 1) : [];
    for (let row = 0; row < matrix.rows; row++) {
      const cell = matrix.data[row * matrix.columns + at];
      aligned.data[row * columns.length + column] = recoded[cell] ?? cell;
    }
  }
  return { ...queries, matrix: aligned };
}

/**
 * The exact k nearest rows of `x` for each query, nearest first. Of rows at the same distance, the earlier comes first.
 * A missing number counts as its column's median in `x`. Each category that differs adds the squared median of the
 * numeric columns' standard deviations to the squared distance.
 *
 * @example
 * const { indices, distances } = nearestNeighbors([[0, 0], [3, 4], [9, 9]], { k: 1 });
 * // indices: [1, 0, 1], distances: [5, 5, 7.81…]
 */
export function nearestNeighbors(x: Input, given?: NeighborOptions, run?: RunOptions): Neighbors {
  return within('nearestNeighbors', () => {
    const { k, metric, scale, ...rest } = readOptions(options, given, runOptions);
    const started = startRun(run);
    const screen = cellScreen(started.backend);
    const features = readFeatures(x, 'x', screen);
    const asked = rest.queries && readFeatures(rest.queries, 'queries', screen);
    checkShapes(features.matrix, asked?.matrix, k);
    const queryCount = (asked ?? features).matrix.rows;
    checkResultSize(started, queryCount, queryCount * k * 12);

    const { points, queries, categories } = spaceOf(features, scale, undefined, asked && alignQueries(features, asked));
    if (metric === 'cosine' && categories)
      fail('INVALID_OPTION', 'x has categories, which have no cosine. Use "euclidean".');
    const place = (matrix: Matrix<Float64Array>) => (metric === 'cosine' ? unitRows(matrix) : matrix);
    const neighbors = search(started.backend, {
      rows: place(points),
      queries: queries && place(queries),
      k,
      categories,
    });
    const { distances } = neighbors;
    if (metric === 'cosine') for (let i = 0; i < distances.length; i++) distances[i] = Math.min(distances[i] / 2, 2);
    else for (let i = 0; i < distances.length; i++) distances[i] = Math.sqrt(distances[i]);
    return neighbors;
  });
}

/**
 * `nearestNeighbors`, on the worker pool.
 *
 * @example
 * const { indices, distances } = await nearestNeighborsAsync(x, { k: 10 }, { signal });
 */
export function nearestNeighborsAsync(x: Input, given?: NeighborOptions, run?: AsyncOptions): Promise<Neighbors> {
  return callAsync<Neighbors>('nearestNeighbors', () => ({
    operation: 'nearestNeighbors',
    data: { x },
    options: readOptions(options, given, { ...runOptions, ...asyncOptions }),
    run,
  }));
}
