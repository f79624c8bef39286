// Running
export { type BackendInfo, type BackendName, backendInfo } from './backend/backend.js';
export type { RunOptions } from './backend/run.js';
export type { Neighbors } from './backend/search.js';
export { CounterweightError, type ErrorCode } from './core/errors.js';

// Data
export type { Data } from './data/dataset.js';
export type { Input, Rows } from './data/features.js';
export type { Label, LabelArray } from './data/labels.js';
export type { Matrix, NumericArray } from './data/matrix.js';
export type { Origin } from './data/origin.js';

// Neighbors
export { type NeighborOptions, nearestNeighbors } from './neighbors/nearest-neighbors.js';

// Samplers
export type { Report, Resampled } from './samplers/output.js';
export { randomOversample } from './samplers/random-oversample.js';
export { randomUndersample } from './samplers/random-undersample.js';
export type { Sampler } from './samplers/sampler.js';
export { smote } from './samplers/smote.js';
export type { Target } from './samplers/target.js';
