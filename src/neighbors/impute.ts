import type { Matrix } from '../data/matrix.js';

/** The middle of some values, which it sorts. With no values it is 0. */
export function medianOf(values: Float64Array): number {
  if (values.length === 0) return 0;
  values.sort();
  return (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2;
}

function columnMedian({ data, rows, columns }: Matrix<Float64Array>, column: number): number {
  const present = new Float64Array(rows);
  let count = 0;
  for (let at = column; at < data.length; at += columns) {
    if (!Number.isNaN(data[at])) present[count++] = data[at];
  }
  return medianOf(present.subarray(0, count));
}

/** Replaces each missing cell, in place, with its column's median among the rows searched. */
export function fillMissing(searched: Matrix<Float64Array>, queries?: Matrix<Float64Array>): void {
  const medians: number[] = [];
  // A column's median is taken at its first missing cell, before any of it has been filled.
  for (const { data, columns } of queries === undefined ? [searched] : [searched, queries]) {
    for (let at = 0; at < data.length; at++) {
      if (!Number.isNaN(data[at])) continue;
      medians[at % columns] ??= columnMedian(searched, at % columns);
      data[at] = medians[at % columns];
    }
  }
}
