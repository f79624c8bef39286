// Changes of each cell or pixel by itself. The target is never the source.

import { Lanes, STEP } from './lanes';

class Cells {
  @inline static scale<T>(source: usize, index: usize, gain: v128, offset: v128): v128 {
    return Lanes.bound<T>(f32x4.add(f32x4.mul(Lanes.load<T>(source, index), gain), offset));
  }

  @inline static mix<T>(first: usize, second: usize, index: usize, share: v128, bounded: bool): v128 {
    const mixed = Lanes.lerp(Lanes.load<T>(first, index), Lanes.load<T>(second, index), share);
    return isFloat<T>() && bounded ? Lanes.bound<T>(mixed) : mixed;
  }
}

/** Weights of 16 bits have this many after the point, so they reach ±4, and a level is off by 0.05 at most. */
const FRACTION = 13;

/** A share is split over two weights. With this many bits after the point it reaches ±2, and is as good as a float. */
const SHARE_FRACTION = 21;

class Fixed {
  @inline static fits(weight: f32): bool {
    return abs(weight) < 3.99;
  }

  @inline static of(weight: f32): i32 {
    return <i32>nearest(weight * <f32>(1 << FRACTION));
  }

  @inline static pair(first: i32, second: i32): v128 {
    return i32x4.splat((first & 0xffff) | (second << 16));
  }

  /** Sums each pair of 16-bit cells by its weights. `offset` includes the half that rounds. */
  @inline static weigh(pairs: v128, weights: v128, offset: v128): v128 {
    return i32x4.shr_s(i32x4.add(i32x4.dot_i16x8_s(pairs, weights), offset), FRACTION);
  }

  /** Eight 16-bit cells, each × gain + offset. */
  @inline static scale(cells: v128, gain: v128, offset: v128): v128 {
    const low = Fixed.weigh(i32x4.extend_low_i16x8_u(cells), gain, offset);
    return i16x8.narrow_i32x4_s(low, Fixed.weigh(i32x4.extend_high_i16x8_u(cells), gain, offset));
  }

  /** Eight 16-bit cells, moved toward `to`. `share` pairs its low 7 bits with the rest. */
  @inline static lerp(from: v128, to: v128, share: v128): v128 {
    const gaps = i16x8.sub(to, from);
    const wide = i16x8.shl(gaps, 7);
    const half = i32x4.splat(1 << (SHARE_FRACTION - 1));
    const low = i32x4.add(i32x4.dot_i16x8_s(i16x8.shuffle(gaps, wide, 0, 8, 1, 9, 2, 10, 3, 11), share), half);
    const high = i32x4.add(i32x4.dot_i16x8_s(i16x8.shuffle(gaps, wide, 4, 12, 5, 13, 6, 14, 7, 15), share), half);
    return i16x8.add(from, i16x8.narrow_i32x4_s(i32x4.shr_s(low, SHARE_FRACTION), i32x4.shr_s(high, SHARE_FRACTION)));
  }
}

/** `scale` with one line, for half the work of floats. */
function scaleBytes(source: usize, target: usize, cells: usize, gain: f32, offset: f32): void {
  const gains = Fixed.pair(Fixed.of(gain), 0);
  const offsets = i32x4.splat(Fixed.of(offset + 0.5));
  let at: usize = 0;
  do {
    const low = Fixed.scale(v128.load8x8_u(source + at), gains, offsets);
    const high = Fixed.scale(v128.load8x8_u(source + at, 8), gains, offsets);
    v128.store(target + at, i8x16.narrow_i16x8_u(low, high));
    at += 16;
  } while (at < cells);
}

function mixBytes(source: usize, target: usize, cells: usize, other: usize, share: f32): void {
  const fixed = <i32>nearest(share * <f32>(1 << SHARE_FRACTION));
  const shares = Fixed.pair(fixed & 127, fixed >> 7);
  let at: usize = 0;
  do {
    const low = Fixed.lerp(v128.load8x8_u(source + at), v128.load8x8_u(other + at), shares);
    const high = Fixed.lerp(v128.load8x8_u(source + at, 8), v128.load8x8_u(other + at, 8), shares);
    v128.store(target + at, i8x16.narrow_i16x8_u(low, high));
    at += 16;
  } while (at < cells);
}

/** cell × gain + offset. `lines` holds a `STEP` of gains, then one of offsets. */
export function scale<T>(source: usize, target: usize, cells: usize, lines: usize): void {
  const gain = load<f32>(lines);
  const isOneLine = memory.compare(lines, lines + 4, 44) === 0 && memory.compare(lines + 48, lines + 52, 44) === 0;
  if (!isFloat<T>() && isOneLine && Fixed.fits(gain)) {
    scaleBytes(source, target, cells, gain, load<f32>(lines, 48));
    return;
  }
  const gain0 = v128.load(lines);
  const gain1 = v128.load(lines, 16);
  const gain2 = v128.load(lines, 32);
  const offset0 = v128.load(lines, 48);
  const offset1 = v128.load(lines, 64);
  const offset2 = v128.load(lines, 80);
  let at: usize = 0;
  do {
    const first = Cells.scale<T>(source, at, gain0, offset0);
    const second = Cells.scale<T>(source, at + 4, gain1, offset1);
    Lanes.storeStep<T>(target, at, first, second, Cells.scale<T>(source, at + 8, gain2, offset2));
    at += STEP;
  } while (at < cells);
}

/** source + share × (other − source). A negative share moves away from `other`, and stops at black and white. */
export function mix<T>(source: usize, target: usize, cells: usize, other: usize, share: f32): void {
  if (!isFloat<T>() && abs(share) < 1.99) {
    mixBytes(source, target, cells, other, share);
    return;
  }
  const shares = f32x4.splat(share);
  const bounded = share < 0;
  let at: usize = 0;
  do {
    const first = Cells.mix<T>(source, other, at, shares, bounded);
    const second = Cells.mix<T>(source, other, at + 4, shares, bounded);
    Lanes.storeStep<T>(target, at, first, second, Cells.mix<T>(source, other, at + 8, shares, bounded));
    at += STEP;
  } while (at < cells);
}

/** It takes four pixels at a time, and does not round their grays. The weights sum to exactly 1, so gray stays gray. */
function saturateBytes(source: usize, target: usize, cells: usize, channels: i32, factor: f32): void {
  // In these byte orders, −256 + n picks byte n, with a zero above it.
  const isRgb = channels === 3;
  const redsAndGreens = isRgb
    ? i16x8(-256, -255, -253, -252, -250, -249, -247, -246)
    : i16x8(-256, -255, -252, -251, -248, -247, -244, -243);
  const blues = isRgb ? i16x8(-254, -1, -251, -1, -248, -1, -245, -1) : i16x8(-254, -1, -250, -1, -246, -1, -242, -1);
  const interleave = isRgb
    ? i8x16(0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11, -1, -1, -1, -1)
    : i8x16(0, 4, 8, -1, 1, 5, 9, -1, 2, 6, 10, -1, 3, 7, 11, -1);
  const own = Fixed.of(factor);
  const fromRed = Fixed.of(0.299 * (1 - factor));
  const fromBlue = Fixed.of(0.114 * (1 - factor));
  const mostOfGray = Fixed.pair(fromRed, Fixed.of(1) - own - fromRed - fromBlue);
  const restOfGray = Fixed.pair(fromBlue, 0);
  const ownFirst = Fixed.pair(own, 0);
  const ownSecond = Fixed.pair(0, own);
  const half = i32x4.splat(Fixed.of(0.5));
  let at: usize = 0;
  do {
    const pixels = v128.load(source + at);
    const redGreen = i8x16.swizzle(pixels, redsAndGreens);
    const blue = i8x16.swizzle(pixels, blues);
    const most = i32x4.add(i32x4.dot_i16x8_s(redGreen, mostOfGray), half);
    const gray = i32x4.add(most, i32x4.dot_i16x8_s(blue, restOfGray));
    const low = i16x8.narrow_i32x4_s(Fixed.weigh(redGreen, ownFirst, gray), Fixed.weigh(redGreen, ownSecond, gray));
    const last = Fixed.weigh(blue, ownFirst, gray);
    v128.store(target + at, i8x16.swizzle(i8x16.narrow_i16x8_u(low, i16x8.narrow_i32x4_s(last, last)), interleave));
    at += 4 * channels;
  } while (at < cells);
}

/** Moves each pixel of 3 or 4 channels from its gray (ITU-R BT.601) by `factor`. */
export function saturate<T>(source: usize, target: usize, cells: usize, channels: usize, factor: f32): void {
  if (!isFloat<T>() && Fixed.fits(factor)) {
    saturateBytes(source, target, cells, <i32>channels, factor);
    return;
  }
  const factors = f32x4.splat(factor);
  const red = f32x4.splat(0.299 * (1 - factor));
  const green = f32x4.splat(0.587 * (1 - factor));
  const blue = f32x4.splat(0.114 * (1 - factor));
  let at: usize = 0;
  do {
    const pixel = Lanes.load<T>(source, at);
    const fromRed = f32x4.mul(red, v128.shuffle<f32>(pixel, pixel, 0, 0, 0, 0));
    const fromGreen = f32x4.mul(green, v128.shuffle<f32>(pixel, pixel, 1, 1, 1, 1));
    const fromBlue = f32x4.mul(blue, v128.shuffle<f32>(pixel, pixel, 2, 2, 2, 2));
    const sum = f32x4.add(f32x4.add(fromRed, fromGreen), f32x4.add(fromBlue, f32x4.mul(factors, pixel)));
    Lanes.store<T>(target, at, Lanes.bound<T>(sum));
    at += channels;
  } while (at < cells);
}

/** Inverts the cells at or above `level`, out of 255. */
export function solarize<T>(source: usize, target: usize, cells: usize, level: i32): void {
  const least = isFloat<T>() ? f32x4.splat((<f32>level - 0.5) / 255) : i8x16.splat(<i8>level);
  let at: usize = 0;
  do {
    const values = v128.load(source + at);
    const result = isFloat<T>()
      ? v128.bitselect(f32x4.sub(f32x4.splat(1), values), values, f32x4.ge(values, least))
      : v128.xor(values, i8x16.ge_u(values, least));
    v128.store(target + at, result);
    at += 16;
  } while (at < cells * sizeof<T>());
}

/** Keeps the highest `bits` of each cell's level, out of 8. */
export function posterize<T>(source: usize, target: usize, cells: usize, bits: i32): void {
  const kept = i8x16.splat(<i8>(0xff00 >> bits));
  const white = f32x4.splat(255);
  let at: usize = 0;
  do {
    const values = v128.load(source + at);
    const levels = v128.and(isFloat<T>() ? Lanes.round(f32x4.mul(values, white)) : values, kept);
    v128.store(target + at, isFloat<T>() ? f32x4.div(f32x4.convert_i32x4_s(levels), white) : levels);
    at += 16;
  } while (at < cells * sizeof<T>());
}

/** Copies every fourth cell. */
export function copyAlpha<T>(source: usize, target: usize, cells: usize): void {
  const alpha = isFloat<T>() ? i32x4(0, 0, 0, -1) : i32x4.splat(0xff000000);
  let at: usize = 0;
  do {
    v128.store(target + at, v128.bitselect(v128.load(source + at), v128.load(target + at), alpha));
    at += 16;
  } while (at < cells * sizeof<T>());
}

/** From one cell type to another, with no change of scale. Floats that end as floats stop at black and white. */
export function convert<From, To>(source: usize, target: usize, cells: usize): void {
  let at: usize = 0;
  do {
    const values = Lanes.load<From>(source, at);
    Lanes.store<To>(target, at, isFloat<To>() ? Lanes.bound<From>(values) : values);
    at += 4;
  } while (at < cells);
}
