import { synthesize } from '../kernels/synthesis';
import { Span } from '../memory';

export { reserve, reset } from '../memory';

/** `type` indexes the element types as src/backend/synthesis.ts lists them. */
export function blend(
  type: i32,
  columns: i32,
  count: i32,
  seeds: Span<i32>,
  neighbors: Span<i32>,
  steps: Span<f64>,
  source: usize,
  output: usize,
): void {
  if (type === 0) synthesize<f64>(columns, count, seeds, neighbors, steps, source, output);
  else if (type === 1) synthesize<f32>(columns, count, seeds, neighbors, steps, source, output);
  else if (type === 2) synthesize<i32>(columns, count, seeds, neighbors, steps, source, output);
  else if (type === 3) synthesize<u32>(columns, count, seeds, neighbors, steps, source, output);
  else if (type === 4) synthesize<i16>(columns, count, seeds, neighbors, steps, source, output);
  else if (type === 5) synthesize<u16>(columns, count, seeds, neighbors, steps, source, output);
  else if (type === 6) synthesize<i8>(columns, count, seeds, neighbors, steps, source, output);
  else synthesize<u8>(columns, count, seeds, neighbors, steps, source, output);
}
