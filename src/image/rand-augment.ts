import { integer, real } from '../core/options.js';
import type { Random } from '../core/random.js';
import { MOVE_NAMES, type MoveName, mover, STANDARD, WIDE } from './moves.js';
import { defineOperation } from './operation.js';
import { outsideOptions } from './options.js';

const FULL_MAGNITUDE = 30;

/** Both papers leave out inversion, which is listed last. */
function drawMove(random: Random): MoveName {
  return MOVE_NAMES[random.below(MOVE_NAMES.length - 1)];
}

/**
 * Gives each image a few of AutoAugment's operations, drawn evenly, all at one magnitude. Cubuk, Zoph, Shlens and Le
 * 2020, "RandAugment: Practical Automated Data Augmentation with a Reduced Search Space".
 *
 * @example
 * randAugment({ operations: 2, magnitude: 9 });
 */
export const randAugment = /* @__PURE__ */ defineOperation({
  method: 'randAugment',
  recolors: true,
  options: {
    operations: integer({
      about: 'The operations for each image.',
      default: 2,
      min: 1,
      max: 100,
      python: ['num_ops', 'n'],
    }),
    magnitude: real({ about: 'Their strength.', default: 9, min: 0, max: FULL_MAGNITUDE, python: ['m'] }),
    ...outsideOptions,
  },
  start(settings, context) {
    const make = mover(context, STANDARD, context.canvas.outside(settings));
    return () => {
      for (let done = 0; done < settings.operations; done++)
        make(drawMove(context.random), settings.magnitude / FULL_MAGNITUDE);
    };
  },
});

/**
 * Gives each image one of AutoAugment's operations at a random magnitude, from the paper's wide ranges. Müller and
 * Hutter 2021, "TrivialAugment: Tuning-free Yet State-of-the-Art Data Augmentation".
 */
export const trivialAugment = /* @__PURE__ */ defineOperation({
  method: 'trivialAugment',
  recolors: true,
  options: outsideOptions,
  start(settings, context) {
    const { canvas, random } = context;
    const make = mover(context, WIDE, canvas.outside(settings));
    return () => make(drawMove(random), random.below(FULL_MAGNITUDE + 1) / FULL_MAGNITUDE);
  },
});
