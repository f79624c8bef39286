import type { NumericArray } from '../data/matrix.js';
import { base64 } from './generated/image.js';
import type { ImageKernels, Workspace } from './image.js';
import { type WasmSession, wasmModule } from './wasm.js';

/** Kernels run in whole vectors, and may read and write this many bytes past the end of a buffer. */
const OVERRUN = 64;

/** Those that only WASM has. */
interface WasmKernels extends ImageKernels {
  toFloats(float: boolean, source: number, target: number, cells: number): void;
  fromFloats(float: boolean, source: number, target: number, cells: number): void;
  measure(float: boolean, source: number, cells: number, channels: number, result: number): void;
  firstOutside(source: number, cells: number, low: number, high: number): number;
  multiply(
    ...all: [left: number, right: number, base: number, target: number, rows: number, inner: number, columns: number]
  ): void;
}

/** Each image is copied into the module's memory, changed there at once, and copied out. */
export class WasmWorkspace implements Workspace {
  readonly kernels: WasmKernels;
  readonly results = [];
  private parameters = 0;
  private parameterRoom = 0;
  private byteView = new Uint8Array();
  private floatView = new Float32Array();

  constructor(private readonly wasm: WasmSession<WasmKernels>) {
    this.kernels = wasm.exports;
  }

  /** All of the memory. A view is emptied when the memory grows, so keep none across a kernel's call. */
  get bytes(): Uint8Array {
    if (this.byteView.length === 0) this.byteView = new Uint8Array(this.wasm.exports.memory.buffer);
    return this.byteView;
  }

  get floats(): Float32Array {
    if (this.floatView.length === 0) this.floatView = new Float32Array(this.wasm.exports.memory.buffer);
    return this.floatView;
  }

  view(float: boolean, at: number, cells: number): Uint8Array | Float32Array {
    return float ? this.floats.subarray(at / 4, at / 4 + cells) : this.bytes.subarray(at, at + cells);
  }

  reserve(bytes: number): number {
    return this.wasm.reserve(bytes + OVERRUN);
  }

  keep(array: NumericArray): number {
    return this.wasm.put(array);
  }

  private roomFor(floats: number): number {
    if (floats > this.parameterRoom) {
      this.parameterRoom = 2 * floats;
      this.parameters = this.reserve(4 * this.parameterRoom);
    }
    return this.parameters;
  }

  put(values: ArrayLike<number>): number {
    const address = this.roomFor(values.length);
    this.floats.set(values, address / 4);
    return address;
  }

  open(array: NumericArray, start: number, length: number, room: number): number {
    const cells = array.subarray(start, start + length);
    if (cells instanceof Uint8Array) this.bytes.set(cells, room);
    else this.wasm.write(room, cells);
    return room;
  }

  deliver(address: number, _plane: number, array: NumericArray, start: number, length: number): void {
    if (array instanceof Uint8Array) array.set(this.view(false, address, length), start);
    else this.wasm.read(address, array.subarray(start, start + length));
  }

  findOutside(address: number, cells: number, low: number, high: number): [number, number] | undefined {
    const index = this.kernels.firstOutside(address, cells, low, high);
    return index < 0 ? undefined : [index, this.floats[address / 4 + index]];
  }

  /** For each channel: its least cell, its greatest, the sum, and the sum of squares. They last until the next `put`. */
  measure(float: boolean, source: number, cells: number, channels: number): Float64Array {
    const address = this.roomFor(8 * channels);
    this.kernels.measure(float, source, cells, channels, address);
    return this.wasm.view(Float64Array, address, 4 * channels);
  }

  copy(source: number, target: number, bytes: number): void {
    this.bytes.copyWithin(target, source, source + bytes);
  }

  next(): void {}
}

const inWasm = /* @__PURE__ */ wasmModule<WasmKernels>(base64);

export function paintInWasm(paint: (workspace: Workspace) => void): void {
  inWasm((wasm) => paint(new WasmWorkspace(wasm)));
}
