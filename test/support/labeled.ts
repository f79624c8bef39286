import { drawsFrom } from './shapes.js';

/** Gaussian rows with exactly `sizes[c]` of class c, shuffled. Class c is moved by `shift` along column c − 1. */
export function blobs(sizes: number[], shift: number, seed = 1, columns = 4) {
  const { normal, uniform } = drawsFrom(seed);
  const y = sizes
    .flatMap((size, label) => Array.from({ length: size }, () => ({ label, place: uniform() })))
    .sort((a, b) => a.place - b.place)
    .map(({ label }) => label);
  const x = y.map((label) => Array.from({ length: columns }, (_, at) => normal() + (at === label - 1 ? shift : 0)));
  return { x, y };
}

/** The mean of each column of a matrix. */
export function columnMeans({ data, rows, columns }: { data: Float64Array; rows: number; columns: number }) {
  const means = new Array<number>(columns).fill(0);
  for (const [at, cell] of data.entries()) means[at % columns] += cell / rows;
  return means;
}
