// A symmetric separable filter, with the image mirrored about its edge pixels.
// Bytes are filtered in 16-bit lanes, in 64ths of a level, and floats as they are. Each row is widened once, into a ring.

import { mark, release, reserve, Span } from '../../memory';

class Taps {
  /** Adds a pair of cells at the same distance from the center. */
  @inline static add<T>(sum: v128, before: v128, after: v128, weight: v128): v128 {
    if (isFloat<T>()) return f32x4.add(sum, f32x4.mul(f32x4.add(before, after), weight));
    return i16x8.add(sum, i16x8.q15mulr_sat_s(i16x8.add(before, after), weight));
  }
}

function mirror(index: i32, size: i32): i32 {
  if (<u32>index < <u32>size) return index;
  const period = max(2 * (size - 1), 1);
  const phase = abs(index) % period;
  return min(phase, period - phase);
}

/** The center is taken as a pair with itself, at half its weight. Integer weights are made to sum to exactly one. */
function spreadWeights<T>(taps: Span<f32>, radius: i32): usize {
  const weights = reserve(16.0 * (radius + 1));
  let outer: f32 = 0;
  let outerRounded = 0;
  for (let tap = radius; tap >= 0; tap--) {
    const weight = tap === 0 ? taps[0] / 2 : taps[tap];
    outer += weight;
    const rounded = tap === 0 ? 16384 : <i32>nearest(outer * 32768);
    v128.store(weights + 16 * tap, isFloat<T>() ? f32x4.splat(weight) : i16x8.splat(<i16>(rounded - outerRounded)));
    outerRounded = rounded;
  }
  return weights;
}

function widenRow(row: usize, rowBytes: usize, line: usize): void {
  let at: usize = 0;
  do {
    v128.store(line + 2 * at, i16x8.shl(v128.load8x8_u(row + at), 6));
    v128.store(line + 2 * at, i16x8.shl(v128.load8x8_u(row + at, 8), 6), 16);
    at += 16;
  } while (at < rowBytes);
}

/** `lines` lists the two of each tap. With `narrows`, the sums are rounded to bytes. Four vectors share each weight. */
function filterLine<T>(lines: usize, weights: usize, radius: i32, bytes: usize, target: usize, narrows: bool): void {
  const start = i16x8.splat(narrows ? 32 : 0);
  const last = lines + 8 * radius;
  let at: usize = 0;
  do {
    let first = start;
    let second = start;
    let third = start;
    let fourth = start;
    let pair = lines;
    let weightAt = weights;
    do {
      const weight = v128.load(weightAt);
      const before = load<usize>(pair) + at;
      const after = load<usize>(pair, 4) + at;
      first = Taps.add<T>(first, v128.load(before), v128.load(after), weight);
      second = Taps.add<T>(second, v128.load(before, 16), v128.load(after, 16), weight);
      third = Taps.add<T>(third, v128.load(before, 32), v128.load(after, 32), weight);
      fourth = Taps.add<T>(fourth, v128.load(before, 48), v128.load(after, 48), weight);
      pair += 8;
      weightAt += 16;
    } while (pair <= last);
    if (narrows) {
      v128.store(target + at / 2, i8x16.narrow_i16x8_u(i16x8.shr_s(first, 6), i16x8.shr_s(second, 6)));
      v128.store(target + at / 2, i8x16.narrow_i16x8_u(i16x8.shr_s(third, 6), i16x8.shr_s(fourth, 6)), 16);
    } else {
      v128.store(target + at, first);
      v128.store(target + at, second, 16);
      v128.store(target + at, third, 32);
      v128.store(target + at, fourth, 48);
    }
    at += 64;
  } while (at < bytes);
}

function mirrorPixel(line: usize, x: i32, width: i32, step: i32): void {
  const from = line + mirror(x, width) * step;
  for (let byte = 0; byte < step; byte += 2) store<u16>(line + x * step + byte, load<u16>(from + byte));
}

/** `taps` holds the weights from the center outward. With bytes, the radius must be under 128, or a pair may overflow. */
export function blur<T>(
  source: usize,
  target: usize,
  height: i32,
  width: i32,
  channels: i32,
  taps: Span<f32>,
  radius: i32,
): void {
  const marked = mark();
  const rowBytes = width * channels * <i32>sizeof<T>();
  const step = channels * (isFloat<T>() ? 4 : 2);
  const weights = spreadWeights<T>(taps, radius);
  const wideBytes = width * step;
  const down = Span.of<usize>(2 * (radius + 1));
  const across = Span.of<usize>(2 * (radius + 1));
  const line = reserve(<f64>(width + 2 * radius) * step + 64) + radius * step;
  for (let tap = 0; tap <= radius; tap++) {
    across[2 * tap] = line - tap * step;
    across[2 * tap + 1] = line + tap * step;
  }
  // Floats are read where they lie. The ring's size is a power of two, so a mask finds a row.
  const ringMask = isFloat<T>() ? -1 : (1 << (32 - clz(2 * radius))) - 1;
  const ringStride = isFloat<T>() ? rowBytes : (wideBytes + 63) & ~63;
  const ring = isFloat<T>() ? source : reserve(<f64>min(ringMask + 1, height) * ringStride);
  for (let y = 0, widened = 0; y < height; y++) {
    for (; !isFloat<T>() && widened < height && widened <= y + radius; widened++) {
      widenRow(source + widened * rowBytes, rowBytes, ring + (widened & ringMask) * ringStride);
    }
    let tap = 0;
    do {
      down[2 * tap] = ring + (mirror(y - tap, height) & ringMask) * ringStride;
      down[2 * tap + 1] = ring + (mirror(y + tap, height) & ringMask) * ringStride;
      tap++;
    } while (tap <= radius);
    filterLine<T>(down.address(0), weights, radius, wideBytes, line, false);
    for (let tap = 1; tap <= radius; tap++) {
      mirrorPixel(line, -tap, width, step);
      mirrorPixel(line, width - 1 + tap, width, step);
    }
    filterLine<T>(across.address(0), weights, radius, wideBytes, target + y * rowBytes, !isFloat<T>());
  }
  release(marked);
}
