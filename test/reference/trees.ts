// Trees by brute force, in floating point, with no histograms.

/** A cell's bin, by counting. */
export function binOf(cell, edges, categorical) {
  const below = edges.filter((edge) => edge < cell).length;
  return Number.isNaN(cell) || (categorical && edges[below] !== cell) ? 255 : below;
}

function scoreOf(rows, { gradients, hessians, codes }, { outputs, l2 }) {
  const sums = new Array(outputs).fill(0);
  for (const row of rows) sums[outputs > 1 ? codes[row] : 0] += gradients[row];
  return sums.reduce((total, sum) => total + sum * sum, 0) / rows.reduce((total, row) => total + hessians[row], l2);
}

/** The gain of dividing `rows` by a test, or −Infinity where a side is too small. */
export function gainOf(rows, goesRight, job, growth) {
  const sides = [rows.filter((row) => !goesRight(row)), rows.filter(goesRight)];
  const fits = (side) =>
    side.length >= growth.minLeafRows && side.reduce((sum, row) => sum + job.hessians[row], 0) >= growth.minLeafHessian;
  if (!sides.every(fits)) return -Infinity;
  return scoreOf(sides[0], job, growth) + scoreOf(sides[1], job, growth) - scoreOf(rows, job, growth);
}

/** The best gain in one column: over every cut and side for missing cells, or over every subset of categories. */
export function bestGain(rows, bins, categorical, job, growth) {
  const present = [...new Set<number>(rows.map((row) => bins[row]))];
  const tests = categorical
    ? Array.from({ length: 2 ** present.length }, (_, subset) => (row) => (subset >> present.indexOf(bins[row])) & 1)
    : present.flatMap((cut) => [false, true].map((side) => (row) => (bins[row] === 255 ? side : bins[row] > cut)));
  return Math.max(...tests.map((test) => gainOf(rows, test, job, growth)));
}

/** The values of the leaf that a row reaches, read from a tree as a model file holds it. */
export function leafOf({ nodes, columns, cuts, missing, leaves }, cells, width) {
  let node = 0;
  for (let split = nodes.indexOf(node); split >= 0; split = nodes.indexOf(node)) {
    const [cell, cut] = [cells[columns[split]], cuts[split]];
    const likeMissing = Array.isArray(cut) ? !cut.includes(cell) : Number.isNaN(cell);
    const right = likeMissing ? missing[split] : Array.isArray(cut) ? 1 - missing[split] : Number(cell > cut);
    node = 2 * split + 1 + right;
  }
  const leaf = node - nodes.filter((other) => other < node).length;
  return leaves.slice(leaf * width, (leaf + 1) * width);
}
