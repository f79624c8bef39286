import { Span } from '../../memory';
import { Lanes, STEP } from './lanes';

/** Sums move to float64 after this many cells, while the squares of bytes are still exact in float32. */
const BLOCK: usize = 256 * STEP;

const LANES = memory.data(64, 16);

function record(result: Span<f64>, least: f64, most: f64, sum: f64, squares: f64): void {
  result[0] = min(result[0], least);
  result[1] = max(result[1], most);
  result[2] += sum;
  result[3] += squares;
}

function clear(result: Span<f64>, channels: usize): void {
  result.fill(4 * <i32>channels, 0);
  for (let channel = 0; channel < <i32>channels; channel++) result[4 * channel] = Infinity;
}

function recordEach<T>(source: usize, from: usize, cells: usize, channels: usize, result: Span<f64>): void {
  for (let at = from; at < cells; at++) {
    const value = <f64>load<T>(source + at * sizeof<T>());
    record(result.from(4 * <i32>(at % channels)), value, value, value, value * value);
  }
}

/** In three vectors of bytes, too, a lane keeps its channel. 256 such steps cannot overflow a sum of 16 bits. */
const BYTE_STEP: usize = 48;

/** As `measure`, in a fraction of the time, but the sums of squares mean nothing. */
export function tallyBytes(source: usize, cells: usize, channels: usize, result: Span<f64>): void {
  clear(result, channels);
  const whole = cells - (cells % BYTE_STEP);
  for (let block: usize = 0; block < whole; block += 256 * BYTE_STEP) {
    const end = min(block + 256 * BYTE_STEP, whole);
    for (let first: usize = 0; first < BYTE_STEP; first += 16) {
      let least = i8x16.splat(-1);
      let most = i8x16.splat(0);
      let low = most;
      let high = most;
      let at = block + first;
      do {
        const bytes = v128.load(source + at);
        least = i8x16.min_u(least, bytes);
        most = i8x16.max_u(most, bytes);
        low = i16x8.add(low, i16x8.extend_low_i8x16_u(bytes));
        high = i16x8.add(high, i16x8.extend_high_i8x16_u(bytes));
        at += BYTE_STEP;
      } while (at < end);
      v128.store(LANES, least);
      v128.store(LANES, most, 16);
      v128.store(LANES, low, 32);
      v128.store(LANES, high, 48);
      for (let lane: usize = 0; lane < 16; lane++) {
        const own = result.from(4 * <i32>((first + lane) % channels));
        record(own, load<u8>(LANES + lane), load<u8>(LANES + lane, 16), load<u16>(LANES + 2 * lane, 32), 0);
      }
    }
  }
  recordEach<u8>(source, whole, cells, channels, result);
}

/** Writes four numbers for each channel: its least cell, its greatest, the sum, and the sum of squares. */
export function measure<T>(source: usize, cells: usize, channels: usize, result: Span<f64>): void {
  clear(result, channels);
  const whole = cells - (cells % STEP);
  const lanes = changetype<Span<f32>>(LANES);
  for (let block: usize = 0; block < whole; block += BLOCK) {
    const end = min(block + BLOCK, whole);
    for (let first: usize = 0; first < STEP; first += 4) {
      let least = f32x4.splat(Infinity);
      let most = f32x4.splat(0);
      let sum = most;
      let squares = most;
      let at = block + first;
      do {
        const values = Lanes.load<T>(source, at);
        least = f32x4.pmin(least, values);
        most = f32x4.pmax(most, values);
        sum = f32x4.add(sum, values);
        squares = f32x4.add(squares, f32x4.mul(values, values));
        at += STEP;
      } while (at < end);
      v128.store(LANES, least);
      v128.store(LANES, most, 16);
      v128.store(LANES, sum, 32);
      v128.store(LANES, squares, 48);
      for (let lane = 0; lane < 4; lane++) {
        const channel = <i32>((first + lane) % channels);
        record(result.from(4 * channel), lanes[lane], lanes[lane + 4], lanes[lane + 8], lanes[lane + 12]);
      }
    }
  }
  recordEach<T>(source, whole, cells, channels, result);
}

/** The index of the first float that is not within the limits, or −1. */
export function firstOutside(source: Span<f32>, cells: i32, low: f32, high: f32): i32 {
  const lows = f32x4.splat(low);
  const highs = f32x4.splat(high);
  let within = i32x4.splat(-1);
  let at = 0;
  if (cells >= 4) {
    do {
      const values = v128.load(source.address(at));
      within = v128.and(within, v128.and(f32x4.ge(values, lows), f32x4.le(values, highs)));
      at += 4;
    } while (at + 4 <= cells);
  }
  if (!i32x4.all_true(within)) at = 0;
  for (; at < cells; at++) if (!(source[at] >= low && source[at] <= high)) return at;
  return -1;
}
