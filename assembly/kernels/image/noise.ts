// Gaussian noise by the Box–Muller transform, from four xoshiro128+ streams (Blackman and Vigna 2021).
// The logarithm, sine and cosine are short series, good to 2 parts in 10⁴, so every engine computes the same bits.

import { Lanes } from './lanes';

class Series {
  /** a + x (b + x (c + x d)) */
  @inline static cubic(x: v128, a: f32, b: f32, c: f32, d: f32): v128 {
    const inner = f32x4.add(f32x4.splat(c), f32x4.mul(x, f32x4.splat(d)));
    return f32x4.add(f32x4.splat(a), f32x4.mul(x, f32x4.add(f32x4.splat(b), f32x4.mul(x, inner))));
  }

  /** √(−2 ln u), for u = (1 + the top 24 bits) / 2²⁴. With u = m × 2^e, ln m = 2 artanh((m − 1) / (m + 1)). */
  @inline static radius(bits: v128): v128 {
    const one = f32x4.splat(1);
    const count = f32x4.add(f32x4.convert_i32x4_s(i32x4.shr_u(bits, 8)), one);
    const halvings = f32x4.convert_i32x4_s(i32x4.sub(i32x4.splat(127 + 24), i32x4.shr_u(count, 23)));
    const mantissa = v128.or(v128.and(count, i32x4.splat(0x7fffff)), one);
    const ratio = f32x4.div(f32x4.sub(mantissa, one), f32x4.add(mantissa, one));
    const twiceLog = f32x4.mul(ratio, Series.cubic(f32x4.mul(ratio, ratio), 4, 4.0 / 3, 4.0 / 5, 4.0 / 7));
    return f32x4.sqrt(f32x4.abs(f32x4.sub(f32x4.mul(halvings, f32x4.splat(2 * Mathf.LN2)), twiceLog)));
  }
}

/** Steps of 8 cells in a block. In three short loops, constants stay in registers and many steps overlap. */
const BLOCK: usize = 32;

/** For each step, a vector for the radii and one for the angles. */
const DRAWS = memory.data(32 * 32, 16);

function drawBits(state: usize): void {
  let a = v128.load(state);
  let b = v128.load(state, 16);
  let c = v128.load(state, 32);
  let d = v128.load(state, 48);
  let at = DRAWS;
  do {
    v128.store(at, i32x4.add(a, d));
    const shifted = i32x4.shl(b, 9);
    c = v128.xor(c, a);
    d = v128.xor(d, b);
    b = v128.xor(b, c);
    a = v128.xor(a, d);
    c = v128.xor(c, shifted);
    d = v128.or(i32x4.shl(d, 11), i32x4.shr_u(d, 21));
    at += 16;
  } while (at < DRAWS + 32 * BLOCK);
  v128.store(state, a);
  v128.store(state, b, 16);
  v128.store(state, c, 32);
  v128.store(state, d, 48);
}

/** Turns each step's bits into two vectors of noise. */
function shapeDraws(deviation: f32): void {
  const deviations = f32x4.splat(deviation);
  let at = DRAWS;
  do {
    v128.store(at, f32x4.mul(deviations, Series.radius(v128.load(at))));
    at += 32;
  } while (at < DRAWS + 32 * BLOCK);
  at = DRAWS;
  do {
    // Half the angle, within ±π/2, where the series are short. The double-angle identities give the whole circle.
    const half = f32x4.mul(f32x4.convert_i32x4_s(v128.load(at, 16)), f32x4.splat(Mathf.PI / 4294967296));
    const squared = f32x4.mul(half, half);
    const sine = f32x4.mul(half, Series.cubic(squared, 0.9999966, -0.1666483, 0.0083063, -0.0001836));
    const cosine = Series.cubic(squared, 0.9999933, -0.4999124, 0.0414877, -0.0012712);
    const radius = v128.load(at);
    v128.store(at, f32x4.mul(radius, f32x4.mul(f32x4.add(sine, sine), cosine)));
    v128.store(at, f32x4.mul(radius, f32x4.mul(f32x4.sub(cosine, sine), f32x4.add(cosine, sine))), 16);
    at += 32;
  } while (at < DRAWS + 32 * BLOCK);
}

/** Adds noise with a deviation of `sigma` times white. `state` holds 16 random words, which it uses up. */
export function addNoise<T>(source: usize, target: usize, cells: usize, state: usize, sigma: f32): void {
  for (let at: usize = 0; at < cells; ) {
    drawBits(state);
    shapeDraws(sigma * Lanes.white<T>());
    const end = min(at + 8 * BLOCK, cells);
    let noise = DRAWS;
    do {
      Lanes.store<T>(target, at, Lanes.bound<T>(f32x4.add(Lanes.load<T>(source, at), v128.load(noise))));
      Lanes.store<T>(target, at + 4, Lanes.bound<T>(f32x4.add(Lanes.load<T>(source, at + 4), v128.load(noise, 16))));
      at += 8;
      noise += 32;
    } while (at < end);
  }
}
