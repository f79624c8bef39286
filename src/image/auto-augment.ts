import { fail, show } from '../core/errors.js';
import { nearMissOf, structured } from '../core/options.js';
import { MOVE_NAMES, type MoveName, mover, STANDARD } from './moves.js';
import { defineOperation } from './operation.js';
import { outsideOptions } from './options.js';
import { POLICIES, type Policy } from './policies.js';

const WITHOUT_MAGNITUDE: readonly MoveName[] = ['identity', 'autoContrast', 'equalize', 'invert'];

function checkStep(step: unknown, where: string): void {
  if (!Array.isArray(step))
    fail('INVALID_OPTION', `${where} must be [operation, probability, magnitude], but got ${show(step)}.`);
  const [name, probability, magnitude] = step;
  if (!MOVE_NAMES.includes(name)) {
    const likely = nearMissOf(String(name), MOVE_NAMES);
    const hint = likely === undefined ? `The operations are ${MOVE_NAMES.join(', ')}.` : `Did you mean "${likely}"?`;
    fail('INVALID_OPTION', `${where} names ${show(name)}, which is unknown. ${hint}`);
  }
  const isUpTo = (value: unknown, most: number) => typeof value === 'number' && value >= 0 && value <= most;
  if (!isUpTo(probability, 1))
    fail('INVALID_OPTION', `${where} needs a probability from 0 to 1, but got ${show(probability)}.`);
  if (!isUpTo(magnitude, 9) && !WITHOUT_MAGNITUDE.includes(name)) {
    fail('INVALID_OPTION', `${where} needs a magnitude from 0 to 9, but got ${show(magnitude)}.`);
  }
}

function isPolicy(value: unknown): boolean {
  if (typeof value === 'string') return Object.hasOwn(POLICIES, value);
  if (!Array.isArray(value) || value.length === 0 || !value.every(Array.isArray)) return false;
  for (const [row, steps] of value.entries()) {
    for (const [column, step] of steps.entries()) checkStep(step, `policy[${row}][${column}]`);
  }
  return true;
}

/**
 * Gives each image one of a policy's short lists of operations. Cubuk, Zoph, Mané, Vasudevan and Le 2019,
 * "AutoAugment: Learning Augmentation Strategies from Data". It applies a policy, and does not search for one.
 *
 * @example
 * autoAugment({ policy: 'cifar10' });
 * autoAugment({ policy: [[['rotate', 0.7, 2], ['equalize', 0.5]], [['shearX', 1, 9]]] });
 */
export const autoAugment = /* @__PURE__ */ defineOperation({
  method: 'autoAugment',
  recolors: true,
  options: {
    policy: structured<keyof typeof POLICIES | Policy>({
      about: 'A published policy, or your own.',
      default: 'imagenet',
      expected: '"cifar10", "svhn", "imagenet", or an array of arrays of [operation, probability, magnitude]',
      accepts: isPolicy,
    }),
    ...outsideOptions,
  },
  start(settings, context) {
    const { canvas, random } = context;
    const policy: Policy = typeof settings.policy === 'string' ? POLICIES[settings.policy] : settings.policy;
    const make = mover(context, STANDARD, canvas.outside(settings));
    return () => {
      for (const [name, probability, magnitude = 0] of policy[random.below(policy.length)]) {
        if (random.uniform() < probability) make(name, magnitude / 9);
      }
    };
  },
});
