// The twin of native/kernels/rbf.cc.

import { Span } from '../memory';
import { PANEL, packPanel, panelPowers, twoToThe } from './rbf_loops';

/** Terms summed in float32 before they join the float64 sum. */
const RUN = 32;

export function rbfSums(
  width: i32,
  numeric: i32,
  mismatch: f32,
  centers: Span<f32>,
  coefficients: Span<f32>,
  centerCount: i32,
  queries: Span<f32>,
  queryCount: i32,
  sums: Span<f64>,
): void {
  const panel = Span.of<f32>(<f64>width * PANEL);
  const values = Span.of<f32>(RUN * PANEL);
  const run = Span.of<f32>(PANEL);
  sums.fill(queryCount, 0);
  for (let first = 0; first < queryCount; first += PANEL) {
    const lanes = min(PANEL, queryCount - first);
    packPanel(width, queries.from(first * width), lanes, panel);
    for (let start = 0; start < centerCount; start += RUN) {
      const terms = min(RUN, centerCount - start);
      for (let term = 0; term < terms; term++) {
        panelPowers(width, numeric, mismatch, centers.from((start + term) * width), panel, values.from(term * PANEL));
      }
      twoToThe(values, terms * PANEL);
      for (let lane = 0; lane < lanes; lane += 8) {
        let low = f32x4.splat(0);
        let high = low;
        for (let term = 0, at = values.address(lane); term < terms; term++, at += 4 * PANEL) {
          const coefficient = v128.load32_splat(coefficients.address(start + term));
          low = f32x4.add(low, f32x4.mul(coefficient, v128.load(at)));
          high = f32x4.add(high, f32x4.mul(coefficient, v128.load(at, 16)));
        }
        v128.store(run.address(lane), low);
        v128.store(run.address(lane), high, 16);
      }
      for (let lane = 0; lane < lanes; lane++) sums[first + lane] += <f64>run[lane];
    }
  }
}
