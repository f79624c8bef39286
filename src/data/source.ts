import type { Column, Layout } from './columns.js';
import type { Input } from './features.js';
import { countMissing, holdsIntegers, type Matrix } from './matrix.js';

/** Consecutive synthetic rows of a result, encoded like `Features.matrix`. The cells last until the next block. */
export interface Block {
  /** The first one's place in the result. */
  readonly at: number;
  readonly cells: Matrix<Float64Array>;
}

/** The way back to the caller's form. */
export interface Source {
  /** About what one row of a result takes, in typed arrays and on the JavaScript heap. */
  readonly typedBytes: number;
  readonly heapBytes: number;
  /**
   * A result that is a copy of the input rows `seeds`, with the rows of `synthetic` written over it. Where their cell
   * is missing, the seed's stays, in the caller's own spelling.
   */
  write(seeds: Int32Array, synthetic: Iterable<Block>): Input;
  /** For a table: writes `values` over the last cells of a column of a result. */
  replaceLast?(written: Input, column: string, values: ArrayLike<unknown>): void;
}

/** The caller's `x`, checked, as the matrix that every method works on. */
export interface Features {
  /** The columns that are not set aside, in the caller's order. May be the caller's own array: never write to it. */
  readonly matrix: Matrix;
  /** One for each column of the matrix. */
  readonly columns: readonly Column[];
  /** The number of missing cells, which the matrix holds as `NaN`. */
  readonly missing: number;
  /** Absent where the matrix is all there is: the caller's plain `Matrix`, or rows derived from other features. */
  readonly source?: Source;
}

/** The description of a matrix in which every column is a number. */
export function numericColumns({ data, columns }: Matrix): Column[] {
  const integer = holdsIntegers(data);
  const described: Column[] = [];
  for (let name = 0; name < columns; name++) described.push({ name, kind: 'numeric', integer });
  return described;
}

/** Renumbers the codes of categories, a few rows at a time so that each column finds them in the cache. */
function renumber({ data, columns }: Matrix, ranksByColumn: readonly (Int32Array | undefined)[]): void {
  const stretch = 128 * columns;
  for (let start = 0; start < data.length; start += stretch) {
    const end = Math.min(start + stretch, data.length);
    for (let column = 0; column < columns; column++) {
      const ranks = ranksByColumn[column];
      if (ranks === undefined) continue;
      for (let at = start + column; at < end; at += columns) if (data[at] >= 0) data[at] = ranks[data[at] | 0];
    }
  }
}

/**
 * Completes a matrix that a layout's readers have filled, so that no code depends on the order of the rows. With
 * `rounds`, a column of integers stays one.
 */
export function finishReading(matrix: Matrix, { readers }: Layout, rounds: boolean): Features {
  const finished = readers.map((reader) => reader.finish(rounds));
  renumber(
    matrix,
    finished.map(({ ranks }) => ranks),
  );
  const columns = finished.map(({ column }) => column);
  return { matrix, columns, missing: countMissing(matrix) };
}
