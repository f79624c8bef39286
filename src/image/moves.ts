/** The operations that AutoAugment, RandAugment and TrivialAugment draw from, with torchvision's scales of magnitude. */
import { move, shift } from './affine.js';
import type { Canvas, Outside } from './canvas.js';
import type { Context } from './operation.js';
import * as tone from './tone.js';

/** What each kind of move does at full magnitude. */
export interface Reach {
  readonly shear: number;
  /** In pixels, for a side of this length. */
  shift(side: number): number;
  readonly degrees: number;
  /** The distance of a color factor from 1. */
  readonly factor: number;
  readonly droppedBits: number;
}

export const STANDARD: Reach = {
  shear: 0.3,
  shift: (side) => (side * 150) / 331,
  degrees: 30,
  factor: 0.9,
  droppedBits: 4,
};

export const WIDE: Reach = { shear: 0.99, shift: () => 32, degrees: 135, factor: 0.99, droppedBits: 6 };

/** `amount` runs from −1 to 1. A move that has no direction ignores its sign. */
type Move = (canvas: Canvas, amount: number, reach: Reach, outside: Outside) => void;

const MOVES = {
  identity: () => {},
  shearX: (canvas, amount, { shear }, outside) => canvas.warp([1, amount * shear, 0, 0, 1, 0, 0, 0, 1], outside),
  shearY: (canvas, amount, { shear }, outside) => canvas.warp([1, 0, 0, amount * shear, 1, 0, 0, 0, 1], outside),
  translateX: (canvas, amount, reach, outside) =>
    shift(canvas, outside, Math.trunc(amount * reach.shift(canvas.width)), 0),
  translateY: (canvas, amount, reach, outside) =>
    shift(canvas, outside, 0, Math.trunc(amount * reach.shift(canvas.height))),
  rotate: (canvas, amount, { degrees }, outside) => move(canvas, outside, { degrees: amount * degrees }),
  brightness: (canvas, amount, { factor }) => tone.adjustBrightness(canvas, 1 + amount * factor),
  color: (canvas, amount, { factor }) => tone.adjustSaturation(canvas, 1 + amount * factor),
  contrast: (canvas, amount, { factor }) => tone.adjustContrast(canvas, 1 + amount * factor),
  sharpness: (canvas, amount, { factor }) => tone.adjustSharpness(canvas, 1 + amount * factor),
  posterize: (canvas, amount, { droppedBits }) =>
    tone.posterizeTo(canvas, 8 - Math.round(Math.abs(amount) * droppedBits)),
  // The small step down keeps a level that is whole on paper, such as 170, from rounding up to the next.
  solarize: (canvas, amount) => tone.solarizeFrom(canvas, 255 * (1 - Math.abs(amount)) - 1e-9),
  autoContrast: tone.stretchContrast,
  equalize: tone.equalizeLevels,
  invert: tone.invertColors,
} satisfies Record<string, Move>;

export type MoveName = keyof typeof MOVES;

export const MOVE_NAMES = /* @__PURE__ */ Object.keys(MOVES) as readonly MoveName[];

/** Gives a function that makes a move at a magnitude from 0 to 1, in a random direction. */
export function mover(
  { canvas, random }: Context,
  reach: Reach,
  outside: Outside,
): (name: MoveName, magnitude: number) => void {
  return (name, magnitude) => (MOVES[name] as Move)(canvas, random.bits() < 0 ? -magnitude : magnitude, reach, outside);
}
