import type { Matrix } from '../data/matrix.js';
import { base64 } from './generated/linear.js';
import { wasmModule } from './wasm.js';

export interface LinearProblem {
  /** With one output, class 1 against class 0. With more, a softmax, or a hinge for each class against the rest. */
  readonly loss: 'log' | 'hinge';
  /** Each row is `numeric` cells, and then the positions of the weights that its categories add. */
  readonly rows: Matrix<Float32Array>;
  readonly numeric: number;
  readonly codes: Int32Array;
  readonly rowWeights: Float64Array;
  readonly outputs: number;
  /** The weights of each output, of which the last is its intercept. */
  readonly stride: number;
}

const inWasm = /* @__PURE__ */ wasmModule<{
  readonly BATCH: WebAssembly.Global;
  linearLoss(isHinge: boolean, ...sizesThenAddresses: number[]): number;
}>(base64);

/** Loads the rows once, and lends `use` the function that sums their weighted losses and writes the gradient. */
export function withLinearLoss<Result>(
  { loss, rows, numeric, codes, rowWeights, outputs, stride }: LinearProblem,
  use: (lossAt: (weights: Float64Array, gradient: Float64Array) => number) => Result,
): Result {
  return inWasm((wasm) => {
    const sizes = [rows.rows, rows.columns, numeric, outputs, stride];
    const padding = new Float32Array(3 * rows.columns);
    const rowsAt = wasm.reserve(rows.data.byteLength + padding.byteLength);
    wasm.write(rowsAt, rows.data);
    wasm.write(rowsAt + rows.data.byteLength, padding);
    const inputs = [rowsAt, wasm.put(codes), wasm.put(rowWeights)];
    const scratch = [stride, stride, wasm.exports.BATCH.value].map((length) => wasm.reserve(8 * outputs * length));
    return use((weights, gradient) => {
      wasm.write(scratch[0], weights);
      const total = wasm.exports.linearLoss(loss === 'hinge', ...sizes, ...inputs, ...scratch);
      wasm.read(scratch[1], gradient);
      return total;
    });
  });
}
