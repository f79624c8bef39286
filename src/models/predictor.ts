import type { Backend } from '../backend/backend.js';
import type { Matrix } from '../data/matrix.js';
import type { Column } from './columns.js';
import type { Saved } from './saved.js';
import type { PackedTrees } from './trees/predictor.js';

/** What training yields: arithmetic from encoded rows to scores. It knows nothing of labels or column names. */
export interface Predictor {
  /**
   * A fresh array of rows × classes, each row at least 0 and summing to 1; for regression, one number a row.
   * In `x`, a category is its index among the column's levels, and a missing cell or an unseen category is `NaN`.
   */
  score(x: Matrix<Float64Array>, backend: Backend): Float64Array;
  /** Plain JSON, whose `kind` names its reader in readers.ts. */
  toJSON(): Saved & { readonly kind: string };
  /** Each column's share of what was learned, where the method can tell. */
  readonly importances?: Float64Array;
  /** What trees and averages consist of, which transfer.ts moves between threads far faster than their JSON. */
  readonly packed?: PackedTrees;
  readonly members?: readonly Predictor[];
}

/** What a saved predictor has to fit. */
export interface Loading {
  readonly columns: readonly Column[];
  /** The number of classes, or 1 for regression. */
  readonly outputs: number;
  /** Reads a predictor that is held inside this one. */
  load(saved: unknown, path: string): Predictor;
}

/** Checks every field of a saved predictor, with the readers in saved.ts. */
export type PredictorReader = (saved: Saved, path: string, loading: Loading) => Predictor;
