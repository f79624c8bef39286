import { allocate } from '../core/allocate.js';
import type { Matrix } from '../data/matrix.js';
import { type Addon, callAddon, type Machine } from './addon.js';
import type { Backend } from './backend.js';
import { base64 } from './generated/rbf.js';
import { wasmModule } from './wasm.js';

/**
 * Rows between which a Gaussian kernel is taken. Each has `numeric` cells, then category codes, then half of the squared
 * length of those cells. The kernel is 2 ^ −(half of the squared distance + `mismatch` for each code that differs).
 */
export interface Points extends Matrix<Float32Array> {
  readonly numeric: number;
  readonly mismatch: number;
}

/** An SVM's dual problem, or a part of it. A coefficient is a row's multiplier times its label of ±1. */
export interface Dual {
  readonly points: Points;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly coefficients: Float64Array;
  /** The objective's derivative by each coefficient: the row's label, less its kernel sum. */
  readonly slopes: Float64Array;
}

type Space = [width: number, numeric: number, mismatch: number];

interface RbfAddon extends Addon {
  rbfSums(
    machine: Machine,
    ...rest: [...Space, centers: Float32Array, coefficients: Float32Array, queries: Float32Array, sums: Float64Array]
  ): void;
}

const inWasm = /* @__PURE__ */ wasmModule<{
  rbfSums(...all: [...Space, ...addressesAndCounts: number[]]): void;
  optimizeBlock(...all: [...Space, count: number, tolerance: number, mostSteps: number, ...addresses: number[]]): void;
}>(base64);

const spaceOf = ({ columns, numeric, mismatch }: Points): Space => [columns, numeric, mismatch];

/** For each query, the sum over the centers of coefficient × kernel. */
export function rbfSums(backend: Backend, centers: Points, coefficients: Float32Array, queries: Points): Float64Array {
  const sums = allocate(Float64Array, queries.rows, 'the scores');
  const addon = backend.addon as RbfAddon | undefined;
  if (addon !== undefined) {
    callAddon(() => addon.rbfSums(backend, ...spaceOf(centers), centers.data, coefficients, queries.data, sums));
    return sums;
  }
  return inWasm((wasm) => {
    const [centersAt, coefficientsAt, queriesAt] = [centers.data, coefficients, queries.data].map(wasm.put, wasm);
    const sumsAt = wasm.reserve(sums.byteLength);
    wasm.exports.rbfSums(...spaceOf(centers), centersAt, coefficientsAt, centers.rows, queriesAt, queries.rows, sumsAt);
    wasm.read(sumsAt, sums);
    return sums;
  });
}

/** Improves the coefficients of a small problem, in place. Its slopes are left as they were. */
export function optimizeBlock(block: Dual, tolerance: number, mostSteps: number): void {
  const { points, slopes, lower, upper, coefficients } = block;
  inWasm((wasm) => {
    const addresses = [points.data, slopes, lower, upper, coefficients].map(wasm.put, wasm);
    wasm.exports.optimizeBlock(...spaceOf(points), points.rows, tolerance, mostSteps, ...addresses);
    wasm.read(addresses[4], coefficients);
  });
}
