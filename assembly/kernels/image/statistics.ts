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

/** Writes four numbers for each channel: its least cell, its greatest, the sum, and the sum of squares. */
export function measure<T>(source: usize, cells: usize, channels: usize, result: Span<f64>): void {
  result.fill(4 * <i32>channels, 0);
  for (let channel = 0; channel < <i32>channels; channel++) result[4 * channel] = Infinity;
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
  for (let at = whole; at < cells; at++) {
    const value = <f64>load<T>(source + at * sizeof<T>());
    record(result.from(4 * <i32>(at % channels)), value, value, value, value * value);
  }
}

/** The index of the first float that is not within the limits, or −1. */
export function firstOutside(source: Span<f32>, cells: i32, low: f32, high: f32): i32 {
  const lows = f32x4.splat(low);
  const highs = f32x4.splat(high);
  let at = 0;
  for (; at + 4 <= cells; at += 4) {
    const values = v128.load(source.address(at));
    if (!i32x4.all_true(v128.and(f32x4.ge(values, lows), f32x4.le(values, highs)))) break;
  }
  for (; at < cells; at++) if (!(source[at] >= low && source[at] <= high)) return at;
  return -1;
}
