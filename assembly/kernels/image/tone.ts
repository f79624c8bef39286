// Changes of each cell or pixel by itself. The target is never the source.

import { Span } from '../../memory';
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

/** cell × gain + offset. `lines` holds a `STEP` of gains, then one of offsets. */
export function scale<T>(source: usize, target: usize, cells: usize, lines: usize): void {
  const gain0 = v128.load(lines);
  const gain1 = v128.load(lines, 16);
  const gain2 = v128.load(lines, 32);
  const offset0 = v128.load(lines, 48);
  const offset1 = v128.load(lines, 64);
  const offset2 = v128.load(lines, 80);
  for (let at: usize = 0; at < cells; at += STEP) {
    const first = Cells.scale<T>(source, at, gain0, offset0);
    const second = Cells.scale<T>(source, at + 4, gain1, offset1);
    Lanes.storeStep<T>(target, at, first, second, Cells.scale<T>(source, at + 8, gain2, offset2));
  }
}

/** source + share × (other − source). A negative share moves away from `other`, and stops at black and white. */
export function mix<T>(source: usize, target: usize, cells: usize, other: usize, share: f32): void {
  const shares = f32x4.splat(share);
  const bounded = share < 0;
  for (let at: usize = 0; at < cells; at += STEP) {
    const first = Cells.mix<T>(source, other, at, shares, bounded);
    const second = Cells.mix<T>(source, other, at + 4, shares, bounded);
    Lanes.storeStep<T>(target, at, first, second, Cells.mix<T>(source, other, at + 8, shares, bounded));
  }
}

/** Moves each pixel of 3 or 4 channels from its gray (ITU-R BT.601) by `factor`. */
export function saturate<T>(source: usize, target: usize, cells: usize, channels: usize, factor: f32): void {
  const factors = f32x4.splat(factor);
  const red = f32x4.splat(0.299 * (1 - factor));
  const green = f32x4.splat(0.587 * (1 - factor));
  const blue = f32x4.splat(0.114 * (1 - factor));
  for (let at: usize = 0; at < cells; at += channels) {
    const pixel = Lanes.load<T>(source, at);
    const fromRed = f32x4.mul(red, v128.shuffle<f32>(pixel, pixel, 0, 0, 0, 0));
    const fromGreen = f32x4.mul(green, v128.shuffle<f32>(pixel, pixel, 1, 1, 1, 1));
    const fromBlue = f32x4.mul(blue, v128.shuffle<f32>(pixel, pixel, 2, 2, 2, 2));
    const sum = f32x4.add(f32x4.add(fromRed, fromGreen), f32x4.add(fromBlue, f32x4.mul(factors, pixel)));
    Lanes.store<T>(target, at, Lanes.bound<T>(sum));
  }
}

/** Inverts the cells at or above `level`, out of 255. */
export function solarize<T>(source: usize, target: usize, cells: usize, level: i32): void {
  const least = isFloat<T>() ? f32x4.splat((<f32>level - 0.5) / 255) : i8x16.splat(<i8>level);
  for (let at: usize = 0; at < cells * sizeof<T>(); at += 16) {
    const values = v128.load(source + at);
    const result = isFloat<T>()
      ? v128.bitselect(f32x4.sub(f32x4.splat(1), values), values, f32x4.ge(values, least))
      : v128.xor(values, i8x16.ge_u(values, least));
    v128.store(target + at, result);
  }
}

/** Keeps the highest `bits` of each cell's level, out of 8. */
export function posterize<T>(source: usize, target: usize, cells: usize, bits: i32): void {
  const kept = i8x16.splat(<i8>(0xff00 >> bits));
  const white = f32x4.splat(255);
  for (let at: usize = 0; at < cells * sizeof<T>(); at += 16) {
    const values = v128.load(source + at);
    const levels = v128.and(isFloat<T>() ? Lanes.round(f32x4.mul(values, white)) : values, kept);
    v128.store(target + at, isFloat<T>() ? f32x4.div(f32x4.convert_i32x4_s(levels), white) : levels);
  }
}

function levelAt<T>(cells: usize, index: usize): i32 {
  return isFloat<T>() ? <i32>(load<f32>(cells + 4 * index) * 255 + 0.5) & 255 : <i32>load<u8>(cells + index);
}

const COUNTS = memory.data(3 * 256 * 4, 16);

/** Turns a histogram into the table that flattens it, by Pillow's rule. An image too plain to flatten keeps its levels. */
function flatten(table: Span<i32>, pixels: i32): void {
  let highest = 255;
  while (table[highest] === 0) highest--;
  const step = (pixels - table[highest]) / 255;
  for (let level = 0, below = step / 2; level < 256; level++) {
    const count = table[level];
    table[level] = step === 0 ? level : min(below / step, 255);
    below += count;
  }
}

class Levels {
  @inline static count<T>(source: usize, index: usize, table: Span<i32>): void {
    const level = levelAt<T>(source, index);
    table[level] = table[level] + 1;
  }

  @inline static map<T>(source: usize, target: usize, index: usize, table: Span<i32>): void {
    const level = table[levelAt<T>(source, index)];
    if (isFloat<T>()) store<f32>(target + 4 * index, <f32>level / 255);
    else store<u8>(target + index, level);
  }
}

/** Equalizes the histogram of each color channel. Scattered counts and look-ups have no vector form. */
export function equalize<T>(source: usize, target: usize, cells: usize, channels: usize): void {
  const red = changetype<Span<i32>>(COUNTS);
  const green = red.from(256);
  const blue = red.from(512);
  memory.fill(COUNTS, 0, 3 * 256 * 4);
  for (let at: usize = 0; at < cells; at += channels) {
    Levels.count<T>(source, at, red);
    if (channels === 1) continue;
    Levels.count<T>(source, at + 1, green);
    Levels.count<T>(source, at + 2, blue);
  }
  for (let channel = 0; channel < min(<i32>channels, 3); channel++) {
    flatten(red.from(256 * channel), <i32>(cells / channels));
  }
  for (let at: usize = 0; at < cells; at += channels) {
    Levels.map<T>(source, target, at, red);
    if (channels === 1) continue;
    Levels.map<T>(source, target, at + 1, green);
    Levels.map<T>(source, target, at + 2, blue);
  }
}

/** Copies every fourth cell. */
export function copyAlpha<T>(source: usize, target: usize, cells: usize): void {
  const alpha = isFloat<T>() ? i32x4(0, 0, 0, -1) : i32x4.splat(0xff000000);
  for (let at: usize = 0; at < cells * sizeof<T>(); at += 16) {
    v128.store(target + at, v128.bitselect(v128.load(source + at), v128.load(target + at), alpha));
  }
}

/** From one cell type to another, with no change of scale. Floats that end as floats stop at black and white. */
export function convert<From, To>(source: usize, target: usize, cells: usize): void {
  for (let at: usize = 0; at < cells; at += 4) {
    const values = Lanes.load<From>(source, at);
    Lanes.store<To>(target, at, isFloat<To>() ? Lanes.bound<From>(values) : values);
  }
}
