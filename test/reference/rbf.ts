/** exp(−gamma × squared distance) in float64, where each category code past `numeric` adds 2 if it differs. */
export function kernel(a: number[], b: number[], numeric: number, gamma: number) {
  const squared = a.reduce(
    (sum, cell, at) => sum + (at < numeric ? (cell - b[at]) ** 2 : 2 * Number(cell !== b[at])),
    0,
  );
  return Math.exp(-gamma * squared);
}

export function kernelSum(
  centers: number[][],
  coefficients: ArrayLike<number>,
  query: number[],
  numeric: number,
  gamma: number,
) {
  return centers.reduce((sum, center, at) => sum + coefficients[at] * kernel(center, query, numeric, gamma), 0);
}
