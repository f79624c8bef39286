/** The definition of the search: every pair, in scalar float64, sorted by (squared distance, row). */
export function referenceSearch({ rows, queries, k, categories }) {
  const { columns } = rows;
  const numeric = columns - (categories?.columns ?? 0);
  const from = queries ?? rows;
  const indices = new Int32Array(from.rows * k);
  const distances = new Float64Array(from.rows * k);
  const squared = new Float64Array(rows.rows);
  for (let query = 0; query < from.rows; query++) {
    for (let row = 0; row < rows.rows; row++) {
      let sum = 0;
      for (let column = 0; column < columns; column++) {
        const a = from.data[query * columns + column];
        const b = rows.data[row * columns + column];
        if (column < numeric) sum += (a - b) * (a - b);
        else if (a !== b) sum += categories.mismatch;
      }
      squared[row] = sum;
    }
    if (queries === undefined) squared[query] = Infinity;
    const kth = squared.toSorted()[k - 1];
    const nearest = [];
    for (let row = 0; row < rows.rows; row++) if (squared[row] <= kth) nearest.push(row);
    nearest.sort((a, b) => squared[a] - squared[b] || a - b);
    for (let rank = 0; rank < k; rank++) {
      indices[query * k + rank] = nearest[rank];
      distances[query * k + rank] = squared[nearest[rank]];
    }
  }
  return { indices, distances };
}
