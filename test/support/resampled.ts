/** Small tools for reading a sampler's result. */

export const range = (length: number) => Array.from({ length }, (_, at) => at);

export const sizes = ({ report }) => report.classes.map(({ after }) => after);

export const distance = (a: number[], b: number[]) => Math.hypot(...a.map((cell, column) => cell - b[column]));

/** The rows of an over-sampler's result that are new, each with its origin. */
export function newRows({ x, y, origin }, inputRows: number) {
  return range(y.length)
    .slice(inputRows)
    .map((at) => ({
      cells: x[at],
      label: y[at],
      seed: origin.row[at],
      neighbor: origin.neighbor[at],
      step: origin.step[at],
    }));
}

/** The input rows that a result lacks. */
export function removedRows({ origin }, inputRows: number) {
  const kept = new Set(origin.row);
  return range(inputRows).filter((row) => !kept.has(row));
}
