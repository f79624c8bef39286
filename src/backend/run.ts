import { megabytes } from '../core/allocate.js';
import { count, fail } from '../core/errors.js';
import { choice, flag, type Given, integer, readOptions } from '../core/options.js';
import { freshSeed, Random, seedOption } from '../core/random.js';
import { type Backend, chooseBackend } from './backend.js';
import { memoryLimits } from './host.js';

export const runOptions = {
  seed: seedOption,
  backend: choice(['native', 'wasm'], { about: 'Where the kernels run. By default, the addon if it loads.' }),
  threads: integer({
    about: 'The most threads that the addon may use. By default, all that the machine or the container grants.',
    min: 1,
    max: 1024,
    python: ['n_jobs'],
  }),
  strict: flag({ about: 'Refuse data on which the method would have to fall back, with a note.', default: false }),
  maxRows: integer({
    about: 'Refuse a result with more rows than this.',
    default: 100_000_000,
    min: 1,
    max: 2 ** 31 - 1,
  }),
};

/** The last argument of every call that computes. */
export type RunOptions = Given<typeof runOptions>;

/** One call in progress. */
export interface Run {
  readonly seed: number;
  readonly random: Random;
  readonly backend: Backend;
  readonly maxRows: number;
  /** In a fold, the share of the caller's rows that it trains on. */
  readonly share?: number;
  readonly notes: readonly string[];
  /** Records a departure from the method's definition, or refuses it in a strict run. */
  note(message: string): void;
}

export function startRun(options: unknown): Run {
  const { seed = freshSeed(), backend, threads, strict, maxRows } = readOptions(runOptions, options);
  const notes: string[] = [];
  return {
    seed,
    random: Random.from(seed),
    backend: chooseBackend(backend, threads),
    maxRows,
    notes,
    note(message) {
      if (strict) fail('STRICT', `${message} This is refused because strict is on.`);
      notes.push(message);
    },
  };
}

/** Results below this size fit anywhere, and asking the system would cost small calls more than their work. */
const SURELY_FITS = 16e6;

/** Refuses a result before it is allocated. `heapBytes` is the part of it made of JavaScript arrays and objects. */
export function checkResultSize({ maxRows }: Run, rows: number, bytes: number, heapBytes = 0): void {
  const result = `the result would have ${count(rows, 'row')}`;
  if (rows > maxRows) fail('TOO_LARGE', `${result}, but maxRows is ${maxRows}. Ask for fewer, or raise maxRows.`);
  if (bytes + heapBytes < SURELY_FITS) return;
  const limits = memoryLimits();
  if (bytes + heapBytes > limits.total) {
    const sizes = `${megabytes(bytes + heapBytes)}, but this machine has ${megabytes(limits.total)}`;
    fail('TOO_LARGE', `${result} and take ${sizes}. Ask for fewer.`);
  }
  if (heapBytes > limits.heapRoom) {
    const sizes = `${megabytes(heapBytes)} of the JavaScript heap, which has ${megabytes(limits.heapRoom)} left`;
    fail('TOO_LARGE', `${result} and take ${sizes}. Use typed arrays, or raise --max-old-space-size.`);
  }
}
