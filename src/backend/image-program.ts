/**
 * The addon's side of images. The kernel calls for many images are recorded as a program, and the addon shares the
 * images among its threads. It reads the caller's array and writes the result itself. native/kernels/image.h gives the
 * program's form.
 */
import type { NumericArray } from '../data/matrix.js';
import { type Addon, callAddon, type Machine } from './addon.js';
import type { Backend } from './backend.js';
import type { ImageKernels, Workspace } from './image.js';

interface ImageAddon extends Addon {
  paintImages(
    machine: Machine,
    calls: Float64Array,
    ends: Int32Array,
    scratchBytes: number,
    resultData: NumericArray,
    resultMasks: NumericArray | null,
    constants: Float32Array,
    data: NumericArray,
    masks: NumericArray | null,
  ): number;
}

interface Planes {
  readonly data: NumericArray;
  readonly masks?: NumericArray;
  readonly shape: readonly number[];
}

/** A call starts with its place in this list. */
export const CALLS = [
  'gather',
  'fill',
  'warp',
  'blur',
  'addNoise',
  'scale',
  'mix',
  'saturate',
  'contrast',
  'stretch',
  'equalize',
  'solarize',
  'posterize',
  'copyAlpha',
  'copy',
  'check',
] as const;

/** The address of each segment. The scratch starts at 0. */
export const SEGMENTS = {
  resultData: 2 ** 40,
  resultMasks: 2 ** 41,
  constants: 3 * 2 ** 40,
  data: 2 ** 42,
  masks: 5 * 2 ** 40,
};

/** A program is run once it holds this many numbers, so that its size does not grow with the batch. */
const FULL = 2 ** 18;

const MOST_KEPT = 2 ** 20;

/** A warp reads its field in whole vectors, and so up to this many floats past the constants. */
const OVERRUN = 48;

function withRoom<Numbers extends Float32Array | Float64Array>(array: Numbers, length: number): Numbers {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => Numbers)(2 * length);
  larger.set(array);
  return larger;
}

/** One pair of arrays serves every recording, since fresh ones would cost a small batch more than its pixels. */
let calls = /* @__PURE__ */ new Float64Array(0);
let constants = /* @__PURE__ */ new Float32Array(0);
let callsLength = 0;
let isRecording = false;

function recorderOf(name: (typeof CALLS)[number]): (...values: (number | boolean)[]) => void {
  const code = CALLS.indexOf(name);
  return (...values) => {
    calls = withRoom(calls, callsLength + values.length + 1);
    const into = calls;
    let at = callsLength;
    into[at++] = code;
    for (let index = 0; index < values.length; index++) into[at++] = +values[index];
    callsLength = at;
  };
}

const RECORDERS = /* @__PURE__ */ Object.fromEntries(
  /* @__PURE__ */ CALLS.map((name) => [name, recorderOf(name)]),
) as Record<(typeof CALLS)[number], ReturnType<typeof recorderOf>>;

class Recording implements Workspace {
  readonly kernels: ImageKernels = RECORDERS;
  readonly results = [SEGMENTS.resultData, SEGMENTS.resultMasks];
  /** Whether every check of floats so far has passed. */
  isSound = true;
  private scratchBytes = 0;
  private constantsLength = 0;
  private keptLength = 0;
  private ends: number[] = [];
  private painted = 0;

  constructor(
    private readonly backend: Backend,
    private readonly batch: Planes,
    private readonly result: Planes,
  ) {
    callsLength = 0;
  }

  reserve(bytes: number): number {
    const address = this.scratchBytes;
    this.scratchBytes += 64 * Math.ceil(bytes / 64);
    return address;
  }

  keep(array: NumericArray): number {
    const padded = new Float32Array(Math.ceil(array.byteLength / 4));
    new Uint8Array(padded.buffer).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    const address = this.put(padded);
    this.keptLength = this.constantsLength;
    return address;
  }

  put(values: ArrayLike<number>): number {
    const start = this.constantsLength;
    this.constantsLength += values.length;
    constants = withRoom(constants, this.constantsLength + OVERRUN);
    constants.set(values, start);
    return SEGMENTS.constants + 4 * start;
  }

  open(array: NumericArray, start: number): number {
    return (array === this.batch.data ? SEGMENTS.data : SEGMENTS.masks) + start * array.BYTES_PER_ELEMENT;
  }

  deliver(address: number, plane: number, array: NumericArray, _start: number, length: number): void {
    if (address !== this.results[plane]) this.copy(address, this.results[plane], length * array.BYTES_PER_ELEMENT);
  }

  findOutside(address: number, cells: number, low: number, high: number): undefined {
    RECORDERS.check(address, cells, low, high);
  }

  copy(source: number, target: number, bytes: number): void {
    RECORDERS.copy(source, target, bytes);
  }

  next(): void {
    const { ends, backend } = this;
    ends.push(callsLength);
    const isFull = callsLength + this.constantsLength >= FULL && ends.length >= backend.threads;
    if (isFull || this.painted + ends.length === this.result.shape[0]) this.run();
  }

  private run(): void {
    const { backend, batch, result, painted, ends } = this;
    const partOf = (array: NumericArray) => {
      const cells = array.length / result.shape[0];
      return array.subarray(painted * cells, (painted + ends.length) * cells);
    };
    const paint = () =>
      (backend.addon as ImageAddon).paintImages(
        backend,
        calls,
        new Int32Array(ends),
        this.scratchBytes,
        partOf(result.data),
        result.masks ? partOf(result.masks) : null,
        constants,
        batch.data,
        batch.masks ?? null,
      );
    this.isSound &&= callAddon(paint) === 1;
    this.painted += ends.length;
    this.ends = [];
    this.constantsLength = this.keptLength;
    callsLength = 0;
  }
}

/**
 * Records `paint`, which must make each image of `result` in turn, and runs it. Returns false, with the result unfinished,
 * where the addon has no loops for the backend, or a check of floats fails.
 */
export function paintInAddon(
  backend: Backend,
  batch: Planes,
  result: Planes,
  paint: (workspace: Workspace) => void,
): boolean {
  // SSE2 lacks the shuffles that pixels need, so there WASM is the faster. A getter on a box may call in again.
  if (backend.addon === undefined || backend.simd === 'baseline' || isRecording) return false;
  isRecording = true;
  try {
    const recording = new Recording(backend, batch, result);
    paint(recording);
    return recording.isSound;
  } finally {
    isRecording = false;
    if (calls.length + constants.length > MOST_KEPT) [calls, constants] = [new Float64Array(0), new Float32Array(0)];
  }
}
