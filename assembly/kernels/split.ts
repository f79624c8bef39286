// See native/kernels/split.h. Sums are two lanes of 64 bits: the gradient, then the mass.

import { reserve, Span } from '../memory';
import { BINS, MISSING_BIN } from './bins';

export const NO_GAIN: f64 = -1e300;
export const SPLIT_BYTES = 48;

const FEW_CATEGORIES = 4;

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

  static create(outputs: i32): Splitter {
    const splitter = changetype<Splitter>(reserve(offsetof<Splitter>()));
    splitter.outputs = outputs;
    splitter.bins = Span.of<u8>(BINS);
    splitter.order = Span.of<u8>(BINS);
    splitter.means = Span.of<f64>(BINS);
    splitter.total = Sums.of(outputs);
    splitter.rest = Sums.of(outputs);
    splitter.left = Span.of<i64>(outputs);
    return splitter;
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
    const outputs = this.outputs;
    const bins = this.bins;
    const length = this.length;
    for (let output = 0; output < outputs; output++) {
      let total = histogram.at(MISSING_BIN * outputs + output);
      this.rest.put(output, total);
      for (let at = 0; at < length; at++) total = i64x2.add(total, histogram.at(<i32>bins[at] * outputs + output));
      this.total.put(output, total);
    }
    best.gain = NO_GAIN;
    if (categorical) this.findSubset(histogram, best);
    else if (outputs === 1) this.scan<bool>(histogram, bins, length, false, this.l2, best);
    else this.scan<i32>(histogram, bins, length, false, this.l2, best);
    if (best.gain === NO_GAIN) return;
    let squares: f64 = 0;
    for (let output = 0; output < outputs; output++) {
      squares += <f64>this.total.gradient(output) * <f64>this.total.gradient(output);
    }
    best.gain -= squares / (<f64>(this.total.totalMass(outputs) >> this.countBits) + this.l2);
  }

  private findSubset(histogram: Sums, best: Split): void {
    const outputs = this.outputs;
    const order = this.order;
    const means = this.means;
    const smoothed = this.length > FEW_CATEGORIES;
    const shrink = smoothed ? this.smoothedHessian : 0;
    let length = 0;
    for (let at = 0; at < this.length; at++) {
      const sums = histogram.from(<i32>this.bins[at] * outputs);
      const rows = <f64>(sums.totalMass(outputs) & (((<i64>1) << this.countBits) - 1));
      if (!smoothed || rows >= this.smoothing) order[length++] = this.bins[at];
      else for (let output = 0; output < outputs; output++) this.rest.add(output, sums.at(output));
    }
    for (let output = 0; output < outputs; output++) {
      if (this.total.mass(output) === 0) continue;
      for (let at = 0; at < length; at++) {
        const bin = order[at];
        const sums = histogram.from(<i32>bin * outputs);
        const mean = <f64>sums.gradient(output) / (<f64>(sums.totalMass(outputs) >> this.countBits) + shrink);
        let place = at;
        for (; place > 0 && means[place - 1] > mean; place--) {
          means[place] = means[place - 1];
          order[place] = order[place - 1];
        }
        means[place] = mean;
        order[place] = bin;
      }
      this.scan<i32>(histogram, order, length, true, this.l2 + shrink, best);
    }
  }

  /** With `bool` for `Outputs`, it is compiled for a single output. */
  private scan<Outputs>(histogram: Sums, order: Span<u8>, length: i32, categorical: bool, l2: f64, best: Split): void {
    const outputs = isBoolean<Outputs>() ? 1 : this.outputs;
    const countBits = this.countBits;
    const countMask = ((<i64>1) << countBits) - 1;
    const leastRows = this.leastRows;
    const leastHessian = this.leastHessian;
    const total = this.total;
    const left = this.left;
    const totalMass = total.totalMass(outputs);
    const restMass = this.rest.totalMass(outputs);
    for (let restLeft: i64 = 0; restLeft <= <i64>(restMass !== 0); restLeft++) {
      for (let output = 0; output < outputs; output++) left[output] = restLeft * this.rest.gradient(output);
      let single = left[0];
      let leftMass = restLeft * restMass;
      let chosenMass: i64 = 0;
      let chosen = 0;
      let top = best.gain;
      for (let at = 0; at < length; at++) {
        const sums = histogram.from(<i32>order[at] * outputs);
        let leftSquares: f64 = 0;
        let rightSquares: f64 = 0;
        if (isBoolean<Outputs>()) {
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
