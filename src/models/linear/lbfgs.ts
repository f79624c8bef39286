/** Writes the gradient at `point`, and returns the value there. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

/** One past step, and the change of gradient over it. */
interface Pair {
  readonly step: Float64Array;
  readonly change: Float64Array;
  readonly curvature: number;
}

/** Where a search stands, and what it has learned of the curvature. It may go on with a similar objective. */
export interface Search {
  readonly point: Float64Array;
  /** How far to go along each axis for its slope, until the pairs know better. */
  readonly reaches: Float64Array;
  readonly pairs: Pair[];
}

const MEMORY = 20;

/** Values this close, for their size, may differ by float32's rounding alone. */
const NOISE = 1e-6;

/** After this many steps without a new lowest value or a new gentlest slope, rounding is all that is left. */
const PATIENCE = 20;

/** Two sums, since each addition must wait for the one before it. */
function dot(a: Float64Array, b: Float64Array): number {
  let even = a.length & 1 ? a[a.length - 1] * b[a.length - 1] : 0;
  let odd = 0;
  for (let i = 1; i < a.length; i += 2) {
    even += a[i - 1] * b[i - 1];
    odd += a[i] * b[i];
  }
  return even + odd;
}

function addTimes(sum: Float64Array, factor: number, term: Float64Array): Float64Array {
  for (let i = 0; i < sum.length; i++) sum[i] += factor * term[i];
  return sum;
}

/** The two-loop recursion: minus the gradient, times the inverse curvature that the pairs imply. Newest pair first. */
function directionFrom(gradient: Float64Array, { reaches, pairs }: Search): Float64Array {
  const direction = addTimes(new Float64Array(gradient.length), -1, gradient);
  const shares = pairs.map(({ step, change, curvature }) => {
    const share = dot(step, direction) / curvature;
    addTimes(direction, -share, change);
    return share;
  });
  let scale = 1;
  if (pairs.length > 0) {
    const { change, curvature } = pairs[0];
    let squares = 0;
    for (let i = 0; i < change.length; i++) squares += change[i] * change[i] * reaches[i];
    scale = curvature / squares;
  }
  for (let i = 0; i < direction.length; i++) direction[i] *= scale * reaches[i];
  for (let age = pairs.length - 1; age >= 0; age--) {
    const { step, change, curvature } = pairs[age];
    addTimes(direction, shares[age] - dot(change, direction) / curvature, step);
  }
  return direction;
}

function steepestOf(gradient: Float64Array): number {
  let steepest = 0;
  for (let i = 0; i < gradient.length; i++) steepest = Math.max(steepest, Math.abs(gradient[i]));
  return steepest;
}

/**
 * Minimizes a smooth convex function in place, by L-BFGS (Liu and Nocedal 1989) with backtracking. Where rounding hides
 * the fall in value, a step is judged by the slopes at its two ends, as by Hager and Zhang (2005). Returns whether it
 * got every slope within `tolerance`, or as near as rounding allows, in `iterations`.
 */
export function minimize(objective: Objective, search: Search, tolerance: number, iterations: number): boolean {
  const { point, pairs } = search;
  let gradient = new Float64Array(point.length);
  let value = objective(point, gradient);
  let [lowest, gentlest, improved] = [value, Infinity, 0];
  for (let iteration = 0; ; iteration++) {
    const steepest = steepestOf(gradient);
    if (value < lowest || steepest < gentlest) improved = iteration;
    [lowest, gentlest] = [Math.min(lowest, value), Math.min(gentlest, steepest)];
    if (steepest <= tolerance || iteration - improved === PATIENCE) return true;
    if (iteration === iterations) return false;
    const direction = directionFrom(gradient, search);
    const descent = dot(direction, gradient);
    const nextGradient = new Float64Array(point.length);
    for (let length = 1; ; length /= 2) {
      if (!(value + length * descent < value)) return true;
      const next = addTimes(point.slice(), length, direction);
      const nextValue = objective(next, nextGradient);
      const hidden = Math.abs(nextValue - value) <= NOISE * (1 + value);
      const fall = hidden ? (length * (descent + dot(direction, nextGradient))) / 2 : nextValue - value;
      if (!(fall <= 1e-4 * length * descent)) continue;
      const step = addTimes(new Float64Array(point.length), length, direction);
      const change = addTimes(nextGradient.slice(), -1, gradient);
      const curvature = dot(step, change);
      if (curvature > 0 && pairs.unshift({ step, change, curvature }) > MEMORY) pairs.pop();
      point.set(next);
      [value, gradient] = [nextValue, nextGradient];
      break;
    }
  }
}
