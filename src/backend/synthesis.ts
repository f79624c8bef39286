import {
  allocateLike,
  type Matrix,
  type NumericArray,
  type NumericTypeName,
  typeNameOf,
  typeOf,
} from '../data/matrix.js';
import type { Origin } from '../data/origin.js';
import { type Addon, callAddon, type Machine } from './addon.js';
import type { Backend } from './backend.js';
import { base64 } from './generated/synthesis.js';
import { unclearedBuffer } from './host.js';
import { wasmModule } from './wasm.js';

type Recipe = [seeds: Int32Array, neighbors: Int32Array, steps: Float64Array];

interface SynthesisAddon extends Addon {
  synthesize(machine: Machine, columns: number, ...rest: [...Recipe, source: NumericArray, output: NumericArray]): void;
}

const inWasm = wasmModule<{
  blend(type: number, columns: number, count: number, ...addresses: [number, number, number, number, number]): void;
}>(base64);

const WASM_TYPES: Record<NumericTypeName, number> = {
  Float64Array: 0,
  Float32Array: 1,
  Int32Array: 2,
  Uint32Array: 3,
  Int16Array: 4,
  Uint16Array: 5,
  Int8Array: 6,
  Uint8Array: 7,
  Uint8ClampedArray: 7,
};

/** WASM blends this much at a time, so that it is copied out of the cache and not out of memory. */
const CHUNK_BYTES = 2 ** 17;

/** Below this many cells, a loop is faster than making a view. */
const SHORT_COPY = 48;

function copyCells(from: NumericArray, start: number, to: NumericArray, at: number, length: number): void {
  if (length >= SHORT_COPY) to.set(from.subarray(start, start + length), at);
  else for (let i = 0; i < length; i++) to[at + i] = from[start + i];
}

/** Copies never enter WASM. Those of consecutive rows move as one. */
function copyRows({ data, columns }: Matrix, { row, neighbor }: Origin, output: NumericArray): void {
  for (let first = 0, next = 1; first < row.length; first = next++) {
    if (neighbor[first] >= 0) continue;
    while (next < row.length && neighbor[next] < 0 && row[next] === row[next - 1] + 1) next++;
    copyCells(data, row[first] * columns, output, first * columns, (next - first) * columns);
  }
}

/** Only the parents are copied into WASM, once each. */
function blendInWasm({ data, rows, columns }: Matrix, { row, neighbor, step }: Origin, output: NumericArray): void {
  const parents: number[] = [];
  const slotAfter = new Int32Array(rows);
  for (let i = 0; i < row.length; i++) {
    if (neighbor[i] < 0) continue;
    slotAfter[row[i]] ||= parents.push(row[i]);
    slotAfter[neighbor[i]] ||= parents.push(neighbor[i]);
  }
  if (parents.length === 0) return;

  inWasm((wasm) => {
    const rowBytes = columns * data.BYTES_PER_ELEMENT;
    const chunk = Math.ceil(CHUNK_BYTES / rowBytes);
    const [seedsAt, neighborsAt, stepsAt, blendsAt] = [4, 4, 8, rowBytes].map((bytes) => wasm.reserve(chunk * bytes));
    const parentsAt = wasm.reserve(parents.length * rowBytes);
    const source = wasm.viewLike(data, parentsAt, parents.length * columns);
    for (let slot = 0; slot < parents.length; slot++) {
      copyCells(data, parents[slot] * columns, source, slot * columns, columns);
    }
    const seeds = wasm.view(Int32Array, seedsAt, chunk);
    const neighbors = wasm.view(Int32Array, neighborsAt, chunk);
    const steps = wasm.view(Float64Array, stepsAt, chunk);
    const blends = wasm.viewLike(data, blendsAt, chunk * columns);
    const type = WASM_TYPES[typeNameOf(data)];
    for (let first = 0, size = 0; first < row.length; first += Math.max(size, 1)) {
      for (size = 0; size < chunk && first + size < row.length && neighbor[first + size] >= 0; size++) {
        seeds[size] = slotAfter[row[first + size]] - 1;
        neighbors[size] = slotAfter[neighbor[first + size]] - 1;
        steps[size] = step[first + size];
      }
      if (size === 0) continue;
      wasm.exports.blend(type, columns, size, seedsAt, neighborsAt, stepsAt, parentsAt, blendsAt);
      copyCells(blends, 0, output, first * columns, size * columns);
    }
  });
}

/** A fresh array that is about to be filled. With the addon, a large one gets huge pages, which fill far faster. */
export function allocateOutput<Cells extends NumericArray>(backend: Backend, model: Cells, length: number): Cells {
  const output = allocateLike(model, length, 'the result');
  backend.addon?.adviseHugePages(output);
  return output;
}

/** Clearing less than this costs no more than avoiding it. */
const WORTH_SPARING = 2 ** 16;

/** As `allocateOutput`, but it may hold whatever the process freed. The caller must write every cell before it returns. */
export function allocateUncleared<Cells extends NumericArray>(backend: Backend, model: Cells, length: number): Cells {
  const bytes = length * model.BYTES_PER_ELEMENT;
  const buffer = bytes < WORTH_SPARING ? undefined : unclearedBuffer(bytes);
  if (buffer === undefined) return allocateOutput(backend, model, length);
  const output = new (typeOf(model))(buffer, 0, length);
  backend.addon?.adviseHugePages(output);
  return output;
}

/**
 * Writes the rows that `origin` describes into `output`, which has the source's element type. Blends are computed in
 * float64. A cell that is missing in either parent takes the seed's, and integer types round half to even.
 */
export function synthesize(backend: Backend, source: Matrix, origin: Origin, output: NumericArray): void {
  const addon = backend.addon as SynthesisAddon | undefined;
  if (addon === undefined) {
    copyRows(source, origin, output);
    blendInWasm(source, origin, output);
  } else {
    const { row, neighbor, step } = origin;
    callAddon(() => addon.synthesize(backend, source.columns, row, neighbor, step, source.data, output));
  }
}
