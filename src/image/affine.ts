import type { Canvas, Outside } from './canvas.js';
import { defineOperation } from './operation.js';
import { draw, outsideOptions, range } from './options.js';
import { affineThrough } from './projection.js';

export interface Motion {
  /** Counterclockwise. */
  readonly degrees?: number;
  readonly scale?: number;
  /** In degrees. A positive shear pushes the lower rows right. */
  readonly shear?: number;
  /** In pixels, right and down. */
  readonly x?: number;
  readonly y?: number;
}

/** Shears, scales and rotates about the center, and then shifts. */
export function move(
  canvas: Canvas,
  outside: Outside,
  { degrees = 0, scale = 1, shear = 0, x = 0, y = 0 }: Motion,
): void {
  const cosine = scale * Math.cos((degrees * Math.PI) / 180);
  const sine = scale * Math.sin((degrees * Math.PI) / 180);
  const slant = Math.tan((shear * Math.PI) / 180);
  const linear = [cosine, cosine * slant + sine, -sine, cosine - sine * slant];
  const [centerX, centerY] = [canvas.width / 2, canvas.height / 2];
  canvas.warp(affineThrough(linear, [centerX, centerY], [centerX + x, centerY + y]), outside);
}

/** Shifts by whole pixels, which needs no resampling. */
export function shift(canvas: Canvas, outside: Outside, x: number, y: number): void {
  canvas.crop({ x: -x, y: -y, width: canvas.width, height: canvas.height }, outside);
}

const degrees = /* @__PURE__ */ range('The angle, counterclockwise.', [-15, 15], -360, 360, [
  'limit',
  'angle',
  'rotate',
]);
const factor = /* @__PURE__ */ range('The magnification.', [0.9, 1.1], 0.01, 100);
const x = /* @__PURE__ */ range('The shift to the right, as a share of the width.', [-0.1, 0.1], -1, 1);
const y = /* @__PURE__ */ range('The shift down, as a share of the height.', [-0.1, 0.1], -1, 1);

/**
 * Shears, scales, rotates and shifts, with one bilinear resampling.
 *
 * @example
 * affine({ degrees: [-30, 30], shear: 0, border: 'reflect' });
 */
export const affine = /* @__PURE__ */ defineOperation({
  method: 'affine',
  options: {
    degrees,
    scale: factor,
    shear: range('The slant of vertical lines, in degrees.', [-10, 10], -80, 80),
    x,
    y,
    ...outsideOptions,
  },
  start(settings, { canvas, random }) {
    const outside = canvas.outside(settings);
    return () =>
      move(canvas, outside, {
        degrees: draw(settings.degrees, random),
        scale: draw(settings.scale, random),
        shear: draw(settings.shear, random),
        x: draw(settings.x, random) * canvas.width,
        y: draw(settings.y, random) * canvas.height,
      });
  },
});

/** Rotates about the center. The size stays, so the corners are cut off. */
export const rotate = /* @__PURE__ */ defineOperation({
  method: 'rotate',
  options: { degrees, ...outsideOptions },
  start(settings, { canvas, random }) {
    const outside = canvas.outside(settings);
    return () => move(canvas, outside, { degrees: draw(settings.degrees, random) });
  },
});

/** Zooms in or out about the center. The size stays. */
export const scale = /* @__PURE__ */ defineOperation({
  method: 'scale',
  options: { factor, ...outsideOptions },
  start(settings, { canvas, random }) {
    const outside = canvas.outside(settings);
    return () => move(canvas, outside, { scale: draw(settings.factor, random) });
  },
});

/** Shifts by the nearest whole number of pixels, so nothing is blurred. */
export const translate = /* @__PURE__ */ defineOperation({
  method: 'translate',
  options: { x, y, ...outsideOptions },
  start(settings, { canvas, random }) {
    const outside = canvas.outside(settings);
    return () => {
      const right = Math.round(draw(settings.x, random) * canvas.width);
      shift(canvas, outside, right, Math.round(draw(settings.y, random) * canvas.height));
    };
  },
});
