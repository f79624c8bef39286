import { allocate } from '../core/allocate.js';
import { count, fail } from '../core/errors.js';
import type { Matrix } from '../data/matrix.js';
import { type Addon, callAddon, type Machine } from './addon.js';
import type { Backend } from './backend.js';
import { base64 } from './generated/search.js';
import { wasmModule } from './wasm.js';

/** The k nearest rows of each query, nearest first, with query `i` at `i × k`. */
export interface Neighbors {
  readonly indices: Int32Array;
  readonly distances: Float64Array;
}

const STRATEGIES = ['automatic', 'walk', 'filter'] as const;

/** Past this, a squared distance could overflow. */
const MOST_COLUMNS = 10_000_000;

export interface SearchRequest {
  /** Every cell is within ±1e150, and none is missing. */
  readonly rows: Matrix<Float64Array>;
  /** Without them, each row is a query, and is left out of its own list. */
  readonly queries?: Matrix<Float64Array>;
  /** At least 1, and at most the rows that a query may have. */
  readonly k: number;
  /** The last `columns` columns hold category codes, and each adds `mismatch` where two rows differ. */
  readonly categories?: { readonly columns: number; readonly mismatch: number };
  /** A query with fewer than k rows within this squared distance may be given row 0, at infinity, k times. */
  readonly reach?: number;
  /** Every strategy gives the same result. Naming one lets a test reach it with a small input. */
  readonly strategy?: (typeof STRATEGIES)[number];
}

type Shape = [columns: number, numeric: number, mismatch: number, k: number, reach: number, strategy: number];
type Arrays = [rows: Float64Array, queries: Float64Array | null, indices: Int32Array, distances: Float64Array];
type Addresses = [
  rows: number,
  rowCount: number,
  queries: number,
  queryCount: number,
  indices: number,
  distances: number,
];

interface SearchAddon extends Addon {
  search(machine: Machine, ...rest: [...Shape, ...Arrays]): void;
}

const inWasm = wasmModule<{ findNeighbors(...all: [...Shape, ...Addresses]): void }>(base64);

/** The exact neighbors, ordered by (squared distance, row). The distances come back squared. */
export function search(backend: Backend, request: SearchRequest): Neighbors {
  const { rows, queries, k, categories, reach = Infinity, strategy = 'automatic' } = request;
  const { columns } = rows;
  if (columns > MOST_COLUMNS) {
    fail(
      'TOO_LARGE',
      `x has ${count(columns, 'column')}, but a search takes ${count(MOST_COLUMNS, 'column')} at most.`,
    );
  }
  const numeric = columns - (categories?.columns ?? 0);
  const shape: Shape = [columns, numeric, categories?.mismatch ?? 0, k, reach, STRATEGIES.indexOf(strategy)];
  const queryCount = (queries ?? rows).rows;
  const indices = allocate(Int32Array, queryCount * k, 'the lists of neighbors');
  const distances = allocate(Float64Array, queryCount * k, 'the lists of neighbors');

  const addon = backend.addon as SearchAddon | undefined;
  if (addon !== undefined) {
    addon.adviseHugePages(indices);
    addon.adviseHugePages(distances);
    callAddon(() => addon.search(backend, ...shape, rows.data, queries?.data ?? null, indices, distances));
    return { indices, distances };
  }
  return inWasm((wasm) => {
    const indicesAt = wasm.reserve(indices.byteLength);
    const distancesAt = wasm.reserve(distances.byteLength);
    const rowsAt = wasm.put(rows.data);
    const queriesAt = queries === undefined ? rowsAt : wasm.put(queries.data);
    wasm.exports.findNeighbors(...shape, rowsAt, rows.rows, queriesAt, queryCount, indicesAt, distancesAt);
    wasm.read(indicesAt, indices);
    wasm.read(distancesAt, distances);
    return { indices, distances };
  });
}
