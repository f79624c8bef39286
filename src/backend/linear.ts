import { allocate } from '../core/allocate.js';
import { base64 } from './generated/linear.js';
import type { RowBlocks } from './scaling.js';
import { wasmModule } from './wasm.js';

/** Rows, as a linear model with `outputs` × `stride` weights sees them. */
export interface LinearRows {
  /** Each row is `numeric` cells, and then the positions of the weights that its categories add. */
  readonly rows: RowBlocks;
  readonly numeric: number;
  /** One output scores class 1, against a score of 0 for class 0. */
  readonly outputs: number;
  /** The weights of each output, of which the last is its intercept. */
  readonly stride: number;
}

export interface LinearProblem extends LinearRows {
  readonly codes: Int32Array;
  readonly rowWeights: Float64Array;
}

const inWasm = /* @__PURE__ */ wasmModule<{
  readonly PANEL: WebAssembly.Global;
  packPanels(count: number, width: number, numeric: number, rows: number, panels: number): void;
  linearMargins(...sizesThenAddresses: number[]): void;
  linearLoss(...sizesThenAddresses: number[]): number;
}>(base64);

const roundUp = (size: number, step: number) => step * Math.ceil(size / step);

/** Each row's margin for each class. */
export function linearMargins({ rows, numeric, outputs, stride }: LinearRows, weights: Float64Array): Float64Array {
  const { columns } = rows;
  const classes = Math.max(2, outputs);
  const margins = allocate(Float64Array, rows.rows * classes, 'the scores');
  inWasm((wasm) => {
    const padded = roundUp(rows.blockRows, wasm.exports.PANEL.value);
    const weightsAt = wasm.put(weights);
    const blockAt = wasm.reserve(4 * padded * columns);
    const panelsAt = wasm.reserve(4 * padded * columns);
    const marginsAt = wasm.reserve(8 * padded * classes);
    const firstAt = marginsAt + 8 * (classes - outputs);
    wasm.view(Float64Array, marginsAt, rows.blockRows * classes).fill(0);
    rows.each((cells, first) => {
      const count = cells.length / columns;
      wasm.write(blockAt, cells);
      wasm.exports.packPanels(count, columns, numeric, blockAt, panelsAt);
      wasm.exports.linearMargins(count, columns, numeric, outputs, stride, classes, panelsAt, weightsAt, firstAt);
      margins.set(wasm.view(Float64Array, marginsAt, count * classes), first * classes);
    });
  });
  return margins;
}

/**
 * Sums the weighted losses of all rows, or of about one in `every`, and writes the gradient. The loss is a softmax's,
 * or the hinge of a lone output for the class `hinged` against the rest. Each row's part has the precision of float32.
 */
export type LinearLoss = (weights: Float64Array, gradient: Float64Array, every: number, hinged?: number) => number;

/** Loads the rows once, and lends `use` their loss. */
export function withLinearLoss<Result>(
  { rows, numeric, codes, rowWeights, outputs, stride }: LinearProblem,
  use: (lossAt: LinearLoss) => Result,
): Result {
  return inWasm((wasm) => {
    const { columns } = rows;
    const panel = wasm.exports.PANEL.value;
    const padded = roundUp(rows.rows, panel);
    const size = outputs * stride;
    const lengths = [padded * columns, padded, padded, size, (outputs + 1) * panel, 4 * (size + 1)];
    const addresses = lengths.map((length) => wasm.reserve(4 * length));
    const [panelsAt, codesAt, rowWeightsAt, weightsAt, , gradientAt] = addresses;
    const blockAt = wasm.reserve(4 * rows.blockRows * columns);
    wasm.view(Int32Array, codesAt, padded).fill(0, rows.rows).set(codes);
    wasm.view(Float32Array, rowWeightsAt, padded).fill(0, rows.rows).set(rowWeights);
    rows.each((cells, first) => {
      wasm.write(blockAt, cells);
      wasm.exports.packPanels(cells.length / columns, columns, numeric, blockAt, panelsAt + 4 * first * columns);
    });
    return use((weights, gradient, every, hinged = -1) => {
      wasm.view(Float32Array, weightsAt, size).set(weights);
      const total = wasm.exports.linearLoss(hinged, every, padded, columns, numeric, outputs, stride, ...addresses);
      wasm.read(gradientAt, gradient);
      return total;
    });
  });
}
