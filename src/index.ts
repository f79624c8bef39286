// Running
export { type BackendInfo, type BackendName, backendInfo } from './backend/backend.js';
export type { RunOptions } from './backend/run.js';
export type { Neighbors } from './backend/search.js';
// Batches
export type { Batches, BatchOptions, Epoch, Shard } from './batches/batches.js';
export { classBalancedBatches } from './batches/class-balanced.js';
export { labelShuffling } from './batches/label-shuffling.js';
export { undersampledBatches } from './batches/undersampled.js';
export { weightedBatches } from './batches/weighted.js';
// Calibration
export { calibrate } from './calibration/calibrate.js';
export type { Calibrator } from './calibration/calibrator.js';
export { type CalibrationCurve, calibrationCurve } from './calibration/curve.js';
export { isotonicCalibration } from './calibration/isotonic.js';
export { plattScaling } from './calibration/platt.js';
export { priorCorrection } from './calibration/prior.js';
// Errors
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
export type { ClassScores, Scores } from './data/scores.js';
// Ensembles
export { balancedBagging } from './ensembles/balanced-bagging.js';
export { balancedForest } from './ensembles/balanced-forest.js';
export { easyEnsemble } from './ensembles/easy-ensemble.js';
export { rusBoost } from './ensembles/rus-boost.js';
// Evaluation
export { compareAsync, crossValidateAsync } from './evaluate/async.js';
export { type ComparedRemedy, type CompareOptions, type Comparison, compare } from './evaluate/compare.js';
export {
  type CrossValidateOptions,
  type CrossValidation,
  crossValidate,
  type RegressionCrossValidation,
} from './evaluate/cross-validate.js';
export { type Inspection, inspect } from './evaluate/inspect/inspect.js';
export type { Estimate } from './evaluate/interval.js';
export { type PipelineStep, pipeline } from './evaluate/pipeline.js';
export { reweight } from './evaluate/reweight.js';
export { type Split, type SplitOptions, split } from './evaluate/split.js';
export { tuneThreshold } from './evaluate/tune-threshold.js';
// Losses
export { adjustLogits } from './losses/adjust-logits.js';
export { expectedCostLoss } from './losses/expected-cost.js';
export { focalLoss, weightedCrossEntropy } from './losses/focal.js';
export type { Loss } from './losses/loss.js';
// Metrics
export { macroAbsoluteError } from './metrics/absolute-error.js';
export { type Accumulator, type AccumulatorState, labelAccumulator, scoreAccumulator } from './metrics/accumulator.js';
export type { Average } from './metrics/average.js';
export { confusionMatrix } from './metrics/confusion-matrix.js';
export { type PrecisionRecallCurve, precisionRecallCurve, type RocCurve, rocCurve } from './metrics/curves.js';
export { confidenceInterval, type Interval } from './metrics/interval.js';
export {
  accuracy,
  balancedAccuracy,
  f1,
  fBeta,
  geometricMean,
  indexOfBalancedAccuracy,
  matthews,
  meanIou,
  precision,
  recall,
  specificity,
} from './metrics/label-metrics.js';
export { brier, logLoss } from './metrics/probability.js';
export { averagePrecision, precisionAtK, recallAtFalsePositiveRate, rocAuc } from './metrics/ranking.js';
export { type ClassificationReport, classificationReport, type ReportRow } from './metrics/report.js';
export type { ScoreMetricOptions } from './metrics/scored.js';
export type { LabelMetricOptions } from './metrics/tally.js';
export { bestThreshold, type Threshold, type ThresholdOptions } from './metrics/threshold.js';
// Models
export type { Column } from './models/columns.js';
export type { TrainingData } from './models/cost-vectors.js';
export { type CustomLearner, customLearner, type EncodedData } from './models/custom.js';
export type { Decision } from './models/decision.js';
export type { Description } from './models/description.js';
export type { SavedModel } from './models/file.js';
export type { Learner } from './models/learner.js';
export { logisticRegression } from './models/logistic-regression.js';
export type { Model, TrainingReport } from './models/model.js';
export { svm } from './models/svm/svm.js';
export { adaBoost } from './models/trees/ada-boost.js';
export { decisionTree } from './models/trees/decision-tree.js';
export { randomForest } from './models/trees/forest.js';
export { gradientBoosting } from './models/trees/gradient-boosting.js';
// Neighbors
export { type NeighborOptions, nearestNeighbors, nearestNeighborsAsync } from './neighbors/nearest-neighbors.js';
// The worker pool
export type { AsyncOptions } from './pool/call.js';
export type { Progress } from './pool/messages.js';
export { configurePool, type PoolInfo, type PoolOptions, poolInfo } from './pool/pool.js';
// Samplers of classes
export * from './registry/class-samplers.js';
// Descriptions and saved models
export { learnerFromJSON, samplerFromJSON } from './registry/methods.js';
export { loadModel } from './registry/predictors.js';
// Chains, other kinds of labels, and what every sampler shares
export { chain } from './samplers/chain.js';
export { mlsmote } from './samplers/mlsmote.js';
export type { Report, Resampled } from './samplers/output.js';
export { smogn } from './samplers/regression/smogn.js';
export { smoter } from './samplers/regression/smoter.js';
export type { Sampler } from './samplers/sampler.js';
export type { Target } from './samplers/target.js';
// Weights and costs
export { type Binned, binTargets } from './weights/bins.js';
export {
  type ClassWeightOptions,
  type ClassWeights,
  classCounts,
  classWeights,
  sampleWeights,
} from './weights/class-weights.js';
export type { ClassMatrix, Costs, CostVectors } from './weights/costs.js';
export { cheapestClass, expectedCost, totalCost, weightsFromCosts } from './weights/decisions.js';
export { costsFromConfusion, costsFromCounts } from './weights/derive-costs.js';
export type { PerClass } from './weights/per-class.js';
