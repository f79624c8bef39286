import { BORDERS } from '../backend/image.js';
import { choice, integer, type Option, structured } from '../core/options.js';
import type { Random } from '../core/random.js';
import type { Color } from './canvas.js';

/** A fixed value, or the bounds of a uniform draw for each image. */
export type Range = number | readonly [low: number, high: number];

export function range(
  about: string,
  fallback: Range,
  min: number,
  max: number,
  python?: readonly string[],
): Option<Range> {
  const isWithin = (value: unknown) => typeof value === 'number' && value >= min && value <= max;
  return structured<Range>({
    about,
    default: fallback,
    python,
    expected: `a number from ${min} to ${max}, or two such, [low, high], to draw between`,
    accepts: (value) =>
      Array.isArray(value) ? value.length === 2 && value.every(isWithin) && value[0] <= value[1] : isWithin(value),
  });
}

export function draw(bounds: Range, random: Random): number {
  return typeof bounds === 'number' ? bounds : bounds[0] + (bounds[1] - bounds[0]) * random.uniform();
}

export const fillOption = /* @__PURE__ */ structured<Color>({
  about: 'The color of pixels that have no source, in the units of the images.',
  default: 0,
  expected: 'a number, or an array with a number for each channel',
  python: ['value', 'fill_value', 'cval'],
  accepts: (value) => [value].flat().every((cell) => typeof cell === 'number' && Number.isFinite(Math.fround(cell))),
});

/** For every operation that can look beyond an image's edges. */
export const outsideOptions = {
  border: /* @__PURE__ */ choice(BORDERS, {
    about: 'What lies beyond the edges: the fill color, the nearest edge pixel, or a mirror image.',
    default: 'constant',
    python: ['border_mode', 'padding_mode'],
  }),
  fill: fillOption,
  maskFill: /* @__PURE__ */ integer({ about: 'The mask value of pixels that have no source.', default: 0 }),
};
