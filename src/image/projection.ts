import type { Point } from './boxes.js';

/** A 3 × 3 matrix, row after row, that takes (x, y, 1) to a multiple of (x′, y′, 1). Pixel corners are whole numbers. */
export type Projection = readonly number[];

export function project(m: Projection, [x, y]: Point): Point {
  const depth = m[6] * x + m[7] * y + m[8];
  return [(m[0] * x + m[1] * y + m[2]) / depth, (m[3] * x + m[4] * y + m[5]) / depth];
}

export function invert([a, b, c, d, e, f, g, h, i]: Projection): Projection {
  const adjugate = [
    e * i - f * h,
    c * h - b * i,
    b * f - c * e,
    f * g - d * i,
    a * i - c * g,
    c * d - a * f,
    d * h - e * g,
    b * g - a * h,
    a * e - b * d,
  ];
  const determinant = i * adjugate[8] + g * adjugate[2] + h * adjugate[5];
  return adjugate.map((entry) => entry / determinant);
}

/** The map with this linear part that takes `from` to `to`. */
export function affineThrough([a, b, d, e]: readonly number[], from: Point, to: Point): Projection {
  return [a, b, to[0] - a * from[0] - b * from[1], d, e, to[1] - d * from[0] - e * from[1], 0, 0, 1];
}

/**
 * The map that takes the corners of an image, clockwise from the top left, to four points. Heckbert 1989,
 * "Fundamentals of Texture Mapping and Image Warping".
 */
export function throughCorners(width: number, height: number, corners: readonly Point[]): Projection {
  const [[x0, y0], [x1, y1], [x2, y2], [x3, y3]] = corners;
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (skewX * (y3 - y2) - (x3 - x2) * skewY) / area;
  const h = ((x1 - x2) * skewY - skewX * (y1 - y2)) / area;
  const fromSquare = [x1 - x0 + g * x1, x3 - x0 + h * x3, x0, y1 - y0 + g * y1, y3 - y0 + h * y3, y0, g, h, 1];
  return fromSquare.map((entry, at) => entry / [width, height, 1][at % 3]);
}
