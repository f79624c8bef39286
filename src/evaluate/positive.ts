import { fail, show } from '../core/errors.js';
import { impliedPair, labelOption } from '../data/classes.js';
import { type Label, type Labels, showClasses } from '../data/labels.js';

export const rarePositiveOption = /* @__PURE__ */ labelOption(
  'Of two classes, the one to detect. By default 1 or true, and with other labels the rarer class.',
  ['pos_label'],
);

/** The code of the class to detect, where there are two. */
export function choosePositive({ classes, counts }: Labels, positive?: Label): number | undefined {
  const listed = `the classes are ${showClasses(classes)}`;
  if (classes.length !== 2) {
    return positive === undefined
      ? undefined
      : fail('INVALID_OPTION', `option "positive" needs two classes, but ${listed}.`);
  }
  if (positive === undefined) return impliedPair(classes) === undefined && counts[0] < counts[1] ? 0 : 1;
  if (!classes.includes(positive)) fail('INVALID_LABELS', `the positive class is ${show(positive)}, but ${listed}.`);
  return classes.indexOf(positive);
}
