import { Span } from '../../memory';

/**
 * The matrix product left (rows × inner) × right (inner × columns), in tiles of 1 × 16.
 * It is added to `base`, unless that is 0. The target is none of the others.
 */
export function multiply(
  left: Span<f32>,
  right: usize,
  base: usize,
  target: usize,
  rows: i32,
  inner: i32,
  columns: i32,
): void {
  const stride = 4 * columns;
  // A strip of `right` stays in the cache for all rows. The last goes first, since it spills into the next row's first.
  for (let at = (stride - 1) & ~63; at >= 0; at -= 64) {
    for (let row = 0; row < rows; row++) {
      const weights = left.from(row * inner);
      const tile = row * stride + at;
      let first = base === 0 ? f32x4.splat(0) : v128.load(base + tile);
      let second = base === 0 ? first : v128.load(base + tile, 16);
      let third = base === 0 ? first : v128.load(base + tile, 32);
      let fourth = base === 0 ? first : v128.load(base + tile, 48);
      let term = 0;
      let from = right + at;
      do {
        const weight = v128.load32_splat(weights.address(term));
        first = f32x4.add(first, f32x4.mul(weight, v128.load(from)));
        second = f32x4.add(second, f32x4.mul(weight, v128.load(from, 16)));
        third = f32x4.add(third, f32x4.mul(weight, v128.load(from, 32)));
        fourth = f32x4.add(fourth, f32x4.mul(weight, v128.load(from, 48)));
        term++;
        from += stride;
      } while (term < inner);
      v128.store(target + tile, first);
      v128.store(target + tile, second, 16);
      v128.store(target + tile, third, 32);
      v128.store(target + tile, fourth, 48);
    }
  }
}
