// Batches

// Geometry
export { affine, rotate, scale, translate } from './affine.js';
// Policies
export { autoAugment } from './auto-augment.js';
export type { Augmented, ImageBatch, Pixels } from './batch.js';
// Color and texture
export { blur } from './blur.js';
export type { Box } from './boxes.js';
export {
  autoContrast,
  brightness,
  contrast,
  equalize,
  invert,
  posterize,
  saturation,
  sharpness,
  solarize,
} from './color.js';
export { randomCrop, resize } from './crop.js';
export { cutout } from './cutout.js';
export { elastic } from './elastic.js';
export { horizontalFlip, quarterTurn, verticalFlip } from './flip.js';
export { type ImageLoader, imageLoader, type LoaderOptions } from './loader.js';
// Mixing
export { cutmix, mixup, remix } from './mix.js';
export { mosaic } from './mosaic.js';
export { gaussianNoise } from './noise.js';
export { compose, type ImageOperation } from './operation.js';
export type { Range } from './options.js';
export { perspective } from './perspective.js';
export type { Policy, PolicyStep } from './policies.js';
export { randAugment, trivialAugment } from './rand-augment.js';
export { type ModelImage, type StyleModel, stylize } from './stylize.js';
