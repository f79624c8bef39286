export { balancedDataset, type DatasetOptions } from './balanced-dataset.js';
export { classWeight } from './class-weight.js';
export { epochDataset, type ShapedArray, type TrainingDataset } from './epoch-dataset.js';
export { type GanSampler, ganOversample } from './gan.js';
export { imageDataset } from './image-dataset.js';
export { expectedCostLoss, focalLoss, type LossFunction, weightedCrossEntropy } from './losses.js';
export type { Tf } from './tf.js';
