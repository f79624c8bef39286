import type { Points } from '../../backend/rbf.js';
import { allocate } from '../../core/allocate.js';
import { type Matrix, pickRows } from '../../data/matrix.js';
import { sumOf } from '../../data/scores.js';
import { meanSquares, type Scaling } from '../scaling.js';

/**
 * Standardized rows, laid out so that the kernel is exp(−gamma × squared distance). Two categories that differ add 2 to
 * that distance, as their one-hot forms would.
 */
export function pointsOf({ data, rows, columns }: Matrix<Float32Array>, numeric: number, gamma: number): Points {
  const mismatch = 2 * gamma * Math.LOG2E;
  const factor = Math.sqrt(mismatch);
  const cells = allocate(Float32Array, rows * (columns + 1), 'a working copy of the rows');
  for (let row = 0, from = 0, to = 0; row < rows; row++) {
    // This rounds as the kernels' dot product does, so that a row's kernel with its copy is exactly 1.
    let squares = 0;
    for (let column = 0; column < numeric; column++) {
      const cell = Math.fround(data[from++] * factor);
      cells[to++] = cell;
      squares = Math.fround(squares + Math.fround(cell * cell));
    }
    for (let column = numeric; column < columns; column++) cells[to++] = data[from++];
    cells[to++] = squares / 2;
  }
  return { data: cells, rows, columns: columns + 1, numeric, mismatch };
}

export function pickPoints(points: Points, rows: Int32Array): Points {
  return { ...points, ...pickRows(points, rows) };
}

/** 1 ÷ the summed variances of the inputs, which puts a typical pair of rows at a kernel of e⁻². */
export function usualGamma(x: Matrix, scaling: Scaling): number {
  const numeric = scaling.means.length;
  const variances = meanSquares(x, scaling).map((square, at) => (at < numeric ? square : square * (1 - square)));
  return 1 / (sumOf(variances) || 1);
}
