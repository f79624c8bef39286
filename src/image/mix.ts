import { randomBeta } from 'd3-random';
import { count, fail } from '../core/errors.js';
import { choice, real, structured } from '../core/options.js';
import { isLabelArray } from '../data/labels.js';
import { classCount } from './batch.js';
import { coverBoxes } from './boxes.js';
import type { Canvas } from './canvas.js';
import { randomPatch } from './cutout.js';
import { type Context, defineOperation, type Step } from './operation.js';
import { drawPartners, mixLabels } from './partners.js';

const MIXERS = {
  mixup({ canvas }: Context, partner: Canvas, share: number): number {
    canvas.redraw((source, target) =>
      canvas.kernels.mix(canvas.float, source, target, canvas.cells, partner.at, share),
    );
    canvas.boxes &&= [...canvas.boxes, ...(partner.boxes ?? [])];
    return share;
  },
  cutmix({ canvas, random }: Context, partner: Canvas, share: number): number {
    const patch = randomPatch(canvas, Math.sqrt(share), random);
    canvas.boxes &&= coverBoxes(canvas.boxes, patch);
    canvas.paste(partner, patch, patch.x, patch.y);
    return (patch.width * patch.height) / (canvas.width * canvas.height);
  },
};

/** The partner's share of the label, given its share of the pixels. */
type LabelRule = (share: number, index: number, partner: number) => number;

/** A mixer is asked for a share of the partner, and returns the share that it really took. */
function mixPairs(
  context: Context,
  mixer: keyof typeof MIXERS,
  alpha: number,
  rule: LabelRule = (share) => share,
): Step {
  const { canvas, batch, random } = context;
  if (mixer === 'mixup' && batch.masks !== undefined) {
    fail(
      'INVALID_DATA',
      'a blended pixel has two classes, which a mask cannot hold. Use cutmix, or leave the masks out.',
    );
  }
  const partners = drawPartners(context);
  const drawShare = randomBeta.source(() => random.uniform())(alpha, alpha);
  const other = canvas.sibling();
  return (index) => {
    const partner = partners[index];
    if (partner === index) return;
    other.load(batch, partner);
    const share = rule(MIXERS[mixer](context, other, drawShare()), index, partner);
    mixLabels(context, index, [index, partner], [1 - share, share]);
  };
}

function alphaOption(fallback: number) {
  return real({
    about: 'Shares are drawn from Beta(alpha, alpha). A small alpha mixes little.',
    default: fallback,
    min: 0.01,
    max: 1e6,
  });
}

/**
 * Blends each image with another of the batch, and their labels in the same proportion. Zhang, Cissé, Dauphin and
 * Lopez-Paz 2018, "mixup: Beyond Empirical Risk Minimization". Each image draws its own share.
 *
 * @example
 * mixup({ alpha: 0.4 }).apply({ data, shape: [64, 32, 32, 3], labels, classes: 10 }, { seed: 7 });
 */
export const mixup = /* @__PURE__ */ defineOperation({
  method: 'mixup',
  mixes: true,
  options: { alpha: alphaOption(0.2) },
  start: ({ alpha }, context) => mixPairs(context, 'mixup', alpha),
});

/**
 * Pastes a patch of another image of the batch, and mixes the labels by the area really pasted. Yun and others 2019,
 * "CutMix: Regularization Strategy to Train Strong Classifiers with Localizable Features".
 */
export const cutmix = /* @__PURE__ */ defineOperation({
  method: 'cutmix',
  mixes: true,
  options: { alpha: alphaOption(1) },
  start: ({ alpha }, context) => mixPairs(context, 'cutmix', alpha),
});

/** The size of each image's class. With a soft label, it is the mean by the label's shares. */
function classSizes({ batch }: Context, counts?: ArrayLike<number>): Float64Array {
  const { labels } = batch;
  if (labels === undefined) fail('INVALID_LABELS', 'the batch has no labels, so no class is known to be rare.');
  const classes = classCount(batch);
  if (counts !== undefined && counts.length !== classes) {
    const has = count(classes, 'class', 'classes');
    fail('INVALID_OPTION', `counts has ${count(counts.length, 'entry', 'entries')}, but the batch has ${has}.`);
  }
  const inBatch = new Float64Array(classes);
  for (let at = 0; at < labels.length; at++) inBatch[at % classes] += labels[at];
  const sizes = new Float64Array(batch.shape[0]);
  for (let at = 0; at < labels.length; at++)
    sizes[Math.floor(at / classes)] += labels[at] * (counts ?? inBatch)[at % classes];
  return sizes;
}

/**
 * Mixes images as `mixup` or `cutmix` does, but gives the whole label to a much rarer class once it has enough of the
 * pixels. Chou, Chang, Pan, Wei and Juan 2020, "Remix: Rebalanced Mixup".
 *
 * @example
 * remix({ counts: [5000, 500, 50] });
 */
export const remix = /* @__PURE__ */ defineOperation({
  method: 'remix',
  mixes: true,
  options: {
    counts: structured<ArrayLike<number> | undefined>({
      about: "The size of each class in the training set. By default the loader's sizes, or else those in the batch.",
      expected: 'an array with a size for each class',
      accepts: (value) =>
        isLabelArray(value) && [...value].every((size) => Number.isFinite(size) && (size as number) >= 0),
    }),
    mixer: choice(['mixup', 'cutmix'], { about: 'How the pixels are mixed.', default: 'mixup' }),
    alpha: alphaOption(1),
    kappa: real({ about: 'How many times larger a class must be to give up its share.', default: 3, above: 1 }),
    tau: real({ about: 'The larger class gives up a share below this.', default: 0.5, min: 0, max: 1 }),
  },
  start({ counts, mixer, alpha, kappa, tau }, context) {
    const sizes = classSizes(context, counts ?? context.counts);
    return mixPairs(context, mixer, alpha, (share, index, partner) => {
      if (sizes[index] / sizes[partner] >= kappa && 1 - share < tau) return 1;
      return sizes[partner] / sizes[index] >= kappa && share < tau ? 0 : share;
    });
  },
});
