/** What the pool and its workers say to each other. */
import type { RunOptions } from '../backend/run.js';
import type { ErrorCode } from '../core/errors.js';
import type { Parcel } from './parcel.js';
import type { PackedRows } from './rows.js';
import type { ReadTable } from './tables.js';

/** Where an async call stands. Within a stage, `done` rises to `total`. */
export interface Progress {
  /** `rounds` and `members` start afresh for each further fit that a calibration or a threshold needs. */
  readonly stage: 'queued' | 'computing' | 'folds' | 'members' | 'rounds' | 'done';
  readonly done: number;
  readonly total: number;
}

export type SentRows = PackedRows | ReadTable;

/** A public call as plain data. */
export interface Call {
  readonly operation: 'resample' | 'fit' | 'nearestNeighbors' | 'crossValidate' | 'compare';
  /** The description of a sampler or a learner. */
  readonly method?: object;
  readonly data: unknown;
  readonly options?: Readonly<Record<string, unknown>>;
  readonly run: RunOptions;
  /** `data.x` and `options.queries`, where they had to be packed. */
  readonly rows?: { readonly x?: SentRows; readonly queries?: SentRows };
}

/** The results of some consecutive items of a loop that was spread over the pool. */
export interface Piece {
  readonly items: readonly unknown[];
  readonly notes: readonly string[];
}

/** A loop that a worker has come to, and offers to the pool. */
export interface Loop {
  readonly stage: Progress['stage'];
  readonly size: number;
  /** Whether each piece has a set-up of its own to pay for, so that each worker should get only one. */
  readonly batched?: boolean;
}

/** Runs a call from its start, as far as the first loop whose results are not known. */
export interface Task {
  readonly job: number;
  /** A worker keeps these two until it is told to forget the job, so each is sent to it only once. */
  readonly call?: Call;
  readonly loops: readonly (readonly Piece[])[];
  /** Whether to stop at that loop and offer it. Otherwise the worker goes through it alone. */
  readonly offer?: boolean;
  /** The items of that loop to compute, and then stop. */
  readonly range?: readonly [start: number, end: number];
}

export type Outcome = { readonly result: unknown } | { readonly loop: Loop } | { readonly piece: Piece };

export type Request = { readonly task: Parcel<Task>; readonly allowance?: Int32Array } | { readonly forget: number };

export type Reply =
  | { readonly progress: Progress }
  | { readonly outcome: Parcel<Outcome> }
  | { readonly refusal: { readonly code: ErrorCode; readonly message: string; readonly method?: string } }
  | { readonly crash: string };
