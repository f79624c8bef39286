/** Seeded data for the tests and the benchmark. It draws from d3-random, and so owes nothing to our own generator. */
import { randomLcg, randomNormal } from 'd3-random';

type Draws = { uniform: () => number; normal: () => number };
type Shape = (draws: Draws, rows: number, columns: number) => (row: number, column: number) => number;

const clusters =
  (count: number): Shape =>
  ({ uniform, normal }, rows, columns) => {
    const centers = Float64Array.from({ length: count * columns }, () => 1e6 * normal());
    const homes = Int32Array.from({ length: rows }, () => uniform() * count);
    return (row, column) => centers[homes[row] * columns + column] + 1e-3 * normal();
  };

/** Ordinary data, then the kinds that defeat a naive low-precision filter or a naive tree. */
export const shapes = {
  gaussian: (draws) => draws.normal,
  'offset of 1.7e9': (draws) => () => 1.7e9 + draws.normal(),
  'one huge outlier': (draws, rows) => (row) => draws.normal() * (row === rows >> 1 ? 1e12 : 1),
  'heavy tails (Cauchy)': (draws) => () => draws.normal() / draws.normal(),
  'heavy tails (log-normal)': (draws) => () => Math.exp(3 * draws.normal()),
  'rows of every size': (draws, rows) => {
    const sizes = Float64Array.from({ length: rows }, () => Math.exp(3 * draws.normal()));
    return (row) => sizes[row] * draws.normal();
  },
  '2 tight clusters far apart': clusters(2),
  '20 tight clusters far apart': clusters(20),
  '500 tight clusters far apart': clusters(500),
  'one column 1e12 times the rest': (draws) => (_, column) => draws.normal() * (column === 0 ? 1e12 : 1),
  'half of the columns 1e12 times the rest': (draws) => (_, column) => draws.normal() * (column % 2 ? 1e6 : 1e-6),
  'integer grid': (draws) => () => Math.floor(3 * draws.uniform()),
  'grid of tenths': (draws) => () => Math.floor(4 * draws.uniform()) / 10,
  'sparse 0/1': (draws, _, columns) => () => Number(draws.uniform() < Math.min(0.3, 4 / columns)),
  'a third are one row': (draws) => (row) => (row % 3 === 1 ? 0 : draws.normal()),
  'every row ten times': (draws, rows, columns) => {
    const distinct = Float64Array.from({ length: Math.ceil(rows / 10) * columns }, draws.normal);
    return (row, column) => distinct[(row * columns + column) % distinct.length];
  },
} satisfies Record<string, Shape>;

export type ShapeName = keyof typeof shapes;

export function drawsFrom(seed: number): Draws {
  const uniform = randomLcg((seed * 0.6180339887498949) % 1);
  return { uniform, normal: randomNormal.source(uniform)() };
}

export function matrixOf(shape: ShapeName, rows: number, columns: number, seed = 1) {
  const cell = shapes[shape](drawsFrom(seed), rows, columns);
  const data = new Float64Array(rows * columns);
  for (let at = 0; at < data.length; at++) data[at] = cell(Math.floor(at / columns), at % columns);
  return { data, rows, columns };
}

export function toArrays({ data, rows, columns }: { data: ArrayLike<number>; rows: number; columns: number }) {
  const arrays: number[][] = [];
  for (let row = 0; row < rows; row++) {
    const cells: number[] = [];
    for (let column = 0; column < columns; column++) cells.push(data[row * columns + column]);
    arrays.push(cells);
  }
  return arrays;
}
