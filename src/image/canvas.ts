import { BORDERS, type ImageKernels, type ImageSession, OVERRUN, SAMPLINGS } from '../backend/image.js';
import { count, fail, show } from '../core/errors.js';
import { holdsIntegers, type NumericArray, typeOf } from '../data/matrix.js';
import type { Augmented } from './batch.js';
import { type Box, clipBoxes, moveBoxes, type Point, type Rectangle } from './boxes.js';
import { invert, type Projection, project } from './projection.js';

/** A value for every channel, or one for each, in the images' own units. */
export type Color = number | readonly number[];

/** What a warp shows beyond the source's edges, with its colors in place. */
export interface Outside {
  readonly border: number;
  /** The address of a pixel for each plane. */
  readonly colors: readonly number[];
}

/** A smooth displacement, as the warp kernel reads it, and where it takes a point. */
export interface Field {
  readonly address: number;
  move(point: Point): Point;
}

/** The image, or its mask. A kernel reads from `at` and writes to `spare`, and then the two change places. */
interface Plane {
  at: number;
  spare: number;
  readonly pixelBytes: number;
}

function swap(plane: Plane): void {
  const written = plane.spare;
  plane.spare = plane.at;
  plane.at = written;
}

/** Rounding in an earlier operation may leave a float this far past black or white. */
const SLACK = 1e-3;

/** Past this, the difference of two floats could overflow. */
const LARGEST_FLOAT = 1e30;

const MOST_PARAMETERS = 64;

const BENT_PIECES = 16;

/**
 * One image at a time, with its mask and boxes, held in the kernels' memory. It stays in the cache from one operation
 * to the next. Whatever moves pixels goes through here, so that masks and boxes cannot be left behind.
 */
export class Canvas {
  height = 0;
  width = 0;
  boxes?: readonly Box[];
  readonly kernels: ImageKernels;
  readonly channels: number;
  readonly float: boolean;
  /** The value of white. */
  readonly white: number;
  private readonly planes: readonly Plane[];
  private readonly parameters: number;
  private scratchAddress?: number;
  private byteView = new Uint8Array();
  private floatView = new Float32Array();

  /** It holds up to `capacity` pixels of the kind in `model`. With `unitRange`, floats must run from 0 to 1. */
  constructor(
    readonly wasm: ImageSession,
    private readonly model: Augmented,
    private readonly capacity: number,
    private readonly unitRange: boolean,
  ) {
    this.kernels = wasm.exports;
    this.channels = model.shape[3];
    this.float = !holdsIntegers(model.data);
    this.white = this.float ? 1 : 255;
    const sizes = [this.channels * model.data.BYTES_PER_ELEMENT];
    if (model.masks !== undefined) sizes.push(model.masks.BYTES_PER_ELEMENT);
    this.planes = sizes.map((pixelBytes) => ({
      at: this.reserve(capacity * pixelBytes),
      spare: this.reserve(capacity * pixelBytes),
      pixelBytes,
    }));
    this.parameters = this.reserve(4 * MOST_PARAMETERS);
  }

  /** The address of the image. */
  get at(): number {
    return this.planes[0].at;
  }

  get cells(): number {
    return this.height * this.width * this.channels;
  }

  get area(): Rectangle {
    return { x: 0, y: 0, width: this.width, height: this.height };
  }

  /** All of the kernels' memory. A view is emptied when the memory grows, so keep none across a kernel's call. */
  get bytes(): Uint8Array {
    if (this.byteView.length === 0) this.byteView = new Uint8Array(this.wasm.exports.memory.buffer);
    return this.byteView;
  }

  get floats(): Float32Array {
    if (this.floatView.length === 0) this.floatView = new Float32Array(this.wasm.exports.memory.buffer);
    return this.floatView;
  }

  /** Room that lasts until the batch is done. */
  reserve(bytes: number): number {
    return this.wasm.reserve(bytes + OVERRUN);
  }

  /** Room for one more image, which any operation may overwrite. */
  scratch(): number {
    this.scratchAddress ??= this.reserve(this.capacity * this.planes[0].pixelBytes);
    return this.scratchAddress;
  }

  /** The address of a few floats, which last until the next `put`. */
  put(values: readonly number[]): number {
    const { floats } = this;
    for (let i = 0, at = this.parameters / 4; i < values.length; i++) floats[at + i] = values[i];
    return this.parameters;
  }

  /** A second canvas, for another image of this batch or of `model`. */
  sibling(model = this.model): Canvas {
    return new Canvas(this.wasm, model, Math.max(this.capacity, model.shape[1] * model.shape[2]), this.unitRange);
  }

  /** The address of a pixel of this color. */
  color(color: Color): number {
    const values = typeof color === 'number' ? new Array<number>(this.channels).fill(color) : color;
    if (values.length !== this.channels) {
      const channels = count(this.channels, 'channel');
      fail('INVALID_OPTION', `fill has ${count(values.length, 'value')}, but the images have ${channels}.`);
    }
    return this.pixel('fill', values, this.model.data);
  }

  outside({ border, fill, maskFill }: { border: (typeof BORDERS)[number]; fill: Color; maskFill: number }): Outside {
    const { masks } = this.model;
    const colors = [this.color(fill), ...(masks ? [this.pixel('maskFill', [maskFill], masks)] : [])];
    return { border: BORDERS.indexOf(border), colors };
  }

  private pixel(name: string, values: readonly number[], model: NumericArray): number {
    const pixel = new (typeOf(model))(values.length);
    pixel.set(values);
    const unfit = values.find((value, at) =>
      holdsIntegers(model) ? value !== pixel[at] : this.unitRange && !(value >= 0 && value <= 1),
    );
    if (unfit !== undefined) {
      const reason = holdsIntegers(model)
        ? `${show(model)} cannot hold`
        : 'is outside 0 to 1, the range of float images';
      fail('INVALID_OPTION', `${name} is ${unfit}, which ${reason}.`);
    }
    return this.wasm.put(pixel);
  }

  load({ data, shape, masks, boxes }: Augmented, index: number): void {
    this.height = shape[1];
    this.width = shape[2];
    const { cells } = this;
    const image = data.subarray(index * cells, (index + 1) * cells);
    if (this.float) this.floats.set(image, this.at / 4);
    else this.bytes.set(image, this.at);
    if (masks !== undefined) this.wasm.write(this.planes[1].at, this.maskOf(masks, index));
    this.boxes = boxes && clipBoxes(boxes[index], this.area);
    if (this.float) this.checkFloats(index);
  }

  private checkFloats(index: number): void {
    const [low, high] = this.unitRange ? [-SLACK, 1 + SLACK] : [-LARGEST_FLOAT, LARGEST_FLOAT];
    const cell = this.kernels.firstOutside(this.at, this.cells, low, high);
    if (cell < 0) return;
    const value = Number(this.floats[this.at / 4 + cell].toPrecision(7));
    const pixel = Math.floor(cell / this.channels);
    const where = `image ${index} holds ${value} at row ${Math.floor(pixel / this.width)}, column ${pixel % this.width}`;
    const remedy =
      Math.abs(value) <= LARGEST_FLOAT
        ? 'changes of color need floats from 0 to 1. Divide by 255, and standardize after augmenting'
        : `a pixel must be a number within ±${LARGEST_FLOAT}. The image is damaged`;
    fail('INVALID_DATA', `${where}, but ${remedy}.`);
  }

  private maskOf(masks: NumericArray, index: number): NumericArray {
    return masks.subarray(index * this.height * this.width, (index + 1) * this.height * this.width);
  }

  /** A view of the image. */
  view(): Uint8Array | Float32Array {
    const { at, cells } = this;
    return this.float ? this.floats.subarray(at / 4, at / 4 + cells) : this.bytes.subarray(at, at + cells);
  }

  store({ data, masks }: Augmented, index: number): void {
    // A clamped array would convert cell by cell.
    if (data instanceof Uint8ClampedArray)
      this.wasm.read(this.at, data.subarray(index * this.cells, (index + 1) * this.cells));
    else data.set(this.view(), index * this.cells);
    if (masks !== undefined) this.wasm.read(this.planes[1].at, this.maskOf(masks, index));
  }

  /** Replaces the image with what a kernel makes of it. */
  redraw(draw: (source: number, target: number) => void): void {
    const [image] = this.planes;
    draw(image.at, image.spare);
    swap(image);
  }

  /** As `redraw`, but alpha stays as it was. */
  recolor(draw: (source: number, target: number) => void): void {
    this.redraw(draw);
    if (this.channels === 4) this.kernels.copyAlpha(this.float, this.planes[0].spare, this.at, this.cells);
  }

  /** Flips or turns. Rows and columns change places first, and then each may be reversed. */
  reorient(transpose: boolean, reverseX: boolean, reverseY: boolean): void {
    const height = transpose ? this.width : this.height;
    const width = transpose ? this.height : this.width;
    const alongX = (transpose ? this.width : 1) * (reverseX ? -1 : 1);
    const alongY = (transpose ? 1 : this.width) * (reverseY ? -1 : 1);
    const first = (reverseX ? -alongX * (width - 1) : 0) + (reverseY ? -alongY * (height - 1) : 0);
    for (const plane of this.planes) {
      const { at, spare, pixelBytes: size } = plane;
      this.kernels.gather(at + first * size, alongX * size, alongY * size, spare, width * size, height, width, size);
    }
    this.finishMove(height, width, (point) => {
      const [x, y] = transpose ? [point[1], point[0]] : point;
      return [reverseX ? width - x : x, reverseY ? height - y : y];
    });
  }

  /** Moves each point by `forward`, or by `field`, into an image of the given size. Masks take the nearest pixel. */
  warp(forward: Projection, outside: Outside, height = this.height, width = this.width, field?: Field): void {
    const matrix = this.put(invert(forward));
    for (const [index, { at, spare, pixelBytes }] of this.planes.entries()) {
      const sampling = SAMPLINGS.indexOf(index > 0 ? 'nearest' : this.float ? 'floats' : 'bytes');
      this.kernels.warp(
        at,
        this.height,
        this.width,
        pixelBytes,
        spare,
        height,
        width,
        matrix,
        field?.address ?? 0,
        sampling,
        outside.border,
        outside.colors[index],
      );
    }
    this.finishMove(height, width, field?.move ?? ((point) => project(forward, point)), field && BENT_PIECES);
  }

  /** Keeps only `area`, which may reach outside the image. */
  crop({ x, y, width, height }: Rectangle, outside: Outside): void {
    const [inside] = clipBoxes([{ x, y, width, height }], this.area);
    const isWithin = inside?.width === width && inside.height === height;
    if (!isWithin && BORDERS[outside.border] !== 'constant') {
      this.warp([1, 0, -x, 0, 1, -y, 0, 0, 1], outside, height, width);
      return;
    }
    for (const [index, { at, spare, pixelBytes: size }] of this.planes.entries()) {
      if (!isWithin) this.kernels.fill(outside.colors[index], spare, width * size, height, width, size);
      if (inside === undefined) continue;
      const target = spare + ((inside.y - y) * width + inside.x - x) * size;
      this.copy(at, inside, target, width, size);
    }
    this.finishMove(height, width, (point) => [point[0] - x, point[1] - y]);
  }

  private copy(plane: number, area: Rectangle, target: number, targetWidth: number, size: number): void {
    const source = plane + (area.y * this.width + area.x) * size;
    this.kernels.gather(source, size, this.width * size, target, targetWidth * size, area.height, area.width, size);
  }

  private finishMove(height: number, width: number, move: (point: Point) => Point, pieces?: number): void {
    this.planes.forEach(swap);
    this.height = height;
    this.width = width;
    this.boxes &&= clipBoxes(moveBoxes(this.boxes, move, pieces), this.area);
  }

  /** Copies `area` of another canvas to (x, y), with its mask and boxes. */
  paste(other: Canvas, area: Rectangle, x: number, y: number): void {
    for (const [index, { at, pixelBytes: size }] of this.planes.entries()) {
      other.copy(other.planes[index].at, area, at + (y * this.width + x) * size, this.width, size);
    }
    const shift = (point: Point): Point => [point[0] + x - area.x, point[1] + y - area.y];
    this.boxes &&= [...this.boxes, ...moveBoxes(clipBoxes(other.boxes ?? [], area), shift)];
  }

  /** Paints over a part of the image alone. */
  paint({ x, y, width, height }: Rectangle, color: number): void {
    const size = this.planes[0].pixelBytes;
    this.kernels.fill(color, this.at + (y * this.width + x) * size, this.width * size, height, width, size);
  }
}
