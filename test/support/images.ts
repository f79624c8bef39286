import * as image from '../../src/image/index.js';
import { drawsFrom } from './shapes.js';

/** Random bytes, labeled 0, 1, 2, … */
export function noiseBatch(images: number, height: number, width: number, channels: number, seed = 1) {
  const { uniform } = drawsFrom(seed);
  const data = Uint8Array.from({ length: images * height * width * channels }, () => uniform() * 256);
  const labels = Array.from({ length: images }, (_, index) => index);
  return { data, shape: [images, height, width, channels], labels, classes: Math.max(images, 1) };
}

/** Image i is flat at `levelOf(i)`, and labeled i. */
export function flatBatch(images: number, height: number, width: number, channels: number, levelOf = (i) => 10 * i) {
  const batch = noiseBatch(images, height, width, channels);
  return { ...batch, data: batch.data.map((_, at) => levelOf(Math.floor(at / (height * width * channels)))) };
}

export function asFloats(batch) {
  return { ...batch, data: Float32Array.from(batch.data, (cell: number) => cell / 255) };
}

export function imageOf({ data, shape }, index: number) {
  const cells = data.length / shape[0];
  return data.subarray(index * cells, (index + 1) * cells);
}

export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>) {
  let gap = a.length === b.length ? 0 : Infinity;
  for (let at = 0; at < a.length; at++) gap = Math.max(gap, Math.abs(a[at] - b[at]));
  return gap;
}

/** Every operation's factory, by name. */
export const factories = Object.entries(image).filter(([name]) => !['compose', 'imageLoader'].includes(name)) as [
  string,
  (options?) => image.ImageOperation,
][];
