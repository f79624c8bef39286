/**
 * Many rows through many trees. Each cell is first replaced by its rank among the cuts that the trees make in its
 * column, which is one byte and decides every test as the cell would. A small tree then passes all rows by all its
 * splits, 16 or more to an instruction. Any other divides the list of rows, node by node.
 */
import { allocate } from '../core/allocate.js';
import { firstAtLeast } from '../core/search-sorted.js';
import type { Matrix } from '../data/matrix.js';
import type { Addon, Machine } from './addon.js';
import type { Backend } from './backend.js';
import { CATEGORICAL, type Forest, MISSING_RIGHT, unpackSet } from './forest.js';
import { base64 } from './generated/ranked.js';
import { wasmModule } from './wasm.js';

/** Trees that were grown on bins never have more in one column. */
const MOST_MARKS = 255;
const SET_WORDS = 8;

/** A forest's tests, on ranks. */
interface Ranking {
  /**
   * Four numbers for each scale: its column, 1 if that is categorical, and the start and the size of its marks. Scale s
   * fills two planes with ranks. A missing number is 0 in plane 2s and 255 in the next. An unlisted category is 255.
   */
  readonly scales: Int32Array;
  /** Each scale's cuts or categories, ascending, and then Infinity at least once, up to a power of two. */
  readonly marks: Float64Array;
  /** For each split, its plane and the rank above which a row goes right, or the complement of its place in `sides`. */
  readonly tests: Int32Array;
  /** For each categorical split, a bit for each rank that goes right. */
  readonly sides: Int32Array;
}

interface RankedAddon extends Addon {
  addRankedLeaves(machine: Machine, ...sizesAndArrays: unknown[]): void;
}

const inWasm = /* @__PURE__ */ wasmModule<{
  rankRows(...sizesAndAddresses: number[]): void;
  addRankedBlock(...sizesAndAddresses: number[]): void;
}>(base64);

/** By column and kind of test, the distinct cuts or categories. */
function collectMarks({ links, cuts, sets }: Forest): Map<number, Set<number>> {
  const found = new Map<number, Set<number>>();
  for (let node = 0; node < cuts.length; node++) {
    if (links[2 * node + 1] < 0) continue;
    const test = links[2 * node];
    let marks = found.get(test >> 1);
    if (marks === undefined) {
      marks = new Set();
      found.set(test >> 1, marks);
    }
    if (test & CATEGORICAL) for (const code of unpackSet(sets, cuts[node])) marks.add(code);
    else marks.add(cuts[node]);
  }
  return found;
}

function rank(forest: Forest): Ranking | undefined {
  const { links, cuts, sets } = forest;
  const scales: number[] = [];
  const listed: number[] = [];
  const scaleOf = new Map<number, { scale: number; marks: Float64Array }>();
  for (const [key, own] of collectMarks(forest)) {
    if (own.size > MOST_MARKS) return undefined;
    const size = 2 ** (32 - Math.clz32(own.size));
    const marks = new Float64Array(size).fill(Infinity);
    marks.set(Float64Array.from(own).sort());
    scaleOf.set(key, { scale: scales.length / 4, marks });
    scales.push(key >> 1, key & 1, listed.length, size);
    listed.push(...marks);
  }
  const tests = allocate(Int32Array, links.length, 'the trees');
  const sides: number[] = [];
  for (let node = 0; node < cuts.length; node++) {
    if (links[2 * node + 1] < 0) continue;
    const test = links[2 * node];
    const { scale, marks } = scaleOf.get(test >> 1) as { scale: number; marks: Float64Array };
    tests[2 * node] = 2 * scale + (test & MISSING_RIGHT);
    if (!(test & CATEGORICAL)) {
      tests[2 * node + 1] = firstAtLeast(marks, cuts[node]);
      continue;
    }
    const first = sides.length;
    tests[2 * node + 1] = ~first;
    for (let word = 0; word < SET_WORDS; word++) sides.push(0 - (test & MISSING_RIGHT));
    for (const code of unpackSet(sets, cuts[node])) {
      const at = firstAtLeast(marks, code);
      sides[first + (at >> 5)] ^= 1 << at;
    }
  }
  return { scales: new Int32Array(scales), marks: new Float64Array(listed), tests, sides: new Int32Array(sides) };
}

const rankings = /* @__PURE__ */ new WeakMap<Forest, Ranking | undefined>();

/** A block's ranks and sums should stay in the cache, while each node of a large tree should see many of its rows. */
function blockRows({ roots, cuts, outputs }: Forest, { scales }: Ranking, rows: number, threads: number): number {
  const wanted = Math.max(1024, (16 * cuts.length) / roots.length);
  const most = Math.max(64, Math.min(wanted, 2 ** 14, 2 ** 22 / (scales.length / 2 + 8 * outputs)));
  const blocks = threads * Math.ceil(rows / threads / most);
  // An odd number of cache lines, so that the planes do not all fall on the same few sets of the cache.
  return 64 * (Math.ceil(rows / blocks / 64) | 1);
}

/** WASM ranks this many cells at a time, so that it never holds the matrix itself. */
const CHUNK_CELLS = 2 ** 12;

function addInWasm(forest: Forest, ranking: Ranking, x: Matrix<Float64Array>, block: number, sums: Float64Array): void {
  const { outputs, width, roots, links } = forest;
  const scaleCount = ranking.scales.length / 4;
  const chunkRows = 4 * Math.ceil(CHUNK_CELLS / 4 / x.columns);
  inWasm((wasm) => {
    const [scales, marks] = [wasm.put(ranking.scales), wasm.put(ranking.marks)];
    const trees = [roots, links, forest.values, forest.slots, ranking.tests, ranking.sides].map((part) =>
      wasm.put(part),
    );
    const [chunk, planes, blockSums] = [8 * chunkRows * x.columns, 2 * scaleCount * block, 8 * block * outputs].map(
      (bytes) => wasm.reserve(bytes),
    );
    for (let begin = 0; begin < x.rows; begin += block) {
      const end = Math.min(x.rows, begin + block);
      for (let first = begin; first < end; first += chunkRows) {
        const size = Math.min(chunkRows, end - first);
        wasm.write(chunk, x.data.subarray(first * x.columns, (first + size) * x.columns));
        wasm.exports.rankRows(chunk, size, x.columns, scales, scaleCount, marks, planes + first - begin, block);
      }
      const own = sums.subarray(begin * outputs, end * outputs);
      wasm.write(blockSums, own);
      const sizes = [end - begin, block, width, outputs, roots.length, links.length / 2];
      wasm.exports.addRankedBlock(...sizes, ...trees, planes, blockSums);
      wasm.read(blockSums, own);
    }
  });
}

/** As `addLeaves`. It does nothing, and returns false, where a column has more cuts than a byte can tell apart. */
export function addRankedLeaves(
  backend: Backend,
  forest: Forest,
  x: Matrix<Float64Array>,
  sums: Float64Array,
): boolean {
  if (!rankings.has(forest)) rankings.set(forest, rank(forest));
  const ranking = rankings.get(forest);
  if (ranking === undefined) return false;
  const block = blockRows(forest, ranking, x.rows, backend.threads);
  const addon = backend.addon as RankedAddon | undefined;
  if (addon === undefined) {
    addInWasm(forest, ranking, x, block, sums);
  } else {
    const { width, outputs, roots, links, cuts, sets, values, slots } = forest;
    const descent = [x.columns, x.data, width, outputs, roots, links, cuts, sets, values, slots, sums];
    addon.addRankedLeaves(backend, ...descent, block, ranking.scales, ranking.marks, ranking.tests, ranking.sides);
  }
  return true;
}
