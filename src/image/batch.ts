import { allocate } from '../core/allocate.js';
import { count, fail, show } from '../core/errors.js';
import { checkFieldNames } from '../core/fields.js';
import { isPlainObject } from '../core/options.js';
import { isLabelArray, type Label, type LabelArray, showClasses } from '../data/labels.js';
import { holdsIntegers, isNumericArray, type NumericArray, typeNameOf } from '../data/matrix.js';
import { type Box, checkBoxes } from './boxes.js';

/** Bytes run from 0 to 255, and floats from 0 to 1. */
export type Pixels = Uint8Array | Uint8ClampedArray | Float32Array;

export type Shape = [images: number, height: number, width: number, channels: number];

/** Images of one size, row after row, with the channels of a pixel side by side. */
export interface ImageBatch<Cells extends Pixels = Pixels> {
  readonly data: Cells;
  /** `[images, height, width, channels]`, with 1 channel for gray, 3 for RGB or 4 for RGBA. */
  readonly shape: readonly number[];
  /** A class for each image, or soft labels: `classes` shares for each image, flat or as rows. */
  readonly labels?: LabelArray | readonly ArrayLike<number>[];
  /** The number of classes, where labels count from 0. Otherwise, the classes themselves. */
  readonly classes?: number | readonly Label[];
  /** An integer for each pixel, such as its class. */
  readonly masks?: NumericArray;
  /** The boxes of each image. */
  readonly boxes?: readonly (readonly Box[])[];
}

/** A checked batch, and what an operation returns. */
export interface Augmented<Cells extends Pixels = Pixels> extends ImageBatch<Cells> {
  readonly shape: Shape;
  /** Images × classes. */
  readonly labels?: Float32Array;
}

/** A batch, or some images of a larger set. */
export interface Source extends Augmented {
  /** Where each image lies in `data`, `masks` and `boxes`, if they hold the whole set. */
  readonly rows?: Int32Array;
}

const FIELDS = ['data', 'shape', 'labels', 'classes', 'masks', 'boxes'];

/** Positions are float32, which still resolves 1/256 of a pixel at this distance. */
export const LONGEST_SIDE = 32_768;

/** Keeps every offset within one image, at 16 bytes to a pixel, below 2³¹. */
const MOST_PIXELS = 100_000_000;

export function checkImageSize(height: number, width: number): void {
  if (Math.max(height, width) <= LONGEST_SIDE && height * width <= MOST_PIXELS) return;
  const limits = `${count(LONGEST_SIDE, 'pixel')} a side and ${count(MOST_PIXELS, 'pixel')} in all`;
  fail('TOO_LARGE', `an image of ${height} × ${width} is past the limit of ${limits}.`);
}

function readShape(shape: unknown, cells: number): Shape {
  const layout = '[images, height, width, channels]';
  if (!Array.isArray(shape)) fail('INVALID_DATA', `shape must be an array, ${layout}, but got ${show(shape)}.`);
  const given = `shape is [${shape.slice(0, 8).map(show).join(', ')}]`;
  if (shape.length !== 4) {
    fail('INVALID_DATA', `${given}, but it must be ${layout}. Write a 1 for a single image, or a single channel.`);
  }
  if (!shape.every((size, axis) => Number.isSafeInteger(size) && size >= Math.min(axis, 1))) {
    fail('INVALID_DATA', `${given}, but it must be ${layout}, in whole numbers, with images of at least one pixel.`);
  }
  const [images, height, width, channels] = shape;
  if (![1, 3, 4].includes(channels)) {
    const hint = [1, 3, 4].includes(height) ? ' If the channels come first, transpose the data.' : '';
    fail('INVALID_DATA', `${given}, but its last entry must be 1 (gray), 3 (RGB) or 4 (RGBA).${hint}`);
  }
  const needed = images * height * width * channels;
  if (needed !== cells)
    fail('INVALID_DATA', `${given}, or ${count(needed, 'value')}, but data has ${count(cells, 'value')}.`);
  checkImageSize(height, width);
  return [images, height, width, channels];
}

export function classCount({ classes = 0 }: Pick<ImageBatch, 'classes'>): number {
  return typeof classes === 'number' ? classes : classes.length;
}

function checkClasses(classes: unknown): asserts classes is number | readonly Label[] {
  const isList = Array.isArray(classes) && classes.length > 0 && new Set(classes).size === classes.length;
  if (isList || (Number.isSafeInteger(classes) && (classes as number) >= 1)) return;
  fail(
    'INVALID_LABELS',
    `classes must be the number of classes, or a list of distinct ones, but got ${show(classes)}.`,
  );
}

/** Each hard label's place among the classes. */
export function codesOf(labels: LabelArray, classes: unknown): Int32Array {
  checkClasses(classes);
  const result = new Int32Array(labels.length);
  const total = classCount({ classes });
  const codes = typeof classes === 'number' ? undefined : new Map(classes.map((label, code) => [label, code]));
  for (let image = 0; image < labels.length; image++) {
    const code = (codes === undefined ? labels[image] : codes.get(labels[image])) as number;
    if (!(Number.isInteger(code) && code >= 0 && code < total)) {
      const known =
        typeof classes === 'number'
          ? `with ${count(total, 'class', 'classes')} it must be a whole number from 0 to ${total - 1}. For other labels, list them in classes`
          : `the classes are ${showClasses(classes)}`;
      fail('INVALID_LABELS', `labels[${image}] is ${show(labels[image])}, but ${known}.`);
    }
    result[image] = code;
  }
  return result;
}

/** Gives each image the whole share of its class, in `shares` of images × classes that are all 0. */
export function setHardLabels(shares: Float32Array, codes: Int32Array): Float32Array {
  for (let image = 0; image < codes.length; image++) shares[image * (shares.length / codes.length) + codes[image]] = 1;
  return shares;
}

function setSoftLabels(shares: Float32Array, labels: ArrayLike<unknown>, at: number, classes: number): void {
  for (let i = 0; i < labels.length; i++) {
    const share = labels[i];
    if (!(typeof share === 'number' && share >= 0 && share <= 1)) {
      const image = Math.floor((at + i) / classes);
      fail('INVALID_LABELS', `the soft label of image ${image} holds ${show(share)}, but a share runs from 0 to 1.`);
    }
    shares[at + i] = share;
  }
}

/** Labels of either kind as a fresh array of images × classes. */
function readLabels(labels: unknown, classes: unknown, images: number): Float32Array {
  if (!isLabelArray(labels))
    fail('INVALID_LABELS', `labels must be an array or a typed array, but got ${show(labels)}.`);
  checkClasses(classes);
  const total = classCount({ classes });
  const shares = allocate(Float32Array, images * total, 'the labels');
  // With one class, both kinds of label have the same length. A result's are known by their type.
  const isFlatSoft = labels.length === shares.length && (total > 1 || labels instanceof Float32Array);
  if (isFlatSoft && !isLabelArray(labels[0])) {
    setSoftLabels(shares, labels, 0, total);
  } else if (labels.length !== images) {
    const wanted = `one for each of the ${count(images, 'image')}, or ${shares.length} if they are soft`;
    fail('INVALID_LABELS', `labels has ${count(labels.length, 'entry', 'entries')}, but needs ${wanted}.`);
  } else if (isLabelArray(labels[0])) {
    for (const [image, row] of (labels as readonly unknown[]).entries()) {
      if (!isLabelArray(row) || row.length !== total) {
        fail('INVALID_LABELS', `labels[${image}] must be a row of ${count(total, 'share')}, one for each class.`);
      }
      setSoftLabels(shares, row, image * total, total);
    }
  } else {
    setHardLabels(shares, codesOf(labels, classes));
  }
  return shares;
}

function checkMasks(masks: unknown, [images, height, width]: Shape): void {
  if (!isNumericArray(masks) || !holdsIntegers(masks)) {
    fail('INVALID_DATA', `masks must be a typed array of integers, such as a Uint8Array, but got ${show(masks)}.`);
  }
  const pixels = images * height * width;
  if (masks.length !== pixels) {
    fail(
      'INVALID_DATA',
      `masks has ${count(masks.length, 'value')}, but needs one for each of ${count(pixels, 'pixel')}.`,
    );
  }
}

function isPixels(value: unknown): value is Pixels {
  return isNumericArray(value) && /^(Uint8|Float32)/.test(typeNameOf(value));
}

/** Checks all of a caller's batch but the pixel values, which are checked as each image is loaded. */
export function readBatch(batch: unknown): Augmented {
  if (!isPlainObject(batch)) {
    fail('INVALID_DATA', `the batch must be an object, { data, shape, labels, classes }, but got ${show(batch)}.`);
  }
  checkFieldNames(batch, 'the batch', FIELDS);
  const { data, labels, classes, masks, boxes } = batch;
  if (!isPixels(data)) {
    fail('INVALID_DATA', `data must be a Uint8Array, a Uint8ClampedArray or a Float32Array, but got ${show(data)}.`);
  }
  const shape = readShape(batch.shape, data.length);
  if (masks !== undefined) checkMasks(masks, shape);
  if (boxes !== undefined) checkBoxes(boxes, shape[0]);
  return { ...batch, data, shape, ...(labels !== undefined && { labels: readLabels(labels, classes, shape[0]) }) };
}
