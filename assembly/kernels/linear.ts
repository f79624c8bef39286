// A linear model's margins, and its loss and gradient in one pass over the rows. Both backends run this one copy.
//
// A row is `numeric` cells, then category codes that are already positions among the weights. Each output has `stride`
// weights, of which the last is its intercept. Rows lie in panels, column by column, so each lane is a row. The loss
// works in float32 within a panel, and sums the panels in float64.

import { Span } from '../memory';
import { PANEL, twoToThe } from './rbf_loops';

/** The hinge's corner is rounded over margins within this distance of 1, so that it has a gradient everywhere. */
const ROUNDING: f32 = 0.05;

const PANEL_BYTES: usize = 4 * PANEL;

class Lanes {
  @inline static product(sum: v128, a: v128, b: v128): v128 {
    return f32x4.add(sum, f32x4.mul(a, b));
  }

  /** A float64 `sum` plus two float32 cells times `factor`. */
  @inline static widened(sum: v128, cells: v128, factor: v128): v128 {
    return f64x2.add(sum, f64x2.mul(f64x2.promote_low_f32x4(cells), factor));
  }

  /** Adds four float32 lanes to the two float64 lanes at `sum`. */
  @inline static addTo(sum: usize, lanes: v128): void {
    const pair = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 2, 3));
    v128.store(sum, f64x2.add(v128.load(sum), f64x2.promote_low_f32x4(pair)));
  }

  /** ln x, for x from 1 up: its exponent, and the series of 2 atanh for a mantissa within √2 of 1. */
  @inline static log(x: v128): v128 {
    const one = f32x4.splat(1);
    const exponent = i32x4.shr_s(i32x4.sub(x, f32x4.splat(Mathf.SQRT1_2)), 23);
    const mantissa = i32x4.sub(x, i32x4.shl(exponent, 23));
    const ratio = f32x4.div(f32x4.sub(mantissa, one), f32x4.add(mantissa, one));
    const square = f32x4.mul(ratio, ratio);
    let series = Lanes.product(f32x4.splat(2.0 / 5), square, f32x4.splat(2.0 / 7));
    series = Lanes.product(f32x4.splat(2.0 / 3), square, series);
    series = Lanes.product(f32x4.splat(2), square, series);
    return Lanes.product(f32x4.mul(ratio, series), f32x4.convert_i32x4_s(exponent), f32x4.splat(Mathf.LN2));
  }
}

/** Stores `count` rows as panels, with their codes as integers. The last row fills the lanes left over. */
export function packPanels(count: i32, width: i32, numeric: i32, rows: Span<f32>, panels: Span<f32>): void {
  for (let first = 0; first < count; first += PANEL) {
    for (let lane = 0; lane < PANEL; lane += 4) {
      const a = rows.from(min(first + lane, count - 1) * width);
      const b = rows.from(min(first + lane + 1, count - 1) * width);
      const c = rows.from(min(first + lane + 2, count - 1) * width);
      const d = rows.from(min(first + lane + 3, count - 1) * width);
      let to = panels.address(first * width + lane);
      for (let column = 0; column < width; column++, to += PANEL_BYTES) {
        const cells = f32x4(a[column], b[column], c[column], d[column]);
        if (column < numeric) v128.store(to, cells);
        else v128.store(to, i32x4.trunc_sat_f32x4_s(cells));
      }
    }
  }
}

/** Writes rows × outputs margins, `spacing` apart from row to row, each summed in float64 in the order of the columns. */
export function linearMargins(
  count: i32,
  width: i32,
  numeric: i32,
  outputs: i32,
  stride: i32,
  spacing: i32,
  panels: Span<f32>,
  weights: Span<f64>,
  margins: Span<f64>,
): void {
  for (let first = 0; first < count; first += 8) {
    const cells = panels.from((first & -PANEL) * width + (first & (PANEL - 1)));
    for (let output = 0; output < outputs; output++) {
      const own = weights.from(output * stride);
      let s0 = f64x2.splat(own[stride - 1]);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      for (let column = 0, at = cells.address(0); column < numeric; column++, at += PANEL_BYTES) {
        const weight = v128.load64_splat(own.address(column));
        s0 = Lanes.widened(s0, v128.load64_zero(at), weight);
        s1 = Lanes.widened(s1, v128.load64_zero(at, 8), weight);
        s2 = Lanes.widened(s2, v128.load64_zero(at, 16), weight);
        s3 = Lanes.widened(s3, v128.load64_zero(at, 24), weight);
      }
      for (let column = numeric; column < width; column++) {
        const codes = changetype<Span<i32>>(cells.from(column * PANEL));
        s0 = f64x2.add(s0, f64x2(own[codes[0]], own[codes[1]]));
        s1 = f64x2.add(s1, f64x2(own[codes[2]], own[codes[3]]));
        s2 = f64x2.add(s2, f64x2(own[codes[4]], own[codes[5]]));
        s3 = f64x2.add(s3, f64x2(own[codes[6]], own[codes[7]]));
      }
      const to = margins.from(first * spacing + output);
      v128.store64_lane(to.address(0), s0, 0);
      v128.store64_lane(to.address(spacing), s0, 1);
      v128.store64_lane(to.address(2 * spacing), s1, 0);
      v128.store64_lane(to.address(3 * spacing), s1, 1);
      v128.store64_lane(to.address(4 * spacing), s2, 0);
      v128.store64_lane(to.address(5 * spacing), s2, 1);
      v128.store64_lane(to.address(6 * spacing), s3, 0);
      v128.store64_lane(to.address(7 * spacing), s3, 1);
    }
  }
}

/** Writes one output's score of each row of a panel. */
function scorePanel(
  width: i32,
  numeric: i32,
  stride: i32,
  panel: Span<f32>,
  weights: Span<f32>,
  scores: Span<f32>,
): void {
  let s0 = f32x4.splat(weights[stride - 1]);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let s4 = s0;
  let s5 = s0;
  let s6 = s0;
  let s7 = s0;
  let at = panel.address(0);
  for (let from = weights.address(0), end = weights.address(numeric); from < end; from += 4, at += PANEL_BYTES) {
    const weight = v128.load32_splat(from);
    s0 = Lanes.product(s0, weight, v128.load(at));
    s1 = Lanes.product(s1, weight, v128.load(at, 16));
    s2 = Lanes.product(s2, weight, v128.load(at, 32));
    s3 = Lanes.product(s3, weight, v128.load(at, 48));
    s4 = Lanes.product(s4, weight, v128.load(at, 64));
    s5 = Lanes.product(s5, weight, v128.load(at, 80));
    s6 = Lanes.product(s6, weight, v128.load(at, 96));
    s7 = Lanes.product(s7, weight, v128.load(at, 112));
  }
  const to = scores.address(0);
  v128.store(to, s0);
  v128.store(to, s1, 16);
  v128.store(to, s2, 32);
  v128.store(to, s3, 48);
  v128.store(to, s4, 64);
  v128.store(to, s5, 80);
  v128.store(to, s6, 96);
  v128.store(to, s7, 112);
  if (numeric === width) return;
  for (let lane = 0; lane < PANEL; lane += 4) {
    let sum = v128.load(scores.address(lane));
    for (let column = numeric; column < width; column++) {
      const codes = changetype<Span<i32>>(panel.from(column * PANEL + lane));
      sum = f32x4.add(sum, f32x4(weights[codes[0]], weights[codes[1]], weights[codes[2]], weights[codes[3]]));
    }
    v128.store(scores.address(lane), sum);
  }
}

/** Adds each row of a panel, times its slope, to one output's gradient, which has two lanes for each weight. */
function addPanel(width: i32, numeric: i32, stride: i32, panel: Span<f32>, slopes: Span<f32>, sums: Span<f64>): void {
  const from = slopes.address(0);
  const s0 = v128.load(from);
  const s1 = v128.load(from, 16);
  const s2 = v128.load(from, 32);
  const s3 = v128.load(from, 48);
  const s4 = v128.load(from, 64);
  const s5 = v128.load(from, 80);
  const s6 = v128.load(from, 96);
  const s7 = v128.load(from, 112);
  // Past the hinge, every slope is 0. For a class against many others, that is most panels.
  const any = v128.or(v128.or(v128.or(s0, s1), v128.or(s2, s3)), v128.or(v128.or(s4, s5), v128.or(s6, s7)));
  if (!v128.any_true(i32x4.shl(any, 1))) return;
  let at = panel.address(0);
  for (let to = sums.address(0), end = sums.address(2 * numeric); to < end; to += 16, at += PANEL_BYTES) {
    let low = Lanes.product(f32x4.mul(s0, v128.load(at)), s1, v128.load(at, 16));
    low = Lanes.product(Lanes.product(low, s2, v128.load(at, 32)), s3, v128.load(at, 48));
    let high = Lanes.product(f32x4.mul(s4, v128.load(at, 64)), s5, v128.load(at, 80));
    high = Lanes.product(Lanes.product(high, s6, v128.load(at, 96)), s7, v128.load(at, 112));
    Lanes.addTo(to, f32x4.add(low, high));
  }
  const intercept = sums.address(2 * (stride - 1));
  Lanes.addTo(intercept, f32x4.add(f32x4.add(s0, s1), f32x4.add(s2, s3)));
  Lanes.addTo(intercept, f32x4.add(f32x4.add(s4, s5), f32x4.add(s6, s7)));
  if (numeric === width) return;
  // Four codes are read before any sum is written, for the reason in src/core/buckets.ts.
  for (let lane = 0; lane < PANEL; lane += 4) {
    const first = <f64>slopes[lane];
    const second = <f64>slopes[lane + 1];
    const third = <f64>slopes[lane + 2];
    const fourth = <f64>slopes[lane + 3];
    for (let column = numeric; column < width; column++) {
      const codes = changetype<Span<i32>>(panel.from(column * PANEL + lane));
      const a = 2 * codes[0];
      const b = 2 * codes[1] + 1;
      const c = 2 * codes[2];
      const d = 2 * codes[3] + 1;
      sums[a] += first;
      sums[b] += second;
      sums[c] += third;
      sums[d] += fourth;
    }
  }
}

// Each loss replaces a panel's scores, class after class, with its weighted derivatives by them, and adds to `total`.

function hinge(code: i32, labels: Span<i32>, rowWeights: Span<f32>, scores: Span<f32>, total: usize): void {
  for (let lane = 0; lane < PANEL; lane += 4) {
    const weight = v128.load(rowWeights.address(lane));
    const negation = i32x4.shl(i32x4.eq(v128.load(labels.address(lane)), i32x4.splat(code)), 31);
    const beyond = f32x4.add(f32x4.splat(1 + ROUNDING), v128.xor(v128.load(scores.address(lane)), negation));
    const shortfall = f32x4.pmax(beyond, f32x4.splat(0));
    const steepness = f32x4.pmin(f32x4.mul(shortfall, f32x4.splat(0.5 / ROUNDING)), f32x4.splat(1));
    const slope = f32x4.mul(steepness, weight);
    Lanes.addTo(total, f32x4.mul(slope, Lanes.product(shortfall, steepness, f32x4.splat(-ROUNDING))));
    v128.store(scores.address(lane), v128.xor(slope, negation));
  }
}

function softmax(classes: i32, labels: Span<i32>, rowWeights: Span<f32>, scores: Span<f32>, total: usize): void {
  const size = classes * PANEL;
  for (let lane = 0; lane < PANEL; lane += 4) {
    const first = scores.address(lane);
    const end = scores.address(size);
    let highest = v128.load(first);
    for (let at = first + PANEL_BYTES; at < end; at += PANEL_BYTES) highest = f32x4.pmax(highest, v128.load(at));
    const own = f32x4(
      scores[labels[lane] * PANEL + lane],
      scores[labels[lane + 1] * PANEL + lane + 1],
      scores[labels[lane + 2] * PANEL + lane + 2],
      scores[labels[lane + 3] * PANEL + lane + 3],
    );
    Lanes.addTo(total, f32x4.mul(f32x4.sub(highest, own), v128.load(rowWeights.address(lane))));
    for (let at = first; at < end; at += PANEL_BYTES) {
      v128.store(at, f32x4.mul(f32x4.sub(v128.load(at), highest), f32x4.splat(Mathf.LOG2E)));
    }
  }
  twoToThe(scores, size);
  for (let lane = 0; lane < PANEL; lane += 4) {
    const first = scores.address(lane);
    const end = scores.address(size);
    const weight = v128.load(rowWeights.address(lane));
    let sum = v128.load(first);
    for (let at = first + PANEL_BYTES; at < end; at += PANEL_BYTES) sum = f32x4.add(sum, v128.load(at));
    Lanes.addTo(total, f32x4.mul(Lanes.log(sum), weight));
    const share = f32x4.div(weight, sum);
    for (let at = first; at < end; at += PANEL_BYTES) v128.store(at, f32x4.mul(v128.load(at), share));
  }
  for (let lane = 0; lane < PANEL; lane++) scores[labels[lane] * PANEL + lane] -= rowWeights[lane];
}

/**
 * The weighted sum of the losses of `count` rows, which are padded to whole panels with rows that weigh 0, or of one
 * panel in `every`. It is the hinge of one output for the class `hinged` against the rest or, if that is −1, a softmax,
 * in which a lone output scores class 1 against a score of 0. `scores` is room for a panel of each class, and `sums`
 * for two lanes of each weight and of the loss. The gradient is left at its start.
 */
export function linearLoss(
  hinged: i32,
  every: i32,
  count: i32,
  width: i32,
  numeric: i32,
  outputs: i32,
  stride: i32,
  panels: Span<f32>,
  labels: Span<i32>,
  rowWeights: Span<f32>,
  weights: Span<f32>,
  scores: Span<f32>,
  sums: Span<f64>,
): f64 {
  const size = outputs * stride;
  const classes = max(outputs, 2);
  const first = classes - outputs;
  const total = sums.address(2 * size);
  sums.fill(2 * size + 2, 0);
  for (let row = 0; row < count; row += every * PANEL) {
    const panel = panels.from(row * width);
    for (let lane = 0; lane < PANEL; lane += 4) v128.store(scores.address(lane), f32x4.splat(0));
    for (let output = 0; output < outputs; output++) {
      scorePanel(width, numeric, stride, panel, weights.from(output * stride), scores.from((first + output) * PANEL));
    }
    if (hinged >= 0) hinge(hinged, labels.from(row), rowWeights.from(row), scores.from(PANEL), total);
    else softmax(classes, labels.from(row), rowWeights.from(row), scores, total);
    for (let output = 0; output < outputs; output++) {
      addPanel(width, numeric, stride, panel, scores.from((first + output) * PANEL), sums.from(2 * output * stride));
    }
  }
  for (let at = 0; at <= size; at++) sums[at] = sums[2 * at] + sums[2 * at + 1];
  return sums[size];
}
