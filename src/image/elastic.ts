import { integer, real } from '../core/options.js';
import type { Point } from './boxes.js';
import { FIELD_START } from './canvas.js';
import { defineOperation } from './operation.js';
import { outsideOptions } from './options.js';

const IDENTITY = [1, 0, 0, 0, 1, 0, 0, 0, 1];

/** Boxes need the inverse of the field, which this many damped steps find to well within a pixel. */
const INVERSE_STEPS = 24;

/** Writes the first of the four knots that bear on a position, given in cells, and then their cubic B-spline weights. */
function spline(position: number, cells: number, table: Float64Array, at: number): void {
  const first = Math.max(0, Math.min(Math.floor(position), cells - 1));
  const t = Math.max(0, Math.min(position - first, 1));
  const u = 1 - t;
  table[at] = first;
  table[at + 1] = (u * u * u) / 6;
  table[at + 2] = 2 / 3 - t * t * (1 - t / 2);
  table[at + 3] = 2 / 3 - u * u * (1 - u / 2);
  table[at + 4] = (t * t * t) / 6;
}

/** One for each pixel, rounded as the kernel holds them. */
function splines(pixels: number, cells: number): Float64Array {
  const table = new Float64Array(5 * pixels);
  for (let pixel = 0; pixel < pixels; pixel++) spline(((pixel + 0.5) * cells) / pixels, cells, table, 5 * pixel);
  table.set(new Float32Array(table));
  return table;
}

/** The knots from `start`, by the spline at `at` in `table`. */
function interpolate(knots: Float64Array, start: number, table: Float64Array, at: number): number {
  const first = start + (table[at] | 0);
  return (
    table[at + 1] * knots[first] +
    table[at + 2] * knots[first + 1] +
    table[at + 3] * knots[first + 2] +
    table[at + 4] * knots[first + 3]
  );
}

/**
 * Bends each image smoothly, as if it were printed on rubber. Random displacements on a coarse grid are joined by cubic
 * splines, as in Ronneberger, Fischer and Brox 2015, "U-Net". They are relative to the grid, so one setting suits every
 * image size, and bounded, so the image never folds over itself.
 *
 * @example
 * elastic({ cells: 6, border: 'reflect' });
 */
export const elastic = /* @__PURE__ */ defineOperation({
  method: 'elastic',
  options: {
    cells: integer({ about: 'The grid cells along each side. More give finer ripples.', default: 4, min: 1, max: 64 }),
    strength: real({
      about: 'The farthest that a knot moves, as a share of a cell.',
      default: 0.3,
      min: 0,
      max: 0.4,
      python: ['alpha'],
    }),
    ...outsideOptions,
  },
  start(settings, { canvas, random, size: [height, width] }) {
    const { cells, strength } = settings;
    const outside = canvas.outside(settings);
    const side = cells + 3;
    // For each row of knots, a line of x displacements and a line of y.
    const knots = new Float64Array(2 * side * side);
    const across = splines(width, cells);
    const values = new Float32Array(FIELD_START + 5 * height + 2 * side * width);
    values.set(splines(height, cells), FIELD_START);

    // The splines across and down, at one point.
    const here = new Float64Array(10);
    const move = ([sourceX, sourceY]: Point): Point => {
      let x = sourceX;
      let y = sourceY;
      for (let step = 0; step < INVERSE_STEPS; step++) {
        spline((x * cells) / width, cells, here, 0);
        spline((y * cells) / height, cells, here, 5);
        let right = 0;
        let down = 0;
        for (let row = 0, line = 2 * side * (here[5] | 0); row < 4; row++, line += 2 * side) {
          right += here[6 + row] * interpolate(knots, line, here, 0);
          down += here[6 + row] * interpolate(knots, line + side, here, 0);
        }
        x += (sourceX - x - right) / 2;
        y += (sourceY - y - down) / 2;
      }
      return [x, y];
    };

    return () => {
      for (let line = 0, at = FIELD_START + 5 * height; line < 2 * side; line++) {
        const reach = (strength * (line % 2 === 0 ? width : height)) / cells;
        for (let knot = 0; knot < side; knot++) knots[line * side + knot] = reach * (2 * random.uniform() - 1);
        for (let x = 0; x < width; x++) values[at++] = interpolate(knots, line * side, across, 5 * x);
      }
      canvas.warp(IDENTITY, outside, height, width, { values, move });
    };
  },
});
