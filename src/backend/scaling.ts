import type { Matrix } from '../data/matrix.js';
import { base64 } from './generated/scaling.js';
import { type WasmSession, wasmModule } from './wasm.js';

const inWasm = /* @__PURE__ */ wasmModule<{
  addMoments(count: number, width: number, rows: number, moments: number): void;
  rescale(count: number, width: number, farthest: number, steps: number, rows: number, cells: number): void;
}>(base64);

/** Rows enter WASM about this many cells at a time, so that they are read out of the cache. */
const BLOCK_CELLS = 4096;

/** Every block but the last has a multiple of this many rows, which is whole panels of the linear kernel. */
const BLOCK_STEP = 32;

function blockRowsOf({ rows, columns }: Matrix): number {
  return Math.min(rows, BLOCK_STEP * Math.ceil(BLOCK_CELLS / BLOCK_STEP / columns));
}

/** Copies each block in as float64. One spare cell follows it, since the kernels load pairs. */
function eachBlock<Exports>(
  wasm: WasmSession<Exports>,
  x: Matrix,
  use: (address: number, first: number, count: number) => void,
): void {
  const { data, rows, columns } = x;
  const size = blockRowsOf(x);
  const address = wasm.reserve(8 * (size * columns + 1));
  const block = wasm.view(Float64Array, address, size * columns);
  for (let first = 0; first < rows; first += size) {
    const count = Math.min(size, rows - first);
    block.set(count === rows ? data : data.subarray(first * columns, (first + count) * columns));
    use(address, first, count);
  }
}

/** For each column, sums over the cells that are not missing, measured from the first so that no offset hides a spread. */
export type Moments = Readonly<Record<'origins' | 'sizes' | 'sums' | 'squares', Float64Array>>;

export function momentsOf(x: Matrix): Moments {
  const padded = x.columns + (x.columns & 1);
  const all = new Float64Array(4 * padded).fill(Number.NaN, 0, padded);
  inWasm((wasm) => {
    const momentsAt = wasm.put(all);
    eachBlock(wasm, x, (address, _, count) => wasm.exports.addMoments(count, x.columns, address, momentsAt));
    wasm.read(momentsAt, all);
  });
  const [origins, sizes, sums, squares] = [0, 1, 2, 3].map((at) => all.subarray(at * padded, at * padded + x.columns));
  return { origins, sizes, sums, squares };
}

/** Rows that are made a block at a time. The cells that `use` is lent last only until it returns. */
export interface RowBlocks {
  readonly rows: number;
  readonly columns: number;
  /** The most rows in a block. */
  readonly blockRows: number;
  each(use: (cells: Float32Array, first: number) => void): void;
}

/**
 * Each column of the result has four numbers in `steps`: its column of `x`, a shift, a scale, and what a missing cell
 * becomes. Any other becomes (cell − shift) × scale, kept within ±`farthest`.
 */
export function rescaled(x: Matrix, steps: Float64Array, farthest: number): RowBlocks {
  const { rows, columns } = x;
  const blockRows = blockRowsOf(x);
  const each: RowBlocks['each'] = (use) =>
    inWasm((wasm) => {
      const stepsAt = wasm.put(steps);
      const cellsAt = wasm.reserve(4 * blockRows * columns);
      eachBlock(wasm, x, (address, first, count) => {
        wasm.exports.rescale(count, columns, farthest, stepsAt, address, cellsAt);
        use(wasm.view(Float32Array, cellsAt, count * columns), first);
      });
    });
  return { rows, columns, blockRows, each };
}
