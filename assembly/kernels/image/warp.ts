// Resamples an image at positions given by a 3 × 3 matrix and, optionally, a smooth field of displacements.
// The source is first framed with the fill color, and positions are clamped to the frame, so sampling never branches.

import { mark, release, reserve, Span } from '../../memory';
import { fill, gather } from './gather';
import { Lanes } from './lanes';

// As src/backend/image.ts lists them.
const CONSTANT = 0;
const REFLECT = 2;
const BYTES = 0;
const NEAREST = 2;

const ORDER = memory.data(16, 16);

/** One pixel of frame before the image, and two after: a position on the frame still has a next pixel. */
function frame(source: usize, height: i32, width: i32, pixelBytes: i32, color: usize): usize {
  const stride = (width + 3) * pixelBytes;
  const framed = reserve(<f64>stride * (height + 3) + 64);
  const image = framed + stride + pixelBytes;
  fill(color, framed, stride, 1, width + 4, pixelBytes);
  fill(color, image + width * pixelBytes, stride, height, 3, pixelBytes);
  fill(color, framed + (height + 1) * stride, stride, 2, width + 3, pixelBytes);
  gather(source, pixelBytes, width * pixelBytes, image, stride, height, width, pixelBytes);
  return image;
}

/** Where the pixels of output row `y` come from. A pixel's center is at a half in the matrix, and whole in the result. */
function project(matrix: Span<f32>, y: i32, xs: usize, ys: usize, bytes: usize): void {
  const center = <f32>y + 0.5;
  const half = f32x4.splat(0.5);
  const startX = f32x4.splat(matrix[1] * center + matrix[2]);
  const startY = f32x4.splat(matrix[4] * center + matrix[5]);
  const startDepth = f32x4.splat(matrix[7] * center + matrix[8]);
  const slopeX = f32x4.splat(matrix[0]);
  const slopeY = f32x4.splat(matrix[3]);
  const slopeDepth = f32x4.splat(matrix[6]);
  const isAffine = matrix[6] === 0 && matrix[7] === 0 && matrix[8] === 1;
  let columns = f32x4(0.5, 1.5, 2.5, 3.5);
  for (let at: usize = 0; at < bytes; at += 16) {
    let sourceX = f32x4.add(startX, f32x4.mul(slopeX, columns));
    let sourceY = f32x4.add(startY, f32x4.mul(slopeY, columns));
    if (!isAffine) {
      // What lies past the horizon is sent far outside the image.
      const depth = f32x4.pmax(f32x4.splat(1e-9), f32x4.add(startDepth, f32x4.mul(slopeDepth, columns)));
      sourceX = f32x4.div(sourceX, depth);
      sourceY = f32x4.div(sourceY, depth);
    }
    v128.store(xs + at, f32x4.sub(sourceX, half));
    v128.store(ys + at, f32x4.sub(sourceY, half));
    columns = f32x4.add(columns, f32x4.splat(4));
  }
}

/** Adds four consecutive lines of displacements, by their weights. */
function displace(positions: usize, bytes: usize, lines: usize, lineStride: usize, weights: Span<f32>): void {
  for (let line = 0; line < 4; line++, lines += lineStride) {
    const weight = f32x4.splat(weights[line]);
    for (let at: usize = 0; at < bytes; at += 16) {
      v128.store(positions + at, f32x4.add(v128.load(positions + at), f32x4.mul(weight, v128.load(lines + at))));
    }
  }
}

/** Mirrors positions about the centers of the first and last pixels. */
function reflect(positions: usize, bytes: usize, size: i32): void {
  const period = f32x4.splat(<f32>max(2 * (size - 1), 1));
  for (let at: usize = 0; at < bytes; at += 16) {
    const position = v128.load(positions + at);
    const phase = f32x4.sub(position, f32x4.mul(period, f32x4.floor(f32x4.div(position, period))));
    v128.store(positions + at, f32x4.pmin(phase, f32x4.sub(period, phase)));
  }
}

/** Sets `offsets` to each position's top left pixel, and leaves the fractions past it in `xs` and `ys`. */
function split(
  xs: usize,
  ys: usize,
  offsets: usize,
  bytes: usize,
  height: i32,
  width: i32,
  pixelBytes: i32,
  margin: i32,
  sampling: i32,
): void {
  const low = f32x4.splat(<f32>-margin);
  const right = f32x4.splat(<f32>(width - 1 + margin));
  const bottom = f32x4.splat(<f32>(height - 1 + margin));
  const bias = f32x4.splat(sampling === NEAREST ? 0.5 : 0);
  const stepX = i32x4.splat(pixelBytes);
  const stepY = i32x4.splat((width + 3) * pixelBytes);
  for (let at: usize = 0; at < bytes; at += 16) {
    const x = Lanes.clamp(f32x4.add(v128.load(xs + at), bias), low, right);
    const y = Lanes.clamp(f32x4.add(v128.load(ys + at), bias), low, bottom);
    const column = f32x4.floor(x);
    const row = f32x4.floor(y);
    v128.store(offsets + at, i32x4.add(i32x4.mul(Lanes.round(column), stepX), i32x4.mul(Lanes.round(row), stepY)));
    let pastX = f32x4.sub(x, column);
    let pastY = f32x4.sub(y, row);
    if (sampling === BYTES) {
      // Pairs of 16-bit weights: (left, right) out of 2¹⁴, and (lower, lower) out of 2¹⁵.
      const rightWeight = Lanes.round(f32x4.mul(pastX, f32x4.splat(16384)));
      const lowerWeight = Lanes.round(f32x4.mul(pastY, f32x4.splat(32767)));
      pastX = v128.or(i32x4.sub(i32x4.splat(16384), rightWeight), i32x4.shl(rightWeight, 16));
      pastY = v128.or(lowerWeight, i32x4.shl(lowerWeight, 16));
    }
    v128.store(xs + at, pastX);
    v128.store(ys + at, pastY);
  }
}

/** Reorders 16-bit lanes from two pixels side by side to (left, right) for each channel. */
function pairingOrder(channels: i32): v128 {
  for (let byte = 0; byte < 16; byte++) {
    store<u8>(ORDER + byte, 2 * ((byte >> 2) + ((byte >> 1) & 1) * channels) + (byte & 1));
  }
  return v128.load(ORDER);
}

/** Closes the gaps between four pixels that were each given four bytes. */
function packingOrder(channels: i32): v128 {
  for (let byte = 0; byte < 16; byte++) store<u8>(ORDER + byte, 4 * (byte / channels) + (byte % channels));
  return v128.load(ORDER);
}

class Bytes {
  /** One pixel, with a channel in each 32-bit lane, in halves of a level. It is within 0.02 levels before that cut. */
  @inline static sample(image: usize, stride: usize, offset: usize, x: usize, y: usize, pairing: v128): v128 {
    const corner = image + load<i32>(offset);
    const upper = i16x8.shl(v128.load8x8_u(corner), 7);
    const lower = i16x8.shl(v128.load8x8_u(corner + stride), 7);
    const between = i16x8.add(upper, i16x8.q15mulr_sat_s(i16x8.sub(lower, upper), v128.load32_splat(y)));
    return i32x4.shr_s(i32x4.dot_i16x8_s(i8x16.swizzle(between, pairing), v128.load32_splat(x)), 20);
  }
}

function sampleBytes(
  image: usize,
  stride: usize,
  offsets: usize,
  xs: usize,
  ys: usize,
  bytes: usize,
  target: usize,
  channels: i32,
  pairing: v128,
  packing: v128,
): void {
  const zero = i16x8.splat(0);
  for (let at: usize = 0; at < bytes; at += 16, target += 4 * channels) {
    const first = Bytes.sample(image, stride, offsets + at, xs + at, ys + at, pairing);
    const second = Bytes.sample(image, stride, offsets + at + 4, xs + at + 4, ys + at + 4, pairing);
    const low = i16x8.avgr_u(i16x8.narrow_i32x4_s(first, second), zero);
    const third = Bytes.sample(image, stride, offsets + at + 8, xs + at + 8, ys + at + 8, pairing);
    const fourth = Bytes.sample(image, stride, offsets + at + 12, xs + at + 12, ys + at + 12, pairing);
    const high = i16x8.avgr_u(i16x8.narrow_i32x4_s(third, fourth), zero);
    v128.store(target, i8x16.swizzle(i8x16.narrow_i16x8_u(low, high), packing));
  }
}

function sampleFloats(
  image: usize,
  stride: usize,
  offsets: usize,
  xs: usize,
  ys: usize,
  bytes: usize,
  target: usize,
  pixelBytes: i32,
): void {
  for (let at: usize = 0; at < bytes; at += 4, target += pixelBytes) {
    const corner = image + load<i32>(offsets + at);
    const pastX = v128.load32_splat(xs + at);
    const upper = Lanes.lerp(v128.load(corner), v128.load(corner + pixelBytes), pastX);
    const lower = Lanes.lerp(v128.load(corner + stride), v128.load(corner + stride + pixelBytes), pastX);
    v128.store(target, Lanes.lerp(upper, lower, v128.load32_splat(ys + at)));
  }
}

function sampleNearest(image: usize, offsets: usize, bytes: usize, target: usize, pixelBytes: i32): void {
  for (let at: usize = 0; at < bytes; at += 4, target += pixelBytes) {
    v128.store(target, v128.load(image + load<i32>(offsets + at)));
  }
}

/**
 * `matrix` takes output positions to source positions. `field` is 0, or holds five floats for each output row (the
 * first of four lines, and their weights) and then the lines, each a row of x displacements and a row of y.
 */
export function warp(
  source: usize,
  height: i32,
  width: i32,
  pixelBytes: i32,
  target: usize,
  targetHeight: i32,
  targetWidth: i32,
  matrix: Span<f32>,
  field: usize,
  sampling: i32,
  border: i32,
  color: usize,
): void {
  const marked = mark();
  const image = frame(source, height, width, pixelBytes, color);
  const stride = (width + 3) * pixelBytes;
  const bytes = <usize>(4 * targetWidth);
  const xs = reserve(<f64>bytes + 16);
  const ys = reserve(<f64>bytes + 16);
  const offsets = reserve(<f64>bytes + 16);
  const pairing = pairingOrder(pixelBytes);
  const packing = packingOrder(pixelBytes);
  for (let y = 0; y < targetHeight; y++, target += targetWidth * pixelBytes) {
    project(matrix, y, xs, ys, bytes);
    if (field !== 0) {
      const row = changetype<Span<f32>>(field).from(5 * y);
      const lines = field + 20 * targetHeight + 2 * bytes * <usize>row[0];
      displace(xs, bytes, lines, 2 * bytes, row.from(1));
      displace(ys, bytes, lines + bytes, 2 * bytes, row.from(1));
    }
    if (border === REFLECT) {
      reflect(xs, bytes, width);
      reflect(ys, bytes, height);
    }
    split(xs, ys, offsets, bytes, height, width, pixelBytes, border === CONSTANT ? 1 : 0, sampling);
    if (sampling === BYTES) sampleBytes(image, stride, offsets, xs, ys, bytes, target, pixelBytes, pairing, packing);
    else if (sampling === NEAREST) sampleNearest(image, offsets, bytes, target, pixelBytes);
    else sampleFloats(image, stride, offsets, xs, ys, bytes, target, pixelBytes);
  }
  release(marked);
}
