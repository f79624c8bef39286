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
  let at: usize = 0;
  do {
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
    at += 16;
  } while (at < bytes);
}

/** Adds four consecutive lines of displacements, by their weights. */
function displace(positions: usize, bytes: usize, lines: usize, lineStride: usize, weights: Span<f32>): void {
  const first = f32x4.splat(weights[0]);
  const second = f32x4.splat(weights[1]);
  const third = f32x4.splat(weights[2]);
  const fourth = f32x4.splat(weights[3]);
  const later = lines + 2 * lineStride;
  let at: usize = 0;
  do {
    const upper = f32x4.add(
      f32x4.mul(first, v128.load(lines + at)),
      f32x4.mul(second, v128.load(lines + lineStride + at)),
    );
    const lower = f32x4.add(
      f32x4.mul(third, v128.load(later + at)),
      f32x4.mul(fourth, v128.load(later + lineStride + at)),
    );
    v128.store(positions + at, f32x4.add(v128.load(positions + at), f32x4.add(upper, lower)));
    at += 16;
  } while (at < bytes);
}

/** Mirrors positions about the centers of the first and last pixels. */
function reflect(positions: usize, bytes: usize, size: i32): void {
  const period = f32x4.splat(<f32>max(2 * (size - 1), 1));
  let at: usize = 0;
  do {
    const position = v128.load(positions + at);
    const phase = f32x4.sub(position, f32x4.mul(period, f32x4.floor(f32x4.div(position, period))));
    v128.store(positions + at, f32x4.pmin(phase, f32x4.sub(period, phase)));
    at += 16;
  } while (at < bytes);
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
  let at: usize = 0;
  do {
    const x = Lanes.clamp(f32x4.add(v128.load(xs + at), bias), low, right);
    const y = Lanes.clamp(f32x4.add(v128.load(ys + at), bias), low, bottom);
    const column = f32x4.floor(x);
    const row = f32x4.floor(y);
    v128.store(offsets + at, i32x4.add(i32x4.mul(Lanes.round(column), stepX), i32x4.mul(Lanes.round(row), stepY)));
    v128.store(xs + at, f32x4.sub(x, column));
    v128.store(ys + at, f32x4.sub(y, row));
    at += 16;
  } while (at < bytes);
}

/** Turns fractions into pairs of 16-bit weights, (left, right), for the upper row and the lower. They sum to 2¹⁴. */
function weigh(xs: usize, ys: usize, bytes: usize): void {
  const whole = f32x4.splat(16384);
  let at: usize = 0;
  do {
    const right = f32x4.mul(v128.load(xs + at), whole);
    const pastY = v128.load(ys + at);
    const lower = Lanes.round(f32x4.mul(pastY, whole));
    const lowerRight = Lanes.round(f32x4.mul(right, pastY));
    const upperRight = i32x4.sub(Lanes.round(right), lowerRight);
    // Rounding can make this −1, which must not borrow from the other half.
    const upperLeft = i16x8.sub(i32x4.sub(i32x4.splat(16384), lower), upperRight);
    v128.store(xs + at, v128.or(upperLeft, i32x4.shl(upperRight, 16)));
    v128.store(ys + at, v128.or(i32x4.sub(lower, lowerRight), i32x4.shl(lowerRight, 16)));
    at += 16;
  } while (at < bytes);
}

class Bytes {
  /** Widens two pixels that lie side by side to a 16-bit pair, (left, right), for each channel. */
  @inline static pair(at: usize, channels: i32): v128 {
    const bytes = v128.load64_zero(at);
    // In these byte orders, −256 + n picks byte n, with a zero above it.
    if (channels === 1) return i16x8.extend_low_i8x16_u(bytes);
    if (channels === 3) return i8x16.swizzle(bytes, i16x8(-256, -253, -255, -252, -254, -251, -1, -1));
    return i8x16.swizzle(bytes, i16x8(-256, -252, -255, -251, -254, -250, -253, -249));
  }

  /** One pixel, with a channel in each 32-bit lane, in halves of a level. It is within 0.04 levels before that cut. */
  @inline static sample(image: usize, stride: usize, offset: i32, upper: v128, lower: v128, channels: i32): v128 {
    const fromUpper = i32x4.dot_i16x8_s(Bytes.pair(image + offset, channels), upper);
    return i32x4.shr_s(
      i32x4.add(fromUpper, i32x4.dot_i16x8_s(Bytes.pair(image + offset + stride, channels), lower)),
      13,
    );
  }

  /** Inlined with a constant for `channels`, so that every byte order is a constant too. */
  @inline static sampleRow(
    image: usize,
    stride: usize,
    offsets: usize,
    uppers: usize,
    lowers: usize,
    bytes: usize,
    target: usize,
    channels: i32,
  ): void {
    const zero = i16x8.splat(0);
    const end = offsets + bytes;
    do {
      const first = Bytes.sample(
        image,
        stride,
        load<i32>(offsets),
        v128.load32_splat(uppers),
        v128.load32_splat(lowers),
        channels,
      );
      const second = Bytes.sample(
        image,
        stride,
        load<i32>(offsets, 4),
        v128.load32_splat(uppers, 4),
        v128.load32_splat(lowers, 4),
        channels,
      );
      const low = i16x8.avgr_u(i16x8.narrow_i32x4_s(first, second), zero);
      const third = Bytes.sample(
        image,
        stride,
        load<i32>(offsets, 8),
        v128.load32_splat(uppers, 8),
        v128.load32_splat(lowers, 8),
        channels,
      );
      const fourth = Bytes.sample(
        image,
        stride,
        load<i32>(offsets, 12),
        v128.load32_splat(uppers, 12),
        v128.load32_splat(lowers, 12),
        channels,
      );
      const pixels = i8x16.narrow_i16x8_u(low, i16x8.avgr_u(i16x8.narrow_i32x4_s(third, fourth), zero));
      // Each pixel has been given four bytes. Close the gaps.
      if (channels === 1) v128.store(target, i8x16.swizzle(pixels, i32x4(0x0c080400, -1, -1, -1)));
      else if (channels === 3) v128.store(target, i8x16.swizzle(pixels, i32x4(0x04020100, 0x09080605, 0x0e0d0c0a, -1)));
      else v128.store(target, pixels);
      offsets += 16;
      uppers += 16;
      lowers += 16;
      target += 4 * channels;
    } while (offsets < end);
  }
}

function sampleBytes(
  image: usize,
  stride: usize,
  offsets: usize,
  uppers: usize,
  lowers: usize,
  bytes: usize,
  target: usize,
  channels: i32,
): void {
  if (channels === 1) Bytes.sampleRow(image, stride, offsets, uppers, lowers, bytes, target, 1);
  else if (channels === 3) Bytes.sampleRow(image, stride, offsets, uppers, lowers, bytes, target, 3);
  else Bytes.sampleRow(image, stride, offsets, uppers, lowers, bytes, target, 4);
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
  let at: usize = 0;
  do {
    const corner = image + load<i32>(offsets + at);
    const pastX = v128.load32_splat(xs + at);
    const upper = Lanes.lerp(v128.load(corner), v128.load(corner + pixelBytes), pastX);
    const lower = Lanes.lerp(v128.load(corner + stride), v128.load(corner + stride + pixelBytes), pastX);
    v128.store(target, Lanes.lerp(upper, lower, v128.load32_splat(ys + at)));
    at += 4;
    target += pixelBytes;
  } while (at < bytes);
}

function sampleNearest(image: usize, offsets: usize, bytes: usize, target: usize, pixelBytes: i32): void {
  let at: usize = 0;
  do {
    v128.store(target, v128.load(image + load<i32>(offsets + at)));
    at += 4;
    target += pixelBytes;
  } while (at < bytes);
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
    if (sampling === BYTES) weigh(xs, ys, bytes);
    if (sampling === BYTES) sampleBytes(image, stride, offsets, xs, ys, bytes, target, pixelBytes);
    else if (sampling === NEAREST) sampleNearest(image, offsets, bytes, target, pixelBytes);
    else sampleFloats(image, stride, offsets, xs, ys, bytes, target, pixelBytes);
  }
  release(marked);
}
