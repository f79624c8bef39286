/** The stable codes that a program may branch on. Messages may be reworded; these may not. */
export type ErrorCode =
  /** An option is unknown, or its value is out of range. */
  | 'INVALID_OPTION'
  /** The rows, weights or scores are malformed. */
  | 'INVALID_DATA'
  /** A label is missing, or the labels do not suit the method. */
  | 'INVALID_LABELS'
  /** A saved model is damaged, or comes from a newer release. */
  | 'INVALID_MODEL'
  /** A file cannot be read or written. */
  | 'FILE'
  /** The result would pass `maxRows`, or what the machine or the backend can hold. */
  | 'TOO_LARGE'
  /** The backend or instruction set that was asked for is absent. */
  | 'BACKEND_UNAVAILABLE'
  /** An async call found the worker pool's queue full. */
  | 'QUEUE_FULL'
  /** The worker that ran an async call could not start, or died. */
  | 'WORKER_FAILED'
  /** With `strict: true`, the method would have had to depart from its definition. */
  | 'STRICT';

/** The one error class. Its message says what went wrong, where, and what to do. */
export class CounterweightError extends Error {
  override readonly name = 'CounterweightError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** The public function that refused the call. */
    readonly method?: string,
  ) {
    super(method === undefined ? message : `${method}: ${message}`);
  }
}

/** Throws a `CounterweightError`. The enclosing `within` puts the public function's name in front. */
export function fail(code: ErrorCode, message: string): never {
  throw new CounterweightError(code, message);
}

/** The error with a public function's name in front, if it is a refusal that has none yet. */
export function attributed(method: string, error: unknown): unknown {
  const isNameless = error instanceof CounterweightError && error.method === undefined;
  return isNameless ? new CounterweightError(error.code, error.message, method) : error;
}

/** Runs the body of a public function, so that the layers below need not know who called them. */
export function within<Result>(method: string, body: () => Result): Result {
  try {
    return body();
  } catch (error) {
    throw attributed(method, error);
  }
}

/** A caller's value as a message shows it: short, and with strings quoted. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return 'an array';
  const kind = value.constructor?.name ?? 'Object';
  return kind === 'Object' ? 'an object' : `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}`;
}

/** `count(1, 'row')` is "1 row", and `count(1200, 'class', 'classes')` is "1,200 classes". */
export function count(amount: number, one: string, many = `${one}s`): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? one : many}`;
}
