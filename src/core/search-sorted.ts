/** How many of the ascending `sorted` numbers are at most `value`. */
export function countAtMost(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The position of the first entry that is at least `value`, or of the last entry if there is none. */
export function firstAtLeast(ascending: Int32Array | Float64Array, value: number): number {
  let low = 0;
  for (let high = ascending.length - 1; low < high; ) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The number `parts` ÷ `whole` of the way through the ascending `sorted` numbers, interpolated. `NaN` if there are none. */
export function quantileOf(sorted: ArrayLike<number>, parts: number, whole = 1): number {
  const position = (parts * (sorted.length - 1)) / whole;
  const below = sorted[Math.floor(position)];
  return below + (sorted[Math.ceil(position)] - below) * (position % 1);
}
