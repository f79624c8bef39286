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

/** The number `parts` ÷ `whole` of the way through the ascending `sorted` numbers, interpolated. `NaN` if there are none. */
export function quantileOf(sorted: ArrayLike<number>, parts: number, whole: number): number {
  const position = (parts * (sorted.length - 1)) / whole;
  const below = sorted[Math.floor(position)];
  return below + (sorted[Math.ceil(position)] - below) * (position % 1);
}
