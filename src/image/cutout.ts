import { integer } from '../core/options.js';
import type { Random } from '../core/random.js';
import type { Rectangle } from './boxes.js';
import type { Canvas } from './canvas.js';
import { defineOperation } from './operation.js';
import { draw, fillOption, range } from './options.js';

/** A rectangle with `share` of each side, around a random pixel, less what falls outside the image. */
export function randomPatch(canvas: Canvas, share: number, random: Random): Rectangle {
  const span = (side: number) => {
    const length = Math.round(side * share);
    const start = random.below(side) - Math.floor(length / 2);
    return [Math.max(start, 0), Math.min(start + length, side) - Math.max(start, 0)];
  };
  const [x, width] = span(canvas.width);
  const [y, height] = span(canvas.height);
  return { x, y, width, height };
}

/**
 * Blanks a random patch of each image. Labels, masks and boxes stay. DeVries and Taylor 2017, "Improved Regularization
 * of Convolutional Neural Networks with Cutout". As there, the patch may hang over the edge.
 *
 * @example
 * cutout({ size: 0.25, holes: 2 });
 */
export const cutout = /* @__PURE__ */ defineOperation({
  method: 'cutout',
  options: {
    size: range("The patch's sides, as a share of the image's.", 0.5, 0, 1, ['length']),
    holes: integer({
      about: 'The number of patches.',
      default: 1,
      min: 1,
      max: 1000,
      python: ['n_holes', 'num_holes'],
    }),
    fill: fillOption,
  },
  start({ size, holes, fill }, { canvas, random }) {
    const color = canvas.color(fill);
    return () => {
      for (let hole = 0; hole < holes; hole++) canvas.paint(randomPatch(canvas, draw(size, random), random), color);
    };
  },
});
