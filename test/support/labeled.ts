import { drawsFrom } from './shapes.js';

/** Gaussian rows with exactly `sizes[c]` of class c, shuffled, around the given centers. */
function gaussianClasses(sizes: number[], columns: number, seed: number, centerOf) {
  const { normal, uniform } = drawsFrom(seed);
  const y = sizes
    .flatMap((size, label) => Array.from({ length: size }, () => ({ label, place: uniform() })))
    .sort((a, b) => a.place - b.place)
    .map(({ label }) => label);
  const x: number[][] = y.map((label) => Array.from({ length: columns }, (_, at) => normal() + centerOf(label, at)));
  return { x, y };
}

/** Class c is moved by `shift` along column c − 1. */
export function blobs(sizes: number[], shift: number, seed = 1, columns = 4) {
  return gaussianClasses(sizes, columns, seed, (label, column) => (column === label - 1 ? shift : 0));
}

/** Class c is moved by c along every column, so each overlaps the next. */
export function overlapping(sizes: number[], columns = 2, seed = 1) {
  return gaussianClasses(sizes, columns, seed, (label) => label);
}

/** The mean of each column of a matrix. */
export function columnMeans({ data, rows, columns }: { data: Float64Array; rows: number; columns: number }) {
  const means = new Array<number>(columns).fill(0);
  for (const [at, cell] of data.entries()) means[at % columns] += cell / rows;
  return means;
}
