// See native/kernels/split.h. Sums are two lanes of 64 bits: the gradient, then the mass.

import { reserve, Span } from '../memory';
import { BINS, GROUP, MISSING_BIN } from './bins';

export const NO_GAIN: f64 = -1e300;
export const SPLIT_BYTES = 48;

export const FEW_OUTPUTS = 16;

const FEW_CATEGORIES = 4;

// A search is compiled once for each layout of its sums. Only a type can say which, so each has a type of its own.
type OneOutput = bool;
type ByOutput = i32;
type ByRows = f64;

function isByOutput<Layout>(): bool {
  return sizeof<Layout>() === sizeof<ByOutput>();
}

function isByRows<Layout>(): bool {
  return sizeof<Layout>() === sizeof<ByRows>();
}

/** A run of sums. */
@unmanaged
export class Sums {
  @inline static of(length: f64): Sums {
    return changetype<Sums>(reserve(length * 16));
  }

  @inline address(index: i32): usize {
    return changetype<usize>(this) + ((<usize>index) << 4);
  }

  @inline from(index: i32): Sums {
    return changetype<Sums>(this.address(index));
  }

  @inline at(index: i32): v128 {
    return v128.load(this.address(index));
  }

  @inline put(index: i32, sums: v128): void {
    v128.store(this.address(index), sums);
  }

  @inline add(index: i32, sums: v128): void {
    const address = this.address(index);
    v128.store(address, i64x2.add(v128.load(address), sums));
  }

  @inline gradient(index: i32): i64 {
    return load<i64>(this.address(index));
  }

  @inline mass(index: i32): i64 {
    return load<i64>(this.address(index), 8);
  }

  @inline totalMass(outputs: i32): i64 {
    let mass = this.mass(0);
    for (let output = 1; output < outputs; output++) mass += this.mass(output);
    return mass;
  }

  @inline clear(length: i32): void {
    memory.fill(changetype<usize>(this), 0, (<usize>length) << 4);
  }
}

/** SPLIT_BYTES long: these fields, then a bit for each bin that goes right. */
@unmanaged
export class Split {
  gain: f64;
  column: i32;

  @inline get right(): Span<u64> {
    return changetype<Span<u64>>(changetype<usize>(this) + 16);
  }

  @inline next(count: i32): Split {
    return changetype<Split>(changetype<usize>(this) + count * SPLIT_BYTES);
  }

  send(bin: i32, right: bool): void {
    const bit = (<u64>1) << (<u64>bin);
    this.right[bin >> 6] = (this.right[bin >> 6] & ~bit) | (right ? bit : 0);
  }
}

@unmanaged
export class Splitter {
  outputs: i32;
  countBits: i64;
  leastRows: i64;
  leastHessian: f64;
  l2: f64;
  smoothing: f64;
  smoothedHessian: f64;
  /** The bins of the histogram in hand that hold rows, without MISSING_BIN. */
  bins: Span<u8>;
  length: i32;
  private order: Span<u8>;
  private means: Span<f64>;
  private total: Sums;
  private rest: Sums;
  private left: Span<i64>;
  private ordered: Span<i32>;
  private orderedLength: i32;
  private weights: Span<i64>;
  private squares: f64;
  /** For findByRows. An entry is a row's gradient and then its code. */
  private entries: Sums;
  private size: i32;
  private byBin: Sums;
  private starts: Span<i32>;
  private restBins: Span<u8>;
  private restLength: i32;
  private leftSquares: Span<f64>;
  private rightSquares: Span<f64>;

  static create(outputs: i32, rows: i32): Splitter {
    const splitter = changetype<Splitter>(reserve(offsetof<Splitter>()));
    splitter.outputs = outputs;
    splitter.bins = Span.of<u8>(BINS);
    splitter.order = Span.of<u8>(BINS);
    splitter.means = Span.of<f64>(BINS);
    splitter.total = Sums.of(outputs);
    splitter.rest = Sums.of(outputs);
    splitter.left = Span.of<i64>(outputs);
    splitter.ordered = Span.of<i32>(outputs);
    splitter.orderedLength = outputs;
    for (let output = 0; output < outputs; output++) splitter.ordered[output] = output;
    splitter.weights = Span.of<i64>(FEW_OUTPUTS + 1);
    splitter.entries = Sums.of(outputs > FEW_OUTPUTS ? rows : 0);
    splitter.byBin = Sums.of(BINS);
    splitter.starts = Span.of<i32>(BINS + 1);
    splitter.restBins = Span.of<u8>(BINS);
    splitter.leftSquares = Span.of<f64>(BINS);
    splitter.rightSquares = Span.of<f64>(BINS);
    return splitter;
  }

  enter(rows: Span<i32>, sums: Sums, codes: Span<i32>, size: i32): void {
    const left = this.left;
    const weights = this.weights;
    const ordered = this.ordered;
    memory.fill(left.address(0), 0, (<usize>this.outputs) << 3);
    for (let at = 0; at < size; at++) left[codes[rows[at]]] += sums.gradient(at);
    let length = 0;
    let squares: f64 = 0;
    for (let at = 0; at < size; at++) {
      const code = codes[rows[at]];
      const weight = left[code];
      if (weight === 0) continue;
      left[code] = 0;
      squares += <f64>weight * <f64>weight;
      let place = length;
      for (; place > 0 && weights[place - 1] < weight; place--) {
        weights[place] = weights[place - 1];
        ordered[place] = ordered[place - 1];
      }
      weights[place] = weight;
      ordered[place] = code;
      length = min(length + 1, FEW_OUTPUTS);
    }
    this.orderedLength = length;
    this.squares = squares;
  }

  @inline private addBin(bin: i32, squares: f64): f64 {
    const entries = this.entries;
    const left = this.left;
    for (let at = this.starts[bin], end = this.starts[bin + 1]; at < end; at++) {
      const gradient = entries.gradient(at);
      const code = <i32>entries.mass(at);
      squares += <f64>gradient * <f64>((left[code] << 1) + gradient);
      left[code] += gradient;
    }
    return squares;
  }

  private sumSquares(order: Span<u8>, length: i32, restLeft: bool): void {
    for (let side = 0; side < 2; side++) {
      let squares: f64 = 0;
      if (restLeft === (side === 0)) {
        for (let at = 0; at < this.restLength; at++) squares = this.addBin(this.restBins[at], squares);
      }
      for (let at = 0; side === 0 && at < length; at++) {
        squares = this.addBin(order[at], squares);
        this.leftSquares[at] = squares;
      }
      for (let at = length - 1; side === 1 && at >= 0; at--) {
        this.rightSquares[at] = squares;
        squares = this.addBin(order[at], squares);
      }
      for (let at = 0, left = this.left, entries = this.entries; at < this.size; at++) left[<i32>entries.mass(at)] = 0;
    }
  }

  listOccupied(histogram: Sums): void {
    const outputs = this.outputs;
    const bins = this.bins;
    let length = 0;
    for (let bin = 0; bin < MISSING_BIN; bin++) {
      bins[length] = <u8>bin;
      length += <i32>(histogram.from(bin * outputs).totalMass(outputs) !== 0);
    }
    this.length = length;
  }

  find(histogram: Sums, categorical: bool, best: Split): void {
    if (this.outputs === 1) this.search<OneOutput>(histogram, categorical, best);
    else this.search<ByOutput>(histogram, categorical, best);
  }

  findByRows(
    rows: Span<i32>,
    sums: Sums,
    codes: Span<i32>,
    size: i32,
    bins: Span<u8>,
    categorical: bool,
    best: Split,
  ): void {
    const histogram = this.byBin;
    const starts = this.starts;
    const countMask = ((<i64>1) << this.countBits) - 1;
    histogram.clear(BINS);
    for (let at = 0; at < size; at++) histogram.add(bins[rows[at] * GROUP], sums.at(at));
    let length = 0;
    for (let bin = 0, end = 0; bin < BINS; bin++) {
      this.bins[length] = <u8>bin;
      length += <i32>(histogram.mass(bin) !== 0) & <i32>(bin !== MISSING_BIN);
      end += <i32>(histogram.mass(bin) & countMask);
      starts[bin] = end;
    }
    starts[BINS] = size;
    for (let at = 0; at < size; at++) {
      const bin = <i32>bins[rows[at] * GROUP];
      const place = starts[bin] - 1;
      starts[bin] = place;
      this.entries.put(place, i64x2.replace_lane(sums.at(at), 1, codes[rows[at]]));
    }
    this.length = length;
    this.size = size;
    this.search<ByRows>(histogram, categorical, best);
  }

  private search<Layout>(histogram: Sums, categorical: bool, best: Split): void {
    const outputs = isByOutput<Layout>() ? this.outputs : 1;
    this.restBins[0] = <u8>MISSING_BIN;
    this.restLength = 1;
    const bins = this.bins;
    const length = this.length;
    for (let output = 0; output < outputs; output++) {
      let total = histogram.at(MISSING_BIN * outputs + output);
      this.rest.put(output, total);
      for (let at = 0; at < length; at++) total = i64x2.add(total, histogram.at(<i32>bins[at] * outputs + output));
      this.total.put(output, total);
    }
    best.gain = NO_GAIN;
    if (categorical) this.findSubset<Layout>(histogram, best);
    else this.scan<Layout>(histogram, bins, length, false, this.l2, best);
    if (best.gain === NO_GAIN) return;
    let squares: f64 = isByRows<Layout>() ? this.squares : 0;
    for (let output = 0; !isByRows<Layout>() && output < outputs; output++) {
      squares += <f64>this.total.gradient(output) * <f64>this.total.gradient(output);
    }
    best.gain -= squares / (<f64>(this.total.totalMass(outputs) >> this.countBits) + this.l2);
  }

  private findSubset<Layout>(histogram: Sums, best: Split): void {
    const outputs = isByOutput<Layout>() ? this.outputs : 1;
    const order = this.order;
    const means = this.means;
    const smoothed = this.length > FEW_CATEGORIES;
    const shrink = smoothed ? this.smoothedHessian : 0;
    let length = 0;
    for (let at = 0; at < this.length; at++) {
      const sums = histogram.from(<i32>this.bins[at] * outputs);
      const rows = <f64>(sums.totalMass(outputs) & (((<i64>1) << this.countBits) - 1));
      if (!smoothed || rows >= this.smoothing) {
        order[length++] = this.bins[at];
      } else {
        for (let output = 0; output < outputs; output++) this.rest.add(output, sums.at(output));
        this.restBins[this.restLength++] = this.bins[at];
      }
    }
    for (let turn = 0; turn < this.orderedLength; turn++) {
      const output = this.ordered[turn];
      if (!isByRows<Layout>() && this.total.mass(output) === 0) continue;
      for (let at = 0; at < length; at++) {
        const bin = order[at];
        const sums = histogram.from(<i32>bin * outputs);
        let gradient: i64 = isByRows<Layout>() ? 0 : sums.gradient(output);
        if (isByRows<Layout>()) {
          for (let entry = this.starts[bin], end = this.starts[<i32>bin + 1]; entry < end; entry++) {
            gradient += select<i64>(this.entries.gradient(entry), 0, <i32>this.entries.mass(entry) === output);
          }
        }
        const mean = <f64>gradient / (<f64>(sums.totalMass(outputs) >> this.countBits) + shrink);
        let place = at;
        for (; place > 0 && means[place - 1] > mean; place--) {
          means[place] = means[place - 1];
          order[place] = order[place - 1];
        }
        means[place] = mean;
        order[place] = bin;
      }
      this.scan<Layout>(histogram, order, length, true, this.l2 + shrink, best);
    }
  }

  private scan<Layout>(histogram: Sums, order: Span<u8>, length: i32, categorical: bool, l2: f64, best: Split): void {
    const outputs = isByOutput<Layout>() ? this.outputs : 1;
    const countBits = this.countBits;
    const countMask = ((<i64>1) << countBits) - 1;
    const leastRows = this.leastRows;
    const leastHessian = this.leastHessian;
    const total = this.total;
    const left = this.left;
    const totalMass = total.totalMass(outputs);
    const restMass = this.rest.totalMass(outputs);
    for (let restLeft: i64 = 0; restLeft <= <i64>(restMass !== 0); restLeft++) {
      if (isByRows<Layout>()) this.sumSquares(order, length, restLeft !== 0);
      else for (let output = 0; output < outputs; output++) left[output] = restLeft * this.rest.gradient(output);
      let single = left[0];
      let leftMass = restLeft * restMass;
      let chosenMass: i64 = 0;
      let chosen = 0;
      let top = best.gain;
      for (let at = 0; at < length; at++) {
        const sums = histogram.from(<i32>order[at] * outputs);
        let leftSquares: f64 = 0;
        let rightSquares: f64 = 0;
        if (isByRows<Layout>()) {
          leftMass += sums.mass(0);
          leftSquares = this.leftSquares[at];
          rightSquares = this.rightSquares[at];
        } else if (!isByOutput<Layout>()) {
          leftMass += sums.mass(0);
          single += sums.gradient(0);
          const rightGradient = <f64>(total.gradient(0) - single);
          leftSquares = <f64>single * <f64>single;
          rightSquares = rightGradient * rightGradient;
        } else {
          for (let output = 0; output < outputs; output++) {
            leftMass += sums.mass(output);
            left[output] += sums.gradient(output);
            const leftGradient = <f64>left[output];
            const rightGradient = <f64>(total.gradient(output) - left[output]);
            leftSquares += leftGradient * leftGradient;
            rightSquares += rightGradient * rightGradient;
          }
        }
        const rightMass = totalMass - leftMass;
        const leftHessian = <f64>(leftMass >> countBits);
        const rightHessian = <f64>(rightMass >> countBits);
        if ((leftMass & countMask) < leastRows || leftHessian < leastHessian) continue;
        if ((rightMass & countMask) < leastRows || rightHessian < leastHessian) break;
        const score =
          (leftSquares * (rightHessian + l2) + rightSquares * (leftHessian + l2)) /
          ((leftHessian + l2) * (rightHessian + l2));
        if (score > top) {
          chosen = at;
          chosenMass = leftMass;
          top = score;
        }
      }
      if (chosenMass === 0) continue;
      best.gain = top;
      const restRight = restMass !== 0 ? restLeft === 0 : 2 * (chosenMass & countMask) < (totalMass & countMask);
      divide(best, order, length, chosen, categorical, restRight);
    }
  }
}

function divide(split: Split, order: Span<u8>, length: i32, last: i32, categorical: bool, restRight: bool): void {
  if (categorical) {
    split.right.fill(BINS / 64, restRight ? u64.MAX_VALUE : 0);
    for (let at = 0; at < length; at++) split.send(order[at], at > last);
    return;
  }
  const first = last + 1 < length ? (<i32>order[last] + <i32>order[last + 1] + 1) >> 1 : MISSING_BIN;
  for (let word = 0; word < BINS / 64; word++) {
    split.right[word] = word < first >> 6 ? 0 : u64.MAX_VALUE << (word === first >> 6 ? <u64>first : 0);
  }
  split.send(MISSING_BIN, restRight);
}
