/** A row is an image: 37 × 45 RGB for plain data, and 28 × 28 gray for narrow. A matrix means bytes, and float32 floats. */
import * as image from 'counterweight/image';
import { drawsFrom } from '../../test/support/shapes.js';
import type { Sample } from '../surveyor/data.js';
import type { Subject } from '../surveyor/subject.js';

export function imagesOf({ kind, y, form }: Sample & { form: string }) {
  const [height, width, channels] = kind === 'narrow' ? [28, 28, 1] : [37, 45, 3];
  const data = new (form === 'float32' ? Float32Array : Uint8Array)(y.length * height * width * channels);
  const { uniform } = drawsFrom(1);
  const drawn = 10_007;
  for (let at = 0; at < drawn; at++) data[at] = (40 + 176 * uniform()) / (form === 'float32' ? 255 : 1);
  for (let filled = drawn; filled < data.length; filled *= 2) data.copyWithin(filled, 0, filled);
  return { data, shape: [y.length, height, width, channels], labels: y, classes: kind === '1000-classes' ? 1000 : 2 };
}

const common = { usual: 250, kinds: ['plain', 'narrow'], forms: ['matrix', 'float32'] } as const;

function operation(make: (side: number) => image.ImageOperation, hasPeer = true): Subject {
  const { method } = make(32);
  return {
    ...common,
    name: `${method} of images`,
    peer: hasPeer ? { call: 'images.albumentations', options: { operation: method, survey: true } } : undefined,
    prepare(_, run, sample) {
      const batch = imagesOf(sample);
      const made = make(batch.shape[1]);
      return () => made.apply(batch, run);
    },
  };
}

const plainly = (factory: () => image.ImageOperation, hasPeer?: boolean) => operation(() => factory(), hasPeer);

const cifar = image.compose(image.randomCrop({ padding: 4 }), image.horizontalFlip(), image.cutout(), image.mixup());

export default [
  operation(() => image.horizontalFlip({ probability: 1 })),
  operation(() => image.verticalFlip({ probability: 1 })),
  operation(() => image.quarterTurn(), false),
  operation((side) => image.randomCrop({ height: (side * 7) >> 3, width: (side * 7) >> 3 })),
  operation((side) => image.resize({ height: side >> 1, width: side >> 1 })),
  operation(() => image.blur({ sigma: 1 })),
  ...[image.translate, image.rotate, image.scale, image.affine, image.perspective, image.elastic].map((f) =>
    plainly(f),
  ),
  ...[image.brightness, image.contrast, image.saturation, image.sharpness, image.equalize].map((f) => plainly(f)),
  ...[image.invert, image.solarize, image.posterize, image.gaussianNoise, image.cutout].map((f) => plainly(f)),
  ...[image.autoContrast, image.stylize, image.autoAugment, image.randAugment, image.trivialAugment].map((f) =>
    plainly(f, false),
  ),
  ...[image.mixup, image.cutmix, image.remix, image.mosaic].map(
    (factory): Subject => ({ ...plainly(factory, false), kinds: [...common.kinds, '1000-classes'] }),
  ),
  {
    ...common,
    name: 'compose of images, with masks and boxes',
    prepare(_, run, sample) {
      const { shape, ...batch } = imagesOf(sample);
      const masks = new Uint8Array(shape[0] * shape[1] * shape[2]);
      const boxes = Array.from(sample.y, () => [2, 9, 16].map((x) => ({ x, y: x, width: 8, height: 9 })));
      const made = image.compose(image.affine(), image.elastic(), image.horizontalFlip(), image.cutmix());
      return () => made.apply({ ...batch, shape, masks, boxes }, run);
    },
  },
  {
    ...common,
    name: 'imageLoader, one epoch',
    kinds: [...common.kinds, '1000-classes'],
    backends: ['native'],
    prepare(_, { seed }, sample) {
      const images = imagesOf(sample);
      return () => {
        for (const _batch of image.imageLoader(images, { augment: cifar, seed }).epoch(0));
      };
    },
  },
] satisfies Subject[];
