// Resamples an image at positions given by a 3 × 3 matrix and, optionally, a smooth field of displacements.
// The source is first framed with the fill color, and positions are clamped to the frame, so sampling never branches.
// Where no rotation, slant or field is at work, all rows share their columns, which are then worked out once.

import { mark, release, reserve, Span } from '../../memory';
import { fill, gather } from './gather';
import { Lanes } from './lanes';

// As src/backend/image.ts lists them.
const CONSTANT = 0;
const REFLECT = 2;
const BYTES = 0;
const FLOATS = 1;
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

/**
 * Along one axis: adds to `before` the offset of the pixel at or before each position, giving `offsets`, and leaves the
 * fractions past it in `positions`. `step` is the bytes from one such pixel to the next.
 */
function split(
  positions: usize,
  before: usize,
  offsets: usize,
  bytes: usize,
  size: i32,
  step: i32,
  sampling: i32,
  border: i32,
): void {
  if (border === REFLECT) reflect(positions, bytes, size);
  const margin = border === CONSTANT ? 1 : 0;
  const low = f32x4.splat(<f32>-margin);
  const high = f32x4.splat(<f32>(size - 1 + margin));
  const bias = f32x4.splat(sampling === NEAREST ? 0.5 : 0);
  const steps = i32x4.splat(step);
  let at: usize = 0;
  do {
    const position = Lanes.clamp(f32x4.add(v128.load(positions + at), bias), low, high);
    const whole = f32x4.floor(position);
    v128.store(offsets + at, i32x4.add(v128.load(before + at), i32x4.mul(Lanes.round(whole), steps)));
    v128.store(positions + at, f32x4.sub(position, whole));
    at += 16;
  } while (at < bytes);
}

/**
 * Turns fractions into pairs of 16-bit weights, (left, right), for the upper row and the lower. They sum to 2¹⁴.
 * `ys` is read at each offset masked by `along`, so 0 gives all pixels the first fraction.
 */
function weigh(xs: usize, ys: usize, along: usize, uppers: usize, lowers: usize, bytes: usize): void {
  const whole = f32x4.splat(16384);
  let at: usize = 0;
  do {
    const right = f32x4.mul(v128.load(xs + at), whole);
    const pastY = v128.load(ys + (at & along));
    const lower = Lanes.round(f32x4.mul(pastY, whole));
    const lowerRight = Lanes.round(f32x4.mul(right, pastY));
    const upperRight = i32x4.sub(Lanes.round(right), lowerRight);
    // Rounding can make this −1, which must not borrow from the other half.
    const upperLeft = i16x8.sub(i32x4.sub(i32x4.splat(16384), lower), upperRight);
    v128.store(uppers + at, v128.or(upperLeft, i32x4.shl(upperRight, 16)));
    v128.store(lowers + at, v128.or(i32x4.sub(lower, lowerRight), i32x4.shl(lowerRight, 16)));
    at += 16;
  } while (at < bytes);
}

class Bytes {
  /** For two pixels: the reds of each and of its right neighbor, then the greens, the blues and the alphas. */
  @inline static pairs(row: usize, first: i32, second: i32, channels: i32): v128 {
    const bytes = v128.load64_lane(row + second, v128.load64_zero(row + first), 1);
    if (channels === 1) return i8x16.swizzle(bytes, i32x4(0x09080100, -1, -1, -1));
    if (channels === 3) return i8x16.swizzle(bytes, i32x4(0x0b080300, 0x0c090401, 0x0d0a0502, -1));
    return i8x16.swizzle(bytes, i32x4(0x0c080400, 0x0d090501, 0x0e0a0602, 0x0f0b0703));
  }

  /** One channel of four pixels, within 0.04 levels before it is rounded. */
  @inline static blend(above: v128, below: v128, upper: v128, lower: v128): v128 {
    const sum = i32x4.add(i32x4.dot_i16x8_s(above, upper), i32x4.dot_i16x8_s(below, lower));
    return i32x4.shr_s(i32x4.add(sum, i32x4.splat(1 << 13)), 14);
  }

  /** Two channels of four pixels, as 16-bit cells. */
  @inline static blendTwo(above: v128, below: v128, upper: v128, lower: v128, both: bool): v128 {
    const first = Bytes.blend(i16x8.extend_low_i8x16_u(above), i16x8.extend_low_i8x16_u(below), upper, lower);
    if (!both) return i16x8.narrow_i32x4_s(first, first);
    const second = Bytes.blend(i16x8.extend_high_i8x16_u(above), i16x8.extend_high_i8x16_u(below), upper, lower);
    return i16x8.narrow_i32x4_s(first, second);
  }

  /**
   * Four pixels at a time, sorted by channel so that the weights apply as they lie. It is inlined with a constant for
   * `channels`, so that every byte order is a constant too.
   */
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
    const next = image + stride;
    let at: usize = 0;
    do {
      const first = load<i32>(offsets + at);
      const second = load<i32>(offsets + at, 4);
      const earlyAbove = Bytes.pairs(image, first, second, channels);
      const earlyBelow = Bytes.pairs(next, first, second, channels);
      const third = load<i32>(offsets + at, 8);
      const fourth = load<i32>(offsets + at, 12);
      const lateAbove = Bytes.pairs(image, third, fourth, channels);
      const lateBelow = Bytes.pairs(next, third, fourth, channels);
      const upper = v128.load(uppers + at);
      const lower = v128.load(lowers + at);
      const above = i32x4.shuffle(earlyAbove, lateAbove, 0, 4, 1, 5);
      const low = Bytes.blendTwo(above, i32x4.shuffle(earlyBelow, lateBelow, 0, 4, 1, 5), upper, lower, channels > 1);
      if (channels === 1) {
        v128.store(target, i8x16.narrow_i16x8_u(low, low));
      } else {
        const rest = i32x4.shuffle(earlyAbove, lateAbove, 2, 6, 3, 7);
        const high = Bytes.blendTwo(rest, i32x4.shuffle(earlyBelow, lateBelow, 2, 6, 3, 7), upper, lower, channels > 3);
        const planes = i8x16.narrow_i16x8_u(low, high);
        if (channels === 3) v128.store(target, i8x16.swizzle(planes, i32x4(0x01080400, 0x06020905, 0x0b07030a, -1)));
        else v128.store(target, i8x16.swizzle(planes, i32x4(0x0c080400, 0x0d090501, 0x0e0a0602, 0x0f0b0703)));
      }
      at += 16;
      target += 4 * channels;
    } while (at < bytes);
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
  along: usize,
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
    v128.store(target, Lanes.lerp(upper, lower, v128.load32_splat(ys + (at & along))));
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
  // Other borders give no weight to what lies beyond the image. Bytes there are only read, but a float could be a NaN.
  const isFramed = border === CONSTANT || sampling === FLOATS;
  const image = isFramed ? frame(source, height, width, pixelBytes, color) : source;
  const stride = (isFramed ? width + 3 : width) * pixelBytes;
  const bytes = <usize>(4 * targetWidth);
  const line = (bytes + 31) & ~15;
  // The last row's next, too, must lie within the memory.
  const xs = reserve(6 * <f64>line + stride);
  const ys = xs + line;
  const offsets = ys + line;
  const uppers = offsets + line;
  const lowers = uppers + line;
  const zeros = lowers + line;
  memory.fill(zeros, 0, line);

  const isUpright = field === 0 && matrix[1] === 0 && matrix[3] === 0 && matrix[6] === 0 && matrix[7] === 0;
  const along: usize = isUpright ? 0 : -1;
  if (isUpright) {
    project(matrix, 0, xs, ys, bytes);
    split(xs, zeros, offsets, bytes, width, pixelBytes, sampling, border);
  }
  for (let y = 0; y < targetHeight; y++, target += targetWidth * pixelBytes) {
    let origin = image;
    if (isUpright) {
      project(matrix, y, uppers, ys, 16);
      split(ys, zeros, uppers, 16, height, stride, sampling, border);
      origin += load<i32>(uppers);
    } else {
      project(matrix, y, xs, ys, bytes);
      if (field !== 0) {
        const row = changetype<Span<f32>>(field).from(5 * y);
        const lines = field + 20 * targetHeight + 2 * bytes * <usize>row[0];
        displace(xs, bytes, lines, 2 * bytes, row.from(1));
        displace(ys, bytes, lines + bytes, 2 * bytes, row.from(1));
      }
      split(xs, zeros, offsets, bytes, width, pixelBytes, sampling, border);
      split(ys, offsets, offsets, bytes, height, stride, sampling, border);
    }
    if (sampling === BYTES) weigh(xs, ys, along, uppers, lowers, bytes);
    if (sampling === BYTES) sampleBytes(origin, stride, offsets, uppers, lowers, bytes, target, pixelBytes);
    else if (sampling === NEAREST) sampleNearest(origin, offsets, bytes, target, pixelBytes);
    else sampleFloats(origin, stride, offsets, xs, ys, along, bytes, target, pixelBytes);
  }
  release(marked);
}
