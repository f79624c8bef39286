// Running
export { type BackendInfo, type BackendName, backendInfo } from './backend/backend.js';
export type { RunOptions } from './backend/run.js';
export type { Neighbors } from './backend/search.js';
export { CounterweightError, type ErrorCode } from './core/errors.js';

// Data
export type { ArrowTable } from './data/arrow.js';
export type { ColumnName } from './data/columns.js';
export type { Data } from './data/dataset.js';
export type { Cell, Input, Rows } from './data/features.js';
export type { Label, LabelArray } from './data/labels.js';
export type { Matrix, NumericArray } from './data/matrix.js';
export type { Origin } from './data/origin.js';
export type { Records } from './data/records.js';
// Models
export type { Column } from './models/columns.js';
export { type CustomLearner, customLearner, type EncodedData } from './models/custom.js';
export type { Decision } from './models/decision.js';
export type { Description } from './models/description.js';
export type { SavedModel } from './models/file.js';
export type { Learner } from './models/learner.js';
export type { Model, TrainingReport } from './models/model.js';
// Neighbors
export { type NeighborOptions, nearestNeighbors } from './neighbors/nearest-neighbors.js';
export { loadModel } from './registry/predictors.js';
// Samplers
export type { Report, Resampled } from './samplers/output.js';
export { randomOversample } from './samplers/random-oversample.js';
export { randomUndersample } from './samplers/random-undersample.js';
export type { Sampler } from './samplers/sampler.js';
export { smote } from './samplers/smote.js';
export type { Target } from './samplers/target.js';
