// See native/kernels/grow.h and grow.cc, which this follows step for step.

import { mark, release, reserve, Span } from '../memory';
import { BINS, GROUP, MISSING_BIN } from './bins';
import { FEW_OUTPUTS, NO_GAIN, SPLIT_BYTES, Split, Splitter, Sums } from './split';

const DENSE_ROWS = 512;
const MARKED_ROWS = 128;
const LISTED_ROWS = 32;
const SPLIT_WORDS = 10;
const NONE = changetype<Sums>(0);

/** The power of two that brings `sum` just under 2^bits. */
function scaleFor(sum: f64, bits: i64): f64 {
  const exponent = (reinterpret<i64>(sum) >> 52) - 1022;
  return reinterpret<f64>((bits - max<i64>(exponent, -900) + 1023) << 52);
}

@unmanaged
class Leaf {
  node: i32;
  begin: i32;
  end: i32;
  depth: i32;
  histograms: Sums;
  priority: f64;

  static create(node: i32, begin: i32, end: i32, depth: i32): Leaf {
    const leaf = changetype<Leaf>(reserve(offsetof<Leaf>() + SPLIT_BYTES));
    leaf.node = node;
    leaf.begin = begin;
    leaf.end = end;
    leaf.depth = depth;
    leaf.histograms = NONE;
    return leaf;
  }

  @inline get split(): Split {
    return changetype<Split>(changetype<usize>(this) + offsetof<Leaf>());
  }

  @inline get size(): i32 {
    return this.end - this.begin;
  }

  @inline before(other: Leaf): bool {
    return this.priority !== other.priority ? this.priority > other.priority : this.node < other.node;
  }
}

@unmanaged
class Grower {
  bins: Span<u8>;
  categorical: Span<u8>;
  columns: i32;
  groups: i32;
  count: i32;
  bestFirst: bool;
  maxDepth: i32;
  tries: i32;
  random: u32;
  codes: Span<i32>;
  leaves: Span<i32>;
  mostSplits: i32;
  splits: Span<i32>;
  gains: Span<f64>;
  made: i32;
  gradientScale: f64;
  hessianScale: f64;
  splitter: Splitter;
  sums: Sums;
  order: Span<i32>;
  shuffled: Span<i32>;
  oneColumn: Sums;
  marks: Span<u64>;
  found: Split;
  /** Histograms that no leaf holds, each starting with the address of the next. */
  spare: Sums;
  /** A binary heap. */
  open: Span<Leaf>;
  opened: i32;

  quantize(gradients: Span<f64>, hessians: Span<f64>): void {
    const count = this.count;
    const sums = this.sums;
    let gradientSum: f64 = 0;
    let hessianSum: f64 = 0;
    for (let row = 0; row < count; row++) {
      gradientSum += Math.abs(gradients[row]);
      hessianSum += Math.abs(hessians[row]);
    }
    const countBits: i64 = 32 - clz(count);
    const gradientScale = scaleFor(gradientSum, 61);
    const hessianScale = scaleFor(hessianSum, 61 - countBits);
    for (let row = 0; row < count; row++) {
      store<i64>(sums.address(row), <i64>(gradients[row] * gradientScale));
      store<i64>(sums.address(row), (max<i64>(1, <i64>(hessians[row] * hessianScale)) << countBits) + 1, 8);
    }
    this.splitter.countBits = countBits;
    this.gradientScale = gradientScale;
    this.hessianScale = hessianScale;
  }

  copyBins(allRows: i32, rows: Span<i32>): void {
    const count = this.count;
    const copied = Span.of<u32>(<f64>this.groups * count);
    for (let group = 0; group < this.groups; group++) {
      const from = changetype<Span<u32>>(this.bins).from(group * allRows);
      const to = copied.from(group * count);
      for (let at = 0; at < count; at++) to[at] = from[rows[at]];
    }
    this.bins = changetype<Span<u8>>(copied);
  }

  grow(): i32 {
    const root = Leaf.create(0, 0, this.count, 0);
    const dense = this.splitter.outputs === 1 && 3 * <i64>this.tries >= <i64>this.columns && root.size >= DENSE_ROWS;
    if (dense) this.fillHistograms(root, NONE);
    this.consider(root, this.found);
    while (this.opened > 0) {
      const leaf = this.pop();
      if (this.made < this.mostSplits) this.split(leaf);
      else this.close(leaf);
    }
    return this.made;
  }

  private push(leaf: Leaf): void {
    const open = this.open;
    let at = this.opened++;
    for (; at > 0 && leaf.before(open[(at - 1) >> 1]); at = (at - 1) >> 1) open[at] = open[(at - 1) >> 1];
    open[at] = leaf;
  }

  private pop(): Leaf {
    const open = this.open;
    const first = open[0];
    const last = open[--this.opened];
    let at = 0;
    for (let child = 1; child < this.opened; child = 2 * at + 1) {
      if (child + 1 < this.opened && open[child + 1].before(open[child])) child++;
      if (last.before(open[child])) break;
      open[at] = open[child];
      at = child;
    }
    open[at] = last;
    return first;
  }

  @inline private binsOf(column: i32): Span<u8> {
    return this.bins.from((column & -GROUP) * this.count + (column & (GROUP - 1)));
  }

  private gather(leaf: Leaf): Sums {
    const sums = this.sums;
    if (leaf.node === 0) return sums;
    const gathered = sums.from(this.count);
    const rows = this.order.from(leaf.begin);
    for (let at = 0, size = leaf.size; at < size; at++) gathered.put(at, sums.at(rows[at]));
    return gathered;
  }

  private takeHistograms(): Sums {
    const histograms = this.spare;
    if (histograms === NONE) return Sums.of(<f64>this.groups * GROUP * BINS);
    this.spare = load<Sums>(histograms.address(0));
    return histograms;
  }

  private release(leaf: Leaf): void {
    if (leaf.histograms === NONE) return;
    store<Sums>(leaf.histograms.address(0), this.spare);
    this.spare = leaf.histograms;
    leaf.histograms = NONE;
  }

  private fillHistograms(leaf: Leaf, sibling: Sums): void {
    const splitter = this.splitter;
    const sums = this.gather(leaf);
    leaf.histograms = this.takeHistograms();
    for (let first = 0; first < this.columns; first += GROUP) {
      const histograms = leaf.histograms.from(first * BINS);
      histograms.clear(GROUP * BINS);
      fillGroup(histograms, changetype<Span<u32>>(this.binsOf(first)), this.order.from(leaf.begin), sums, leaf.size);
      for (let column = first; column < min(this.columns, first + GROUP); column++) {
        const categorical = this.categorical[column] !== 0;
        const own = leaf.histograms.from(column * BINS);
        splitter.listOccupied(own);
        splitter.find(own, categorical, this.found.next(column));
        if (sibling === NONE) continue;
        const other = sibling.from(column * BINS);
        for (let bin = 0; bin < BINS; bin++) other.put(bin, i64x2.sub(other.at(bin), own.at(bin)));
        splitter.listOccupied(other);
        splitter.find(other, categorical, this.found.next(this.columns + column));
      }
    }
  }

  private splitColumn(leaf: Leaf, sums: Sums, column: i32, split: Split): void {
    const splitter = this.splitter;
    const outputs = splitter.outputs;
    const occupied = splitter.bins;
    const size = leaf.size;
    const rows = this.order.from(leaf.begin);
    const bins = this.binsOf(column);
    const codes = this.codes;
    if (outputs > FEW_OUTPUTS && size < LISTED_ROWS * outputs) {
      splitter.findByRows(rows, sums, codes, size, bins, this.categorical[column] !== 0, split);
      return;
    }
    const histogram = this.oneColumn;
    if (size >= MARKED_ROWS * outputs) {
      for (let at = 0; at < size; at++) {
        const bin = <i32>bins[rows[at] * GROUP];
        histogram.add(outputs === 1 ? bin : bin * outputs + codes[rows[at]], sums.at(at));
      }
      splitter.listOccupied(histogram);
    } else {
      const marks = this.marks;
      for (let at = 0; at < size; at++) {
        const bin = <i32>bins[rows[at] * GROUP];
        histogram.add(outputs === 1 ? bin : bin * outputs + codes[rows[at]], sums.at(at));
        marks[bin >> 6] |= (<u64>1) << (<u64>bin);
      }
      marks[MISSING_BIN >> 6] &= u64.MAX_VALUE >> 1;
      let length = 0;
      for (let word = 0; word < BINS / 64; word++) {
        for (let bits = marks[word]; bits !== 0; bits &= bits - 1)
          occupied[length++] = <u8>(word * 64 + <i32>ctz(bits));
        marks[word] = 0;
      }
      splitter.length = length;
    }
    splitter.find(histogram, this.categorical[column] !== 0, split);
    for (let output = 0; output < outputs; output++) {
      for (let at = splitter.length - 1; at >= 0; at--)
        histogram.put(<i32>occupied[at] * outputs + output, i64x2(0, 0));
      histogram.put(MISSING_BIN * outputs + output, i64x2(0, 0));
    }
  }

  private maySplit(leaf: Leaf): bool {
    if (this.made === this.mostSplits || leaf.depth >= this.maxDepth) return false;
    if (<i64>leaf.size < 2 * this.splitter.leastRows) return false;
    const codes = this.codes;
    if (changetype<usize>(codes) === 0) return true;
    const code = codes[this.order[leaf.begin]];
    for (let at = leaf.begin + 1; at < leaf.end; at++) if (codes[this.order[at]] !== code) return true;
    return false;
  }

  private consider(leaf: Leaf, found: Split): void {
    const best = leaf.split;
    const least = changetype<usize>(this.codes) === 0 ? 0 : NO_GAIN;
    best.gain = least;
    if (this.maySplit(leaf)) {
      const shuffled = this.shuffled;
      const sums = leaf.histograms === NONE ? this.gather(leaf) : NONE;
      if (this.splitter.outputs > FEW_OUTPUTS)
        this.splitter.enter(this.order.from(leaf.begin), sums, this.codes, leaf.size);
      for (let tried = 0; tried < this.columns && (tried < this.tries || best.gain === least); tried++) {
        this.random = this.random * 1664525 + 1013904223;
        const drawn = tried + <i32>((<u64>this.random * <u64>(this.columns - tried)) >> 32);
        const column = shuffled[drawn];
        shuffled[drawn] = shuffled[tried];
        shuffled[tried] = column;
        const split = found.next(column);
        if (sums !== NONE) this.splitColumn(leaf, sums, column, split);
        if (!(split.gain > best.gain)) continue;
        best.gain = split.gain;
        best.column = column;
        for (let word = 0; word < BINS / 64; word++) best.right[word] = split.right[word];
      }
    }
    if (best.gain === least) {
      this.close(leaf);
      return;
    }
    if (leaf.size < DENSE_ROWS) this.release(leaf);
    leaf.priority = this.bestFirst ? best.gain : <f64>leaf.node;
    this.push(leaf);
  }

  private close(leaf: Leaf): void {
    const order = this.order;
    const leaves = this.leaves;
    for (let at = leaf.begin, end = leaf.end, node = leaf.node; at < end; at++) leaves[order[at]] = node;
    this.release(leaf);
  }

  private partition(leaf: Leaf): i32 {
    const bins = this.binsOf(leaf.split.column);
    const goRight = changetype<Span<u32>>(leaf.split.right);
    const order = this.order;
    const aside = order.from(this.count);
    let left = leaf.begin;
    let right = 0;
    for (let at = leaf.begin, end = leaf.end; at < end; at++) {
      const row = order[at];
      const bin = <i32>bins[row * GROUP];
      const goesRight = <i32>(goRight[bin >> 5] >> bin) & 1;
      order[left] = row;
      aside[right] = row;
      left += 1 - goesRight;
      right += goesRight;
    }
    if (right > 64) memory.copy(order.address(left), aside.address(0), (<usize>right) << 2);
    else for (let at = 0; at < right; at++) order[left + at] = aside[at];
    return left;
  }

  private split(parent: Leaf): void {
    const record = this.splits.from(this.made * SPLIT_WORDS);
    record[0] = parent.node;
    record[1] = parent.split.column;
    for (let word = 0; word < BINS / 32; word++) record[2 + word] = changetype<Span<i32>>(parent.split.right)[word];
    this.gains[this.made] = (parent.split.gain / this.gradientScale) * (this.hessianScale / this.gradientScale);
    const node = 2 * this.made++ + 1;
    const middle = this.partition(parent);
    const left = Leaf.create(node, parent.begin, middle, parent.depth + 1);
    const right = Leaf.create(node + 1, middle, parent.end, parent.depth + 1);
    const smaller = left.size > right.size ? right : left;
    const larger = left.size > right.size ? left : right;
    if (parent.histograms !== NONE && this.maySplit(larger)) {
      larger.histograms = parent.histograms;
      this.fillHistograms(smaller, larger.histograms);
    } else {
      this.release(parent);
    }
    this.consider(smaller, this.found);
    this.consider(larger, this.found.next(this.columns));
  }
}

/** Adds each row's sums to its bin in each of a group's four histograms. Most of the time goes here. */
function fillGroup(histograms: Sums, bins: Span<u32>, rows: Span<i32>, sums: Sums, size: i32): void {
  const base = histograms.address(0);
  for (let at = 0; at < size; at++) {
    const row = sums.at(at);
    const cells = bins[rows[at]];
    const first = base + ((cells << 4) & 0xff0);
    const second = base + ((cells >> 4) & 0xff0);
    const third = base + ((cells >> 12) & 0xff0);
    const fourth = base + ((cells >> 20) & 0xff0);
    v128.store(first, i64x2.add(v128.load(first), row));
    v128.store(second, i64x2.add(v128.load(second, 4096), row), 4096);
    v128.store(third, i64x2.add(v128.load(third, 8192), row), 8192);
    v128.store(fourth, i64x2.add(v128.load(fourth, 12288), row), 12288);
  }
}

/** Returns the number of splits. `rows` and `codes` may be 0. */
export function growTree(
  outputs: i32,
  bestFirst: bool,
  maxDepth: i32,
  tries: i32,
  minLeafRows: i32,
  minLeafHessian: f64,
  l2: f64,
  smoothing: f64,
  bins: Span<u8>,
  categorical: Span<u8>,
  allRows: i32,
  columns: i32,
  key: u32,
  count: i32,
  mostSplits: i32,
  rows: Span<i32>,
  gradients: Span<f64>,
  hessians: Span<f64>,
  codes: Span<i32>,
  leaves: Span<i32>,
  splits: Span<i32>,
  gains: Span<f64>,
): i32 {
  const marked = mark();
  const grower = changetype<Grower>(reserve(offsetof<Grower>()));
  const splitter = Splitter.create(outputs, count);
  grower.bins = bins;
  grower.categorical = categorical;
  grower.columns = columns;
  grower.groups = (columns + GROUP - 1) / GROUP;
  grower.count = count;
  grower.bestFirst = bestFirst;
  grower.maxDepth = maxDepth;
  grower.tries = tries;
  grower.random = key;
  grower.codes = codes;
  grower.leaves = leaves;
  grower.mostSplits = mostSplits;
  grower.splits = splits;
  grower.gains = gains;
  grower.made = 0;
  grower.splitter = splitter;
  grower.sums = Sums.of(2 * <f64>count);
  grower.order = Span.of<i32>(2 * <f64>count);
  grower.shuffled = Span.of<i32>(columns);
  grower.oneColumn = Sums.of(<f64>BINS * outputs);
  grower.marks = Span.of<u64>(BINS / 64);
  grower.found = changetype<Split>(reserve(2 * <f64>columns * SPLIT_BYTES));
  grower.spare = NONE;
  grower.open = Span.of<Leaf>(<f64>mostSplits + 2);
  grower.opened = 0;
  grower.oneColumn.clear(BINS * outputs);
  grower.marks.fill(BINS / 64, 0);
  for (let row = 0, order = grower.order; row < count; row++) order[row] = row;
  for (let column = 0; column < columns; column++) grower.shuffled[column] = column;
  if (changetype<usize>(rows) !== 0) grower.copyBins(allRows, rows);
  grower.quantize(gradients, hessians);
  splitter.leastRows = minLeafRows;
  splitter.leastHessian = minLeafHessian * grower.hessianScale;
  splitter.l2 = l2 * grower.hessianScale;
  splitter.smoothing = smoothing;
  splitter.smoothedHessian = smoothing * grower.hessianScale;
  const made = grower.grow();
  release(marked);
  return made;
}
