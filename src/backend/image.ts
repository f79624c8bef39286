import { base64 } from './generated/image.js';
import { type WasmSession, wasmModule } from './wasm.js';

/** What a warp shows beyond the source's edges. */
export const BORDERS = ['constant', 'edge', 'reflect'] as const;

/** How a warp reads between pixels: bilinear in either cell type, or the nearest pixel of any type. */
export const SAMPLINGS = ['bytes', 'floats', 'nearest'] as const;

/** Kernels run in whole vectors, and may read and write this many bytes past the end of a buffer. */
export const OVERRUN = 64;

type Size = [height: number, width: number];

/** `float` says whether cells are float32 or bytes. The source and the target are different buffers. */
type Cells = [float: boolean, source: number, target: number, cells: number];

/** The pixel loops, over addresses. assembly/kernels/image describes each. They have no twin in the addon. */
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
  solarize(...all: [...Cells, level: number]): void;
  posterize(...all: [...Cells, bits: number]): void;
  equalize(...all: [...Cells, channels: number]): void;
  copyAlpha(...all: Cells): void;
  toFloats(...all: Cells): void;
  fromFloats(...all: Cells): void;
  measure(float: boolean, source: number, cells: number, channels: number, result: number): void;
  firstOutside(source: number, cells: number, low: number, high: number): number;
  multiply(
    left: number,
    right: number,
    base: number,
    target: number,
    rows: number,
    inner: number,
    columns: number,
  ): void;
}

export type ImageSession = WasmSession<ImageKernels>;

export const withImageKernels = /* @__PURE__ */ wasmModule<ImageKernels>(base64);
