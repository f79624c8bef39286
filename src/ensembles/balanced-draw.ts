import { real } from '../core/options.js';
import { type Labels, rowsByClass } from '../data/labels.js';
import { type Draw, drawWithReplacement } from '../models/bagging.js';
import { targetSizes } from '../samplers/target.js';

export const ratioOption = /* @__PURE__ */ real({
  about: 'The size of the smallest class against each larger one, among the rows that a member learns from.',
  default: 1,
  above: 0,
  max: 1,
  python: ['sampling_strategy', 'target'],
});

/** Which classes are drawn with replacement. The others are cut without it, or kept whole. */
export type Replacement = 'none' | 'larger' | 'all';

/** Cuts every class to round(smallest ÷ ratio) rows. A class without rows, as a fold may have, is passed over. */
export function balancedDraw(labels: Labels, ratio: number, replacement: Replacement): Draw {
  const classes = rowsByClass(labels).filter((rows) => rows.length > 0);
  const sizes = targetSizes({ ratio }, { counts: Int32Array.from(classes, (rows) => rows.length) } as Labels, 'under');
  const total = sizes.reduce((sum, size) => sum + size);
  return (random) => {
    const drawn = new Int32Array(total);
    let at = 0;
    for (const [index, rows] of classes.entries()) {
      const size = sizes[index];
      const replaces = replacement === 'all' || (replacement === 'larger' && size < rows.length);
      drawn.set(
        replaces ? drawWithReplacement(rows, size, random) : random.shuffle(rows.slice(), size).subarray(0, size),
        at,
      );
      at += size;
    }
    return drawn;
  };
}
