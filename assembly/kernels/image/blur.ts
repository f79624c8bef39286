// A symmetric separable filter, with the image mirrored about its edge pixels.
// Bytes are filtered in 16-bit lanes, in 64ths of a level, and floats as they are.

import { mark, release, reserve, Span } from '../../memory';

class Taps {
  @inline static read<T>(at: usize): v128 {
    return isFloat<T>() ? v128.load(at) : i16x8.shl(v128.load8x8_u(at), 6);
  }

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

/** `rows` lists the two source rows of each tap. */
function filterDown<T>(rows: usize, weights: usize, radius: i32, line: usize, rowBytes: usize): void {
  const half: usize = isFloat<T>() ? 16 : 8;
  let at: usize = 0;
  do {
    let first = i32x4.splat(0);
    let second = first;
    let tap = 0;
    do {
      const weight = v128.load(weights + 16 * tap);
      const above = load<usize>(rows + 8 * tap) + at;
      const below = load<usize>(rows + 8 * tap, 4) + at;
      first = Taps.add<T>(first, Taps.read<T>(above), Taps.read<T>(below), weight);
      second = Taps.add<T>(second, Taps.read<T>(above + half), Taps.read<T>(below + half), weight);
      tap++;
    } while (tap <= radius);
    v128.store(line, first);
    v128.store(line, second, 16);
    at += 2 * half;
    line += 32;
  } while (at < rowBytes);
}

function filterAcross<T>(line: usize, step: i32, weights: usize, radius: i32, target: usize, rowBytes: usize): void {
  let at: usize = 0;
  do {
    let first = isFloat<T>() ? i32x4.splat(0) : i16x8.splat(32);
    let second = first;
    let tap = 0;
    let left = line;
    let right = line;
    do {
      const weight = v128.load(weights + 16 * tap);
      first = Taps.add<T>(first, v128.load(left), v128.load(right), weight);
      second = Taps.add<T>(second, v128.load(left, 16), v128.load(right, 16), weight);
      tap++;
      left -= step;
      right += step;
    } while (tap <= radius);
    if (isFloat<T>()) {
      v128.store(target + at, first);
      v128.store(target + at, second, 16);
    } else {
      v128.store(target + at, i8x16.narrow_i16x8_u(i16x8.shr_s(first, 6), i16x8.shr_s(second, 6)));
    }
    at += isFloat<T>() ? 32 : 16;
    line += 32;
  } while (at < rowBytes);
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
  const rows = Span.of<usize>(2 * (radius + 1));
  const line = reserve(<f64>(width + 2 * radius) * step + 64) + radius * step;
  for (let y = 0; y < height; y++) {
    let tap = 0;
    do {
      rows[2 * tap] = source + mirror(y - tap, height) * rowBytes;
      rows[2 * tap + 1] = source + mirror(y + tap, height) * rowBytes;
      tap++;
    } while (tap <= radius);
    filterDown<T>(rows.address(0), weights, radius, line, rowBytes);
    for (let tap = 1; tap <= radius; tap++) {
      mirrorPixel(line, -tap, width, step);
      mirrorPixel(line, width - 1 + tap, width, step);
    }
    filterAcross<T>(line, step, weights, radius, target + y * rowBytes, rowBytes);
  }
  release(marked);
}
