import type { NumericArray } from '../data/matrix.js';

/** What a warp shows beyond the source's edges. */
export const BORDERS = ['constant', 'edge', 'reflect'] as const;

/** How a warp reads between pixels: bilinear in either cell type, or the nearest pixel of any type. */
export const SAMPLINGS = ['bytes', 'floats', 'nearest'] as const;

type Size = [height: number, width: number];

/** `float` says whether cells are float32 or bytes. The source and the target are different buffers. */
type Cells = [float: boolean, source: number, target: number, cells: number];

/** The pixel loops, over addresses. assembly/kernels/image describes each. The addon has a twin of each. */
export interface ImageKernels {
  gather(
    source: number,
    stepX: number,
    stepY: number,
    target: number,
    stride: number,
    ...area: [...Size, pixelBytes: number]
  ): void;
  fill(pixel: number, target: number, stride: number, ...area: [...Size, pixelBytes: number]): void;
  warp(
    ...all: [
      source: number,
      ...Size,
      pixelBytes: number,
      target: number,
      ...Size,
      matrix: number,
      field: number,
      sampling: number,
      border: number,
      color: number,
    ]
  ): void;
  blur(
    float: boolean,
    source: number,
    target: number,
    ...rest: [...Size, channels: number, taps: number, radius: number]
  ): void;
  addNoise(...all: [...Cells, state: number, sigma: number]): void;
  scale(...all: [...Cells, lines: number]): void;
  mix(...all: [...Cells, other: number, share: number]): void;
  saturate(...all: [...Cells, channels: number, factor: number]): void;
  contrast(...all: [...Cells, channels: number, factor: number]): void;
  stretch(...all: [...Cells, channels: number]): void;
  solarize(...all: [...Cells, level: number]): void;
  posterize(...all: [...Cells, bits: number]): void;
  equalize(...all: [...Cells, channels: number]): void;
  copyAlpha(...all: Cells): void;
}

/**
 * Where images are worked on, one after another. An address is a number of bytes, good only in its own workspace.
 * In WASM a kernel runs at once. For the addon it is recorded, and so nothing can be read back.
 */
export interface Workspace {
  readonly kernels: ImageKernels;
  /** Where the image and its mask are wanted in the end, if kernels can write there themselves. */
  readonly results: readonly number[];
  /** Room that lasts until the batch is done. What it holds lasts for one image. */
  reserve(bytes: number): number;
  /** A copy that lasts until the batch is done. */
  keep(array: NumericArray): number;
  /** The values as float32, until the next `put`. */
  put(values: ArrayLike<number>): number;
  /** The address of `length` cells of the batch, from `start`. They are either copied to `room`, or not to be written. */
  open(array: NumericArray, start: number, length: number, room: number): number;
  /** Copies `length` cells from `address` to `start` in `array`, which is plane number `plane` of the result. */
  deliver(address: number, plane: number, array: NumericArray, start: number, length: number): void;
  /** The index of the first float that is not within the limits, and the float. A recording fails later instead. */
  findOutside(address: number, cells: number, low: number, high: number): [index: number, value: number] | undefined;
  copy(source: number, target: number, bytes: number): void;
  /** Ends the work on one image. */
  next(): void;
}
