import { integer } from '../core/options.js';
import type { Canvas } from './canvas.js';
import { defineOperation } from './operation.js';
import { draw, type Range, range } from './options.js';
import * as tone from './tone.js';

function byFactor(method: string, about: string, fallback: Range, adjust: (canvas: Canvas, factor: number) => void) {
  return defineOperation({
    method,
    recolors: true,
    options: { factor: range(about, fallback, 0, 100, ['limit']) },
    start:
      ({ factor }, { canvas, random }) =>
      () =>
        adjust(canvas, draw(factor, random)),
  });
}

function withoutOptions(method: string, change: (canvas: Canvas) => void) {
  return defineOperation({
    method,
    recolors: true,
    options: {},
    start:
      (_, { canvas }) =>
      () =>
        change(canvas),
  });
}

/** Multiplies each color by a factor: 0 gives black, and 1 the image itself. */
export const brightness = /* @__PURE__ */ byFactor(
  'brightness',
  'The distance from black.',
  [0.7, 1.3],
  tone.adjustBrightness,
);

/** Moves each color from the image's mean gray by a factor: 0 gives flat gray, and 1 the image itself. */
export const contrast = /* @__PURE__ */ byFactor(
  'contrast',
  'The distance from the mean gray.',
  [0.7, 1.3],
  tone.adjustContrast,
);

/** Moves each pixel from its own gray by a factor: 0 gives a gray image, and 1 the image itself. */
export const saturation = /* @__PURE__ */ byFactor(
  'saturation',
  'The distance from gray.',
  [0.6, 1.4],
  tone.adjustSaturation,
);

/** Moves each pixel from a smoothed copy by a factor: 0 softens, 1 gives the image itself, and 2 sharpens. */
export const sharpness = /* @__PURE__ */ byFactor(
  'sharpness',
  'The distance from a smoothed copy.',
  [0, 2],
  tone.adjustSharpness,
);

/** The negative of each image. */
export const invert = /* @__PURE__ */ withoutOptions('invert', tone.invertColors);

/** Stretches each channel to reach from black to white. */
export const autoContrast = /* @__PURE__ */ withoutOptions('autoContrast', tone.stretchContrast);

/** Flattens the histogram of each channel. Floats are first rounded to 256 levels. */
export const equalize = /* @__PURE__ */ withoutOptions('equalize', tone.equalizeLevels);

/** Inverts the brighter values. */
export const solarize = /* @__PURE__ */ defineOperation({
  method: 'solarize',
  recolors: true,
  options: { threshold: range('The least value that is inverted, as a share of white.', 0.5, 0, 1) },
  start:
    ({ threshold }, { canvas, random }) =>
    () =>
      tone.solarizeFrom(canvas, 255 * draw(threshold, random)),
});

/** Cuts each channel to a few levels. */
export const posterize = /* @__PURE__ */ defineOperation({
  method: 'posterize',
  recolors: true,
  options: {
    bits: integer({ about: 'The bits that stay, out of 8.', default: 4, min: 1, max: 8, python: ['num_bits'] }),
  },
  start:
    ({ bits }, { canvas }) =>
    () =>
      tone.posterizeTo(canvas, bits),
});
