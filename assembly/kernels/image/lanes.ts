// Cells of either type, u8 or f32, as vectors of four floats.
// Loops over an image run in whole vectors, so every buffer has room to read and write 64 bytes past its end.
// They are `do … while` loops, since V8 lifts constants out of no other kind. So no image may be empty.

/** Three vectors hold a whole number of pixels of 1, 3 or 4 channels, so a lane keeps its channel from step to step. */
export const STEP: usize = 12;

export class Lanes {
  /** The value of white. */
  @inline static white<T>(): f32 {
    return isFloat<T>() ? 1 : 255;
  }

  @inline static load<T>(cells: usize, index: usize): v128 {
    if (isFloat<T>()) return v128.load(cells + 4 * index);
    const bytes = v128.load32_zero(cells + index);
    return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes)));
  }

  /** To the nearest integer, below 2²². Adding 1.5 × 2²³ leaves it in the low bits, far faster than a conversion. */
  @inline static round(values: v128): v128 {
    const shift = f32x4.splat(12582912);
    return i32x4.sub(f32x4.add(values, shift), shift);
  }

  /** A NaN becomes `low`. */
  @inline static clamp(values: v128, low: v128, high: v128): v128 {
    return f32x4.pmin(high, f32x4.pmax(low, values));
  }

  /** Keeps floats between black and white. Bytes saturate when they are stored. */
  @inline static bound<T>(values: v128): v128 {
    return isFloat<T>() ? Lanes.clamp(values, f32x4.splat(0), f32x4.splat(1)) : values;
  }

  @inline static lerp(from: v128, to: v128, share: v128): v128 {
    return f32x4.add(from, f32x4.mul(share, f32x4.sub(to, from)));
  }

  @inline static store<T>(cells: usize, index: usize, values: v128): void {
    if (isFloat<T>()) {
      v128.store(cells + 4 * index, values);
    } else {
      const whole = Lanes.round(values);
      const words = i16x8.narrow_i32x4_s(whole, whole);
      v128.store32_lane(cells + index, i8x16.narrow_i16x8_u(words, words), 0);
    }
  }

  /** Stores one `STEP`. With bytes, it also spoils the next four. */
  @inline static storeStep<T>(cells: usize, index: usize, first: v128, second: v128, third: v128): void {
    if (isFloat<T>()) {
      v128.store(cells + 4 * index, first);
      v128.store(cells + 4 * index, second, 16);
      v128.store(cells + 4 * index, third, 32);
    } else {
      const last = Lanes.round(third);
      const low = i16x8.narrow_i32x4_s(Lanes.round(first), Lanes.round(second));
      v128.store(cells + index, i8x16.narrow_i16x8_u(low, i16x8.narrow_i32x4_s(last, last)));
    }
  }
}
