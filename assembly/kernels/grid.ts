// The twin of native/kernels/grid.h. docs/search.md proves the bound.

import { Span } from '../memory';
import { Frame, Layout } from './frame';
import { Search } from './problem';
import { quantize } from './search_loops';

/** No quantized row is longer, so half of a squared distance, at most 2 × 32700², fits in int32. */
const LONGEST: f64 = 32700;

let margin: f64 = 0;
let scale: f64 = 0;
let lit: i16 = 0;

/** Fits the grid to the present frame. */
export function fitGrid(): void {
  margin = sqrt(<f64>Layout.width) + 0.01;
  scale = (LONGEST - margin) / Frame.radius;
  lit = <i16>min(LONGEST, nearest(sqrt(Search.mismatch / 2) * scale));
}

/** Writes `Layout.width` cells, and returns half of their squared length, rounded down. */
export function quantizeRow(row: Span<f64>, quantized: Span<i16>): i32 {
  const numeric = Search.numeric;
  const width = Layout.width;
  quantize(numeric, row, Frame.center, scale, quantized);
  let lights = quantized.from(numeric);
  lights.fill(width - numeric, 0);
  for (let column = numeric; column < Search.columns; column++) {
    const buckets = Layout.buckets(column);
    lights[Layout.bucketOf(row[column], buckets)] += lit;
    lights[Layout.bucketOf(Frame.center[column], buckets)] -= lit;
    lights = lights.from(buckets);
  }
  let sums = i32x4.splat(0);
  let column = 0;
  for (; column + 8 <= width; column += 8) {
    const cells = v128.load(quantized.address(column));
    sums = i32x4.add(sums, i32x4.dot_i16x8_s(cells, cells));
  }
  sums = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1));
  let length = i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1);
  for (; column < width; column++) length += <i32>quantized[column] * <i32>quantized[column];
  return length >> 1;
}

function halfSquare(length: f64): i32 {
  const reach = min(length, 2 * LONGEST);
  return <i32>(reach * reach * 0.5) + 1;
}

/** At least the half gap of any two rows whose exact squared distance is at most `limit`. */
export function halfReach(limit: f64): i32 {
  return halfSquare(sqrt(limit) * scale + margin);
}

/** At least the half gap of any two rows that are no farther apart than some pair with this half gap. */
export function halfReachOfGap(halfGap: i32): i32 {
  return halfSquare(sqrt(2.0 * halfGap + 2) + 2 * margin);
}
