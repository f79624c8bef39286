import { type ArrayType, allocate } from '../core/allocate.js';

export type NumericArray =
  | Float64Array
  | Float32Array
  | Int32Array
  | Uint32Array
  | Int16Array
  | Uint16Array
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray;

/** Rows of numbers in one typed array, row after row. `NaN` is a missing cell. */
export interface Matrix<Cells extends NumericArray = NumericArray> {
  readonly data: Cells;
  readonly rows: number;
  readonly columns: number;
}

const numericTypes = {
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
};

export type NumericTypeName = keyof typeof numericTypes;

/** Unlike `instanceof` and `constructor`, this sees through a `Buffer` and an array from another realm. */
export function typeNameOf(array: NumericArray): NumericTypeName {
  return array[Symbol.toStringTag];
}

export function isNumericArray(value: unknown): value is NumericArray {
  return ArrayBuffer.isView(value) && Object.hasOwn(numericTypes, typeNameOf(value as NumericArray));
}

export function holdsIntegers(array: NumericArray): boolean {
  return !typeNameOf(array).startsWith('Float');
}

/** The least and the greatest cell that an array can hold. */
export function rangeOf(array: NumericArray): [number, number] {
  const name = typeNameOf(array);
  if (name === 'Float64Array') return [-Number.MAX_VALUE, Number.MAX_VALUE];
  if (name === 'Float32Array') return [-3.4028234663852886e38, 3.4028234663852886e38];
  const span = 2 ** (8 * array.BYTES_PER_ELEMENT);
  return name.startsWith('Uint') ? [0, span - 1] : [-span / 2, span / 2 - 1];
}

export function typeOf<Cells extends NumericArray>(array: Cells): ArrayType<Cells> {
  return numericTypes[typeNameOf(array)] as ArrayType<NumericArray> as ArrayType<Cells>;
}

/** A zeroed array with the element type of `model`. */
export function allocateLike<Cells extends NumericArray>(model: Cells, length: number, what: string): Cells {
  return allocate(typeOf(model), length, what);
}

/** A zeroed matrix to work in. */
export function allocateMatrix(rows: number, columns: number): Matrix<Float64Array> {
  return { data: allocate(Float64Array, rows * columns, 'a working copy of the rows'), rows, columns };
}

/** From this many cells, one bulk copy beats a loop. */
const LONG_COPY = 24;

/** Consecutive rows, as those of a fold mostly are, move as one. */
function copyRowsInto<Cells extends NumericArray>(
  copy: Cells,
  { data, columns }: Matrix,
  rows: Int32Array,
): Matrix<Cells> {
  for (let first = 0, next = 1; first < rows.length; first = next++) {
    while (next < rows.length && rows[next] === rows[next - 1] + 1) next++;
    const start = rows[first] * columns;
    const end = start + (next - first) * columns;
    if (end - start >= LONG_COPY) copy.set(data.subarray(start, end), first * columns);
    else for (let from = start, to = first * columns; from < end; from++) copy[to++] = data[from];
  }
  return { data: copy, rows: rows.length, columns };
}

/** The chosen rows in float64, as a copy. */
export function gatherRows(matrix: Matrix, rows: Int32Array): Matrix<Float64Array> {
  return copyRowsInto(allocateMatrix(rows.length, matrix.columns).data, matrix, rows);
}

/** The chosen rows in their own element type, as a copy. */
export function pickRows<Cells extends NumericArray>(matrix: Matrix<Cells>, rows: Int32Array): Matrix<Cells> {
  return copyRowsInto(allocateLike(matrix.data, rows.length * matrix.columns, 'a copy of the rows'), matrix, rows);
}

/** The sum of the squares, with no branch for each cell. One `NaN` or huge cell shows in it. */
export function sumOfSquares(cells: NumericArray): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  let at = 0;
  for (const end = cells.length - 3; at < end; at += 4) {
    a += cells[at] * cells[at];
    b += cells[at + 1] * cells[at + 1];
    c += cells[at + 2] * cells[at + 2];
    d += cells[at + 3] * cells[at + 3];
  }
  for (; at < cells.length; at++) a += cells[at] * cells[at];
  return a + b + c + d;
}

export function countMissing({ data }: Matrix): number {
  if (!Number.isNaN(sumOfSquares(data))) return 0;
  let missing = 0;
  for (let at = 0; at < data.length; at++) if (Number.isNaN(data[at])) missing++;
  return missing;
}

/** The matrix in float64, as a copy. */
export function copyToFloat64({ data, rows, columns }: Matrix): Matrix<Float64Array> {
  const copy = allocate(Float64Array, data.length, 'a working copy of the rows');
  copy.set(data);
  return { data: copy, rows, columns };
}

/** The matrix in float64: itself where it already is, so never write to the result. */
export function asFloat64(matrix: Matrix): Matrix<Float64Array> {
  return typeNameOf(matrix.data) === 'Float64Array' ? (matrix as Matrix<Float64Array>) : copyToFloat64(matrix);
}
