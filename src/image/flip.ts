import { fail } from '../core/errors.js';
import { structured } from '../core/options.js';
import { defineOperation, type Size } from './operation.js';

/** Mirrors half of the images, left to right. */
export const horizontalFlip = /* @__PURE__ */ defineOperation({
  method: 'horizontalFlip',
  options: {},
  probability: 0.5,
  start:
    (_, { canvas }) =>
    () =>
      canvas.reorient(false, true, false),
});

/** Mirrors half of the images, top to bottom. */
export const verticalFlip = /* @__PURE__ */ defineOperation({
  method: 'verticalFlip',
  options: {},
  probability: 0.5,
  start:
    (_, { canvas }) =>
    () =>
      canvas.reorient(false, false, true),
});

type Turns = number | readonly number[] | undefined;

function turnsFor(turns: Turns, [height, width]: Size): readonly number[] {
  if (turns === undefined) return height === width ? [0, 1, 2, 3] : [0, 2];
  const list = [turns].flat();
  if (height !== width && list.some((turn) => (turn - list[0]) % 2 !== 0)) {
    fail(
      'INVALID_OPTION',
      `images of ${height} × ${width} would end in two sizes. Make the turns all odd, or all even.`,
    );
  }
  return list;
}

/**
 * Turns each image counterclockwise by a multiple of 90°, losing nothing.
 *
 * @example
 * quarterTurn(); // by any multiple that keeps the size
 * quarterTurn({ turns: 1 }); // by 90°, so that height and width change places
 */
export const quarterTurn = /* @__PURE__ */ defineOperation({
  method: 'quarterTurn',
  options: {
    turns: structured<Turns>({
      about: 'The number of quarter turns, or several to draw from. By default, all that keep the size.',
      expected: '0, 1, 2 or 3, or an array of them',
      python: ['k'],
      accepts: (value) =>
        [value].flat().length > 0 && [value].flat().every((turn) => [0, 1, 2, 3].includes(turn as number)),
    }),
  },
  resize: ({ turns }, size) => (turnsFor(turns, size)[0] % 2 === 1 ? [size[1], size[0]] : size),
  start({ turns }, { canvas, random, size }) {
    const choices = turnsFor(turns, size);
    return () => {
      const turn = choices[random.below(choices.length)];
      if (turn > 0) canvas.reorient(turn !== 2, turn >= 2, turn <= 2);
    };
  },
});
