/** Writes the gradient at `point`, and returns the value there. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

/** One past step, and the change of gradient over it. */
interface Pair {
  readonly step: Float64Array;
  readonly change: Float64Array;
  readonly curvature: number;
}

const MEMORY = 20;

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

function addTimes(sum: Float64Array, factor: number, term: Float64Array): Float64Array {
  for (let i = 0; i < sum.length; i++) sum[i] += factor * term[i];
  return sum;
}

/** The two-loop recursion: minus the gradient, times the inverse curvature that the pairs imply. Newest pair first. */
function directionFrom(gradient: Float64Array, pairs: readonly Pair[]): Float64Array {
  const direction = gradient.map((slope) => -slope);
  if (pairs.length === 0) return direction;
  const shares = pairs.map(({ step, change, curvature }) => {
    const share = dot(step, direction) / curvature;
    addTimes(direction, -share, change);
    return share;
  });
  const scale = pairs[0].curvature / dot(pairs[0].change, pairs[0].change);
  for (let i = 0; i < direction.length; i++) direction[i] *= scale;
  for (let age = pairs.length - 1; age >= 0; age--) {
    const { step, change, curvature } = pairs[age];
    addTimes(direction, shares[age] - dot(change, direction) / curvature, step);
  }
  return direction;
}

/**
 * Minimizes a smooth convex function in place, by L-BFGS (Liu and Nocedal 1989) with backtracking. Returns whether it
 * got every slope within `tolerance`, or as near as rounding allows, in `iterations`.
 */
export function minimize(objective: Objective, point: Float64Array, tolerance: number, iterations: number): boolean {
  let gradient = new Float64Array(point.length);
  let value = objective(point, gradient);
  let pairs: Pair[] = [];
  for (let iteration = 0; gradient.some((slope) => Math.abs(slope) > tolerance); iteration++) {
    if (iteration === iterations) return false;
    const direction = directionFrom(gradient, pairs);
    const descent = dot(direction, gradient);
    const nextGradient = new Float64Array(point.length);
    for (let length = 1; ; length /= 2) {
      if (!(value + length * descent < value)) return true;
      const next = addTimes(point.slice(), length, direction);
      const nextValue = objective(next, nextGradient);
      if (!(nextValue <= value + 1e-4 * length * descent)) continue;
      const step = direction.map((part) => length * part);
      const change = addTimes(nextGradient.slice(), -1, gradient);
      const curvature = dot(step, change);
      if (curvature > 0) pairs = [{ step, change, curvature }, ...pairs.slice(0, MEMORY - 1)];
      point.set(next);
      [value, gradient] = [nextValue, nextGradient];
      break;
    }
  }
  return true;
}
