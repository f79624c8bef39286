import { type Run, type RunOptions, runOptions, startRun } from '../backend/run.js';
import { attributed } from '../core/errors.js';
import { readOptions, structured } from '../core/options.js';
import type { Source } from '../data/source.js';
import { onAbort } from './abort.js';
import { readTables } from './inputs.js';
import { Job } from './job.js';
import type { Call, Progress } from './messages.js';
import { admit, threadBudget } from './pool.js';
import { fullTurn, inSlices, type Steps } from './slices.js';

export const asyncOptions = {
  signal: /* @__PURE__ */ structured<AbortSignal | undefined>({
    about: "Stops the work, and rejects the call with the signal's reason.",
    expected: 'an AbortSignal',
    accepts: (value) => typeof (value as AbortSignal | null)?.throwIfAborted === 'function',
  }),
  onProgress: /* @__PURE__ */ structured<((progress: Progress) => void) | undefined>({
    about: 'Told where the call stands. If it throws, the call stops and rejects with that error.',
    expected: 'a function',
    accepts: (value) => typeof value === 'function',
  }),
};

/** The last argument of every async call. */
export interface AsyncOptions extends RunOptions {
  /** Stops the work, and rejects the call with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Told where the call stands. If it throws, the call stops and rejects with that error. */
  readonly onProgress?: (progress: Progress) => void;
}

export interface AsyncCall<Sent, Result> extends Omit<Call, 'run' | 'rows'> {
  readonly run: unknown;
  /** Makes the caller's result of the worker's. `source` is there if `x` was read on this thread. */
  finish?(sent: Sent, run: Run, source?: Source): Steps<Result>;
}

/** The first call loads the addon, and starts a worker only in a later turn. */
let afterFirstSetUp: Promise<unknown> | undefined;

async function perform<Sent, Result>({ finish, run: given, ...call }: AsyncCall<Sent, Result>): Promise<Result> {
  const { signal, onProgress, ...chosen } = readOptions({ ...runOptions, ...asyncOptions }, given);
  signal?.throwIfAborted();
  // Every worker must use the same seed and backend.
  const run = startRun(chosen);
  const fixed = { ...chosen, seed: run.seed, backend: run.backend.name, threads: chosen.threads ?? threadBudget() };

  const { call: read, source } = readTables({ ...call, run: fixed });

  const stopper = new AbortController();
  const stopListening = signal && onAbort(signal, () => stopper.abort(signal.reason));
  const report = (progress: Progress) => {
    try {
      // An async callback throws by rejecting, which would otherwise end the process.
      if (!stopper.signal.aborted) Promise.resolve(onProgress?.(progress)).catch((error) => stopper.abort(error));
    } catch (error) {
      stopper.abort(error);
    }
  };
  const job = new Job(read, run.backend.addon, stopper.signal, report);
  try {
    report({ stage: 'queued', done: 0, total: 1 });
    afterFirstSetUp ??= fullTurn();
    await afterFirstSetUp;
    const sent = (await job.result()) as Sent;
    const result = finish ? await inSlices(finish(sent, run, source), stopper.signal) : (sent as unknown as Result);
    report({ stage: 'done', done: 1, total: 1 });
    stopper.signal.throwIfAborted();
    return result;
  } catch (error) {
    // One piece's failure ends the others.
    stopper.abort(error);
    throw error;
  } finally {
    job.forget();
    stopListening?.();
  }
}

/** The body of the public function `name`. Whatever `describe` throws becomes a rejection too. */
export async function callAsync<Result, Sent = Result>(
  name: string,
  describe: () => AsyncCall<Sent, Result>,
): Promise<Result> {
  let leave: (() => void) | undefined;
  try {
    leave = admit();
    return await perform(describe());
  } catch (error) {
    throw attributed(name, error);
  } finally {
    leave?.();
  }
}
