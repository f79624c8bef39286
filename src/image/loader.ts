import { startRun } from '../backend/run.js';
import type { Shard } from '../batches/batches.js';
import { batchChoiceOptions, chooseBatches } from '../batches/choose.js';
import { allocate } from '../core/allocate.js';
import { fail, within } from '../core/errors.js';
import { type Given, isPlainObject, readOptions, real, structured } from '../core/options.js';
import { readLabels } from '../data/classes.js';
import { isLabelArray, type Label, type LabelArray } from '../data/labels.js';
import { checkPerRow, pick } from '../data/per-row.js';
import {
  type Augmented,
  classCount,
  codesOf,
  type ImageBatch,
  type Pixels,
  readBatch,
  type Source,
  setHardLabels,
} from './batch.js';
import { checkPixels, type ImageOperation, isOperation, runOperation } from './operation.js';

const options = {
  ...batchChoiceOptions,
  augment: structured<ImageOperation | undefined>({
    about: 'What to do to each batch.',
    expected: 'an image operation, such as compose(horizontalFlip(), rotate())',
    python: ['transform', 'transforms'],
    accepts: isOperation,
  }),
  commonStrength: real({
    about: "The factor on every operation's probability for the largest class. For the smallest it is 1.",
    default: 0.25,
    min: 0,
    max: 1,
  }),
};

export type LoaderOptions = Given<typeof options>;

type Labeled<Cells extends Pixels> = Augmented<Cells> & { readonly labels: Float32Array };

export interface ImageLoader<Cells extends Pixels = Pixels> {
  readonly seed: number;
  /** In the order of the label columns. */
  readonly classes: readonly Label[];
  /** For each class, the factor on every operation's probability. */
  readonly strengths: readonly number[];
  /** Epoch `n`, from 0, which depends on the seed and on `n` alone. With `shard`, one worker's share of it. */
  epoch(n: number, shard?: Shard): Iterable<Labeled<Cells>> & { readonly length: number };
}

/** Rises with the logarithm of rarity. Where all classes are equal, none is spared. */
function strengthsOf(counts: readonly number[], weakest: number): number[] {
  const present = counts.filter((size) => size > 0);
  const [least, most] = [present.reduce((a, b) => Math.min(a, b)), present.reduce((a, b) => Math.max(a, b))];
  return counts.map((size) =>
    size <= least ? 1 : weakest + ((1 - weakest) * Math.log(most / size)) / Math.log(most / least),
  );
}

/** Soft labels name no one class, so there is nothing to balance by. */
function refuseSoftLabels(labels: unknown, images: number, classes: ImageBatch['classes']): void {
  if (!isLabelArray(labels)) return;
  const width = labels.length / images;
  const isFlatSoft =
    width > 1 &&
    (classes === undefined
      ? labels instanceof Float32Array && Number.isInteger(width)
      : width === classCount({ classes }));
  if (!isFlatSoft && !isLabelArray(labels[0])) return;
  const remedy = 'Give each image the class with its largest share, and mix labels with an augment such as mixup()';
  fail('INVALID_LABELS', `labels are soft or one-hot, but balancing needs one class for each image. ${remedy}.`);
}

/**
 * Class-balanced batches of augmented images, drawn afresh each epoch. A rare image comes round often, so it is changed
 * more often too. `classes` may be left out, and is then the distinct labels, ascending.
 *
 * @example
 * const loader = imageLoader({ data, shape, labels }, { batchSize: 64, augment: randAugment(), seed: 7 });
 * for (const batch of loader.epoch(0)) train(batch.data, batch.labels);
 */
export function imageLoader<Cells extends Pixels>(
  images: ImageBatch<Cells> & { readonly labels: LabelArray },
  given?: LoaderOptions,
): ImageLoader<Cells> {
  return within('imageLoader', () => {
    const settings = readOptions(options, given);
    const all = readBatch(isPlainObject(images) ? { ...images, labels: undefined } : images);
    const { labels } = images;
    if (all.shape[0] === 0) fail('INVALID_DATA', 'there are no images.');
    refuseSoftLabels(labels, all.shape[0], images.classes);
    checkPerRow(labels, 'labels', all.shape[0], 'data');
    const { classes = readLabels(labels, 'labels').classes } = images;
    const codes = codesOf(labels, classes);
    const counts = new Array<number>(classCount({ classes })).fill(0);
    for (const code of codes) counts[code]++;
    const strengths = strengthsOf(counts, settings.commonStrength);
    const batches = chooseBatches(labels, settings);
    const operation = settings.augment ?? { stages: [] };
    checkPixels(operation, all);

    const epoch = (n: number, shard?: Shard) => {
      const indices = batches.epoch(n, shard);
      const { worker = 0, workers = 1 } = shard ?? {};
      const load = (rows: Int32Array, number: number) => {
        const run = startRun({ seed: batches.seed });
        const [, ...imageShape] = all.shape;
        const shares = allocate(Float32Array, rows.length * counts.length, 'the labels');
        const shape: Source['shape'] = [rows.length, ...imageShape];
        const batch = { ...all, shape, labels: setHardLabels(shares, pick(codes, rows)), classes, rows };
        const emphasis = { counts, strengths: Array.from(rows, (row) => strengths[codes[row]]) };
        return runOperation(operation, batch, { ...run, random: run.random.fork('augment', n, number) }, emphasis);
      };
      return {
        length: indices.length,
        *[Symbol.iterator]() {
          let number = worker;
          for (const rows of indices) {
            yield within('imageLoader', () => load(rows, number)) as Labeled<Cells>;
            number += workers;
          }
        },
      };
    };
    const listed = typeof classes === 'number' ? counts.map((_, code) => code) : classes;
    return { seed: batches.seed, classes: listed, strengths, epoch };
  });
}
