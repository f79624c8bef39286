import { BORDERS, type ImageKernels, SAMPLINGS, type Workspace } from '../backend/image.js';
import { count, fail, show } from '../core/errors.js';
import { holdsIntegers, type NumericArray, typeOf } from '../data/matrix.js';
import type { Augmented, Source } from './batch.js';
import { type Box, clipBoxes, moveBoxes, overlap, type Point, type Rectangle } from './boxes.js';
import { invert, type Projection, project } from './projection.js';

/** A value for every channel, or one for each, in the images' own units. */
export type Color = number | readonly number[];

/** What a warp shows beyond the source's edges, with its colors in place. */
export interface Outside {
  readonly border: number;
  /** The address of a pixel for each plane. */
  readonly colors: readonly number[];
}

/** A field's values leave room for the matrix before them. */
export const FIELD_START = 9;

/** A smooth displacement, and where it takes a point. */
export interface Field {
  /** From `FIELD_START`, as the warp kernel reads it. */
  readonly values: Float32Array;
  move(point: Point): Point;
}

/** The image, or its mask. A kernel reads it at `at` and writes it anew elsewhere: in one of its rooms, or the result. */
interface Plane {
  at: number;
  readonly rooms: readonly [number, number];
  readonly result?: number;
  readonly pixelBytes: number;
}

export interface CanvasSettings {
  /** The most pixels that it holds. */
  readonly capacity: number;
  /** Whether floats must run from 0 to 1. */
  readonly unitRange: boolean;
  /** The pixels of a finished image, where the canvas makes the result. */
  readonly resultPixels?: number;
  /** Whether another canvas checks the same images. */
  readonly trusts?: boolean;
}

/** Rounding in an earlier operation may leave a float this far past black or white. */
const SLACK = 1e-3;

/** Past this, the difference of two floats could overflow. */
const LARGEST_FLOAT = 1e30;

const BENT_PIECES = 16;

/**
 * One image at a time, with its mask and boxes, held in a workspace. It stays in the cache from one operation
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
  private scratchAddress?: number;

  /** It holds images of the kind in `model`. */
  constructor(
    readonly workspace: Workspace,
    private readonly model: Augmented,
    private readonly settings: CanvasSettings,
  ) {
    this.kernels = workspace.kernels;
    this.channels = model.shape[3];
    this.float = !holdsIntegers(model.data);
    this.white = this.float ? 1 : 255;
    const sizes = [this.channels * model.data.BYTES_PER_ELEMENT];
    if (model.masks !== undefined) sizes.push(model.masks.BYTES_PER_ELEMENT);
    this.planes = sizes.map((pixelBytes, index) => {
      const room = () => workspace.reserve(settings.capacity * pixelBytes);
      const rooms = [room(), room()] as const;
      return { at: rooms[0], rooms, result: workspace.results[index], pixelBytes };
    });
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

  /** Room for one more image, which any operation may overwrite. */
  scratch(): number {
    this.scratchAddress ??= this.workspace.reserve(this.settings.capacity * this.planes[0].pixelBytes);
    return this.scratchAddress;
  }

  /** A second canvas, for another image of this batch or of `model`. */
  sibling(model?: Augmented): Canvas {
    const [, height, width] = (model ?? this.model).shape;
    const { capacity, unitRange } = this.settings;
    const settings = { capacity: Math.max(capacity, height * width), unitRange, trusts: model === undefined };
    return new Canvas(this.workspace, model ?? this.model, settings);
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
      holdsIntegers(model) ? value !== pixel[at] : this.settings.unitRange && !(value >= 0 && value <= 1),
    );
    if (unfit !== undefined) {
      const reason = holdsIntegers(model)
        ? `${show(model)} cannot hold`
        : 'is outside 0 to 1, the range of float images';
      fail('INVALID_OPTION', `${name} is ${unfit}, which ${reason}.`);
    }
    return this.workspace.keep(pixel);
  }

  load({ data, shape, masks, boxes, rows }: Source, index: number): void {
    this.height = shape[1];
    this.width = shape[2];
    const { cells, planes, workspace } = this;
    const row = rows === undefined ? index : rows[index];
    const pixels = this.height * this.width;
    planes[0].at = workspace.open(data, row * cells, cells, planes[0].rooms[0]);
    if (masks !== undefined) planes[1].at = workspace.open(masks, row * pixels, pixels, planes[1].rooms[0]);
    this.boxes = boxes && clipBoxes(boxes[row], this.area);
    if (this.float && !this.settings.trusts) this.checkFloats(row);
  }

  private checkFloats(index: number): void {
    const [low, high] = this.settings.unitRange ? [-SLACK, 1 + SLACK] : [-LARGEST_FLOAT, LARGEST_FLOAT];
    const found = this.workspace.findOutside(this.at, this.cells, low, high);
    if (found === undefined) return;
    const [cell, value] = [found[0], Number(found[1].toPrecision(7))];
    const pixel = Math.floor(cell / this.channels);
    const where = `image ${index} holds ${value} at row ${Math.floor(pixel / this.width)}, column ${pixel % this.width}`;
    const remedy =
      Math.abs(value) <= LARGEST_FLOAT
        ? 'changes of color need floats from 0 to 1. Divide by 255, and standardize after augmenting'
        : `a pixel must be a number within ±${LARGEST_FLOAT}. The image is damaged`;
    fail('INVALID_DATA', `${where}, but ${remedy}.`);
  }

  store({ data, masks }: Augmented, index: number): void {
    const { cells, planes, workspace } = this;
    const pixels = this.height * this.width;
    workspace.deliver(planes[0].at, 0, data, index * cells, cells);
    if (masks !== undefined) workspace.deliver(planes[1].at, 1, masks, index * pixels, pixels);
    workspace.next();
  }

  /** Moves a plane to a free place for so many pixels, which the caller must fill, and gives its old address. */
  private vacate(plane: Plane, pixels = this.height * this.width): number {
    const { at, rooms, result } = plane;
    const fitsResult = result !== undefined && result !== at && pixels === this.settings.resultPixels;
    plane.at = fitsResult ? result : rooms[at === rooms[0] ? 1 : 0];
    return at;
  }

  /** The address of a plane that is about to be changed in place, and so must not be the caller's own. */
  private writable(plane: Plane): number {
    if (plane.at !== plane.result && !plane.rooms.includes(plane.at)) {
      const source = this.vacate(plane);
      this.workspace.copy(source, plane.at, this.height * this.width * plane.pixelBytes);
    }
    return plane.at;
  }

  /** Forgets the image, its mask and its boxes. The caller must paste over every pixel. */
  clear(): void {
    for (const plane of this.planes) this.vacate(plane);
    this.boxes &&= [];
  }

  /** Replaces the image with what a kernel makes of it. */
  redraw(draw: (source: number, target: number) => void): void {
    const source = this.vacate(this.planes[0]);
    draw(source, this.at);
  }

  /** As `redraw`, but alpha stays as it was. */
  recolor(draw: (source: number, target: number) => void): void {
    const source = this.at;
    this.redraw(draw);
    if (this.channels === 4) this.kernels.copyAlpha(this.float, source, this.at, this.cells);
  }

  /** Flips or turns. Rows and columns change places first, and then each may be reversed. */
  reorient(transpose: boolean, reverseX: boolean, reverseY: boolean): void {
    const height = transpose ? this.width : this.height;
    const width = transpose ? this.height : this.width;
    const alongX = (transpose ? this.width : 1) * (reverseX ? -1 : 1);
    const alongY = (transpose ? 1 : this.width) * (reverseY ? -1 : 1);
    const first = (reverseX ? -alongX * (width - 1) : 0) + (reverseY ? -alongY * (height - 1) : 0);
    for (const plane of this.planes) {
      const size = plane.pixelBytes;
      const source = this.vacate(plane) + first * size;
      this.kernels.gather(source, alongX * size, alongY * size, plane.at, width * size, height, width, size);
    }
    this.finishMove(height, width, (point) => {
      const [x, y] = transpose ? [point[1], point[0]] : point;
      return [reverseX ? width - x : x, reverseY ? height - y : y];
    });
  }

  /** Moves each point by `forward`, or by `field`, into an image of the given size. Masks take the nearest pixel. */
  warp(forward: Projection, outside: Outside, height = this.height, width = this.width, field?: Field): void {
    const inverse = invert(forward);
    field?.values.set(inverse);
    const matrix = this.workspace.put(field?.values ?? inverse);
    const displacements = field === undefined ? 0 : matrix + 4 * FIELD_START;
    for (let index = 0; index < this.planes.length; index++) {
      const plane = this.planes[index];
      const sampling = SAMPLINGS.indexOf(index > 0 ? 'nearest' : this.float ? 'floats' : 'bytes');
      const source = this.vacate(plane, height * width);
      this.kernels.warp(
        source,
        this.height,
        this.width,
        plane.pixelBytes,
        plane.at,
        height,
        width,
        matrix,
        displacements,
        sampling,
        outside.border,
        outside.colors[index],
      );
    }
    this.finishMove(height, width, field?.move ?? ((point) => project(forward, point)), field && BENT_PIECES);
  }

  /** Keeps only `area`, which may reach outside the image. */
  crop({ x, y, width, height }: Rectangle, outside: Outside): void {
    const inside = overlap({ x, y, width, height }, this.area);
    const isWithin = inside?.width === width && inside.height === height;
    if (!isWithin && BORDERS[outside.border] !== 'constant') {
      this.warp([1, 0, -x, 0, 1, -y, 0, 0, 1], outside, height, width);
      return;
    }
    for (let index = 0; index < this.planes.length; index++) {
      const plane = this.planes[index];
      const size = plane.pixelBytes;
      const source = this.vacate(plane, height * width);
      if (!isWithin) this.kernels.fill(outside.colors[index], plane.at, width * size, height, width, size);
      if (inside === undefined) continue;
      this.copy(source, inside, plane.at + ((inside.y - y) * width + inside.x - x) * size, width, size);
    }
    this.finishMove(height, width, (point) => [point[0] - x, point[1] - y]);
  }

  private copy(plane: number, area: Rectangle, target: number, targetWidth: number, size: number): void {
    const source = plane + (area.y * this.width + area.x) * size;
    this.kernels.gather(source, size, this.width * size, target, targetWidth * size, area.height, area.width, size);
  }

  private finishMove(height: number, width: number, move: (point: Point) => Point, pieces?: number): void {
    this.height = height;
    this.width = width;
    this.boxes &&= clipBoxes(moveBoxes(this.boxes, move, pieces), this.area);
  }

  /** Copies `area` of another canvas to (x, y), with its mask and boxes. */
  paste(other: Canvas, area: Rectangle, x: number, y: number): void {
    for (let index = 0; index < this.planes.length; index++) {
      const size = this.planes[index].pixelBytes;
      const target = this.writable(this.planes[index]) + (y * this.width + x) * size;
      other.copy(other.planes[index].at, area, target, this.width, size);
    }
    const shift = (point: Point): Point => [point[0] + x - area.x, point[1] + y - area.y];
    this.boxes &&= [...this.boxes, ...moveBoxes(clipBoxes(other.boxes ?? [], area), shift)];
  }

  /** Paints over a part of the image alone. */
  paint({ x, y, width, height }: Rectangle, color: number): void {
    const size = this.planes[0].pixelBytes;
    const target = this.writable(this.planes[0]) + (y * this.width + x) * size;
    this.kernels.fill(color, target, this.width * size, height, width, size);
  }
}
