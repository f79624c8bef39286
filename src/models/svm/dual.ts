/**
 * Solves the dual of a kernel SVM by decomposition: maximize Σ yᵢβᵢ − ½ ΣΣ βᵢβⱼK(i, j), with Σ βᵢ fixed and each βᵢ
 * within its bounds.
 *
 * Each step optimizes a block of the rows that most violate the optimality conditions, as ThunderSVM does (Wen et al.
 * 2018), and then updates every slope with one kernel sum. No kernel values are cached, so memory stays linear.
 */
import type { Backend } from '../../backend/backend.js';
import { type Dual, optimizeBlock, type Points, rbfSums } from '../../backend/rbf.js';
import { sequence } from '../../core/allocate.js';
import { pick, plainArray, positionsWhere } from '../../data/per-row.js';
import { pickPoints } from './points.js';

const BLOCK_ROWS = 512;

/** A problem this small is one block, solved at once. */
const WHOLE_ROWS = 2 * BLOCK_ROWS;

const CARRIED_ROWS = 128;
const STEPS_PER_ROW = 20;

/** A block is solved to this share of the whole problem's gap. Later blocks would undo anything finer. */
const BLOCK_GAP = 0.3;

/** Where the optimality conditions stand. They hold once `highest` ≤ `lowest`. */
interface Extremes {
  /** The highest slope of a coefficient that can rise. */
  readonly highest: number;
  /** The lowest slope of a coefficient that can fall. */
  readonly lowest: number;
}

function extremesOf({ lower, upper, coefficients, slopes }: Dual): Extremes {
  let highest = -Infinity;
  let lowest = Infinity;
  for (let row = 0; row < slopes.length; row++) {
    if (slopes[row] > highest && coefficients[row] < upper[row]) highest = slopes[row];
    if (slopes[row] < lowest && coefficients[row] > lower[row]) lowest = slopes[row];
  }
  return { highest, lowest };
}

/** A copy of the chosen rows' part of the problem. */
function partOf({ points, lower, upper, coefficients, slopes }: Dual, rows: Int32Array): Dual {
  return {
    points: pickPoints(points, rows),
    lower: pick(lower, rows),
    upper: pick(upper, rows),
    coefficients: pick(coefficients, rows),
    slopes: pick(slopes, rows),
  };
}

/** Each query's kernel sum over those of `points` whose coefficient is not 0. */
function sumsOver(backend: Backend, points: Points, coefficients: Float64Array, queries: Points): Float64Array {
  const used = positionsWhere(points.rows, (row) => coefficients[row] !== 0);
  return rbfSums(backend, pickPoints(points, used), new Float32Array(pick(coefficients, used)), queries);
}

/** Writes a part's coefficients back, and returns how far each has moved. */
function adopt({ coefficients }: Dual, rows: Int32Array, part: Dual): Float64Array {
  const changes = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) {
    changes[i] = part.coefficients[i] - coefficients[rows[i]];
    coefficients[rows[i]] = part.coefficients[i];
  }
  return changes;
}

/** Up to `amount` untaken rows with the steepest slopes among those that can move in `direction`, which it takes. */
function takeSteepest(dual: Dual, direction: 1 | -1, amount: number, taken: Uint8Array): number[] {
  const { coefficients, slopes } = dual;
  const bounds = direction === 1 ? dual.upper : dual.lower;
  const rows: number[] = [];
  let floor = -Infinity;
  for (let row = 0; row < slopes.length; row++) {
    const steepness = direction * slopes[row];
    if (steepness <= floor || coefficients[row] === bounds[row] || taken[row] === 1) continue;
    let at = Math.min(rows.length, amount - 1);
    for (; at > 0 && direction * slopes[rows[at - 1]] < steepness; at--) rows[at] = rows[at - 1];
    rows[at] = row;
    if (rows.length === amount) floor = direction * slopes[rows[amount - 1]];
  }
  for (const row of rows) taken[row] = 1;
  return rows;
}

/** The rows of the next block. */
function chooseBlock(dual: Dual, carried: readonly number[]): Int32Array {
  const taken = new Uint8Array(dual.points.rows);
  for (const row of carried) taken[row] = 1;
  const each = (BLOCK_ROWS - carried.length) >> 1;
  return new Int32Array([...takeSteepest(dual, 1, each, taken), ...takeSteepest(dual, -1, each, taken), ...carried]);
}

/** Optimizes one block, and returns the rows to carry into the next: without them, successive blocks undo each other. */
function stepBlock(backend: Backend, dual: Dual, rows: Int32Array, tolerance: number): number[] {
  const { points, lower, upper, coefficients, slopes } = dual;
  const block = partOf(dual, rows);
  optimizeBlock(block, tolerance, STEPS_PER_ROW * rows.length);
  const sums = sumsOver(backend, block.points, adopt(dual, rows, block), points);
  for (let row = 0; row < slopes.length; row++) slopes[row] -= sums[row];
  return plainArray(rows)
    .filter((row) => coefficients[row] > lower[row] && coefficients[row] < upper[row])
    .slice(0, CARRIED_ROWS);
}

/** What is left of the blocks that one fit may take. */
interface Budget {
  blocks: number;
}

/** Rows held at a bound by their slopes are set aside while the rest are solved, and checked again afterward. */
function descend(backend: Backend, dual: Dual, tolerance: number, budget: Budget): void {
  const { points, lower, upper, coefficients, slopes } = dual;
  let carried: number[] = [];
  while (budget.blocks > 0) {
    const { highest, lowest } = extremesOf(dual);
    const gap = highest - lowest;
    if (!(gap > tolerance)) return;
    if (points.rows <= WHOLE_ROWS) {
      budget.blocks--;
      stepBlock(backend, dual, sequence(points.rows), 0.9 * tolerance);
      continue;
    }
    const inPlay = (row: number) =>
      (slopes[row] >= lowest && coefficients[row] < upper[row]) ||
      (slopes[row] <= highest && coefficients[row] > lower[row]);
    const active = positionsWhere(points.rows, inPlay);
    if (active.length > points.rows / 2) {
      budget.blocks--;
      carried = stepBlock(backend, dual, chooseBlock(dual, carried), Math.max(tolerance / 2, gap * BLOCK_GAP));
      continue;
    }
    const resting = positionsWhere(points.rows, (row) => !inPlay(row));
    const part = partOf(dual, active);
    descend(backend, part, tolerance, budget);
    const sums = sumsOver(backend, part.points, adopt(dual, active, part), pickPoints(points, resting));
    for (let i = 0; i < resting.length; i++) slopes[resting[i]] -= sums[i];
    for (let i = 0; i < active.length; i++) slopes[active[i]] = part.slopes[i];
  }
}

/** Optimizes in place, from any feasible start. A row's decision value is then its kernel sum plus `bias`. */
export function solveDual(backend: Backend, dual: Dual, tolerance: number): { bias: number; converged: boolean } {
  const budget = { blocks: 500 + dual.points.rows / 4 };
  descend(backend, dual, tolerance, budget);
  const { highest, lowest } = extremesOf(dual);
  // Where one side has no rows, only the other bounds the bias.
  const limits = [highest, lowest].filter(Number.isFinite);
  return { bias: ((limits[0] ?? 0) + (limits.at(-1) ?? 0)) / 2, converged: !(highest - lowest > tolerance) };
}
