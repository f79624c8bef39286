import { real, structured } from '../core/options.js';
import type { Point } from './boxes.js';
import { defineOperation } from './operation.js';
import { draw, outsideOptions } from './options.js';
import { throughCorners } from './projection.js';

const SQUARE: readonly Point[] = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

function isConvexOutline(value: unknown): boolean {
  const isPoint = (point: unknown) => Array.isArray(point) && point.length === 2 && point.every(Number.isFinite);
  if (!Array.isArray(value) || value.length !== 4 || !value.every(isPoint)) return false;
  return value.every(([x, y], at) => {
    const [[nextX, nextY], [lastX, lastY]] = [value[(at + 1) % 4], value[(at + 3) % 4]];
    return (nextX - x) * (lastY - y) > (nextY - y) * (lastX - x);
  });
}

/**
 * Shows each image as if from another viewpoint, by moving its four corners.
 *
 * @example
 * perspective({ distortion: 0.2 });
 */
export const perspective = /* @__PURE__ */ defineOperation({
  method: 'perspective',
  options: {
    // At a quarter, three corners can fall in line.
    distortion: real({
      about: 'The farthest that a corner moves along each axis, as a share of the side.',
      default: 0.12,
      min: 0,
      below: 0.25,
      python: ['distortion_scale', 'scale'],
    }),
    corners: structured<readonly Point[] | undefined>({
      about: 'Fixed places for the corners, in place of a draw.',
      expected:
        'four [x, y] points, as shares of the sides, that run clockwise from the top left around a convex shape',
      accepts: isConvexOutline,
    }),
    ...outsideOptions,
  },
  start(settings, { canvas, random, size: [height, width] }) {
    const outside = canvas.outside(settings);
    const reach = settings.corners === undefined ? settings.distortion : 0;
    const jitter = (share: number) => share + draw([-reach, reach], random);
    return () => {
      const corners = (settings.corners ?? SQUARE).map(([x, y]): Point => [jitter(x) * width, jitter(y) * height]);
      canvas.warp(throughCorners(width, height, corners), outside);
    };
  },
});
