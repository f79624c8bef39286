/** The workers that all async calls share. Nothing starts before the first such call. */
import { defaultThreads } from '../backend/backend.js';
import { server } from '../backend/host.js';
import { count, fail, within } from '../core/errors.js';
import { type Given, integer, readOptions, real, type Settings, structured } from '../core/options.js';
import { onAbort } from './abort.js';
import { Thread } from './thread.js';

const options = {
  threads: /* @__PURE__ */ integer({
    about: 'The most threads that compute at once, over all async calls. By default, all that the machine grants.',
    min: 1,
    max: 1024,
  }),
  maxQueue: /* @__PURE__ */ integer({ about: 'The most calls that may wait for a worker.', default: 1024, min: 0 }),
  idleSeconds: /* @__PURE__ */ real({ about: 'How long an idle worker is kept.', default: 30, min: 0, max: 86_400 }),
  workerUrl: /* @__PURE__ */ structured<URL | string | undefined>({
    about: 'Where you serve a copy of counterweight/worker, if your bundler does not find it.',
    expected: 'a URL or a path',
    accepts: (value) => typeof value === 'string' || value instanceof URL,
  }),
};

export type PoolOptions = Given<typeof options>;

export interface PoolInfo {
  /** The thread budget. */
  readonly threads: number;
  /** The workers that exist, and those among them that have a task. */
  readonly workers: number;
  readonly busy: number;
  /** The async calls that have not settled, running or waiting. */
  readonly calls: number;
}

/** An aborted task has this many milliseconds to end by itself, which is cheaper than a new worker. */
const GRACE = 15;

let settings: Settings<typeof options> | undefined;
let calls = 0;
let watchingExit = false;
const busy = /* @__PURE__ */ new Set<Thread>();
/** Each with what cancels its retirement. The one that worked last comes last. */
const idle = /* @__PURE__ */ new Map<Thread, () => void>();
/** In order of arrival. */
const waiting = /* @__PURE__ */ new Set<() => void>();

function configured(): Settings<typeof options> {
  settings ??= readOptions(options);
  return settings;
}

export function threadBudget(): number {
  return configured().threads ?? defaultThreads();
}

/** Serves those who wait, and divides the budget among the busy workers: a call that runs alone has all of it. */
function dispatch(): void {
  const budget = threadBudget();
  for (const serve of waiting) {
    if (busy.size >= budget) break;
    waiting.delete(serve);
    serve();
  }
  for (const [at, thread] of [...busy].entries()) thread.allow(Math.max(1, Math.ceil((budget - at) / busy.size)));
}

function wake(thread: Thread): void {
  idle.get(thread)?.();
  idle.delete(thread);
}

function drop(thread: Thread): void {
  wake(thread);
  if (busy.delete(thread)) dispatch();
}

function endAll(threads: Iterable<Thread>): void {
  for (const thread of [...threads]) thread.end('it was stopped');
}

function take(): Thread {
  if (!watchingExit) {
    // An exiting process waits for its workers, which would first finish whatever the addon is doing.
    server()?.once('exit', () => {
      for (const thread of busy) thread.allow(0);
    });
    watchingExit = true;
  }
  const thread = [...idle.keys()].at(-1) ?? new Thread(configured().workerUrl, drop);
  wake(thread);
  busy.add(thread);
  thread.hold(true);
  return thread;
}

function release(thread: Thread): void {
  if (!busy.delete(thread)) return;
  const timers = server()?.getBuiltinModule('node:timers') ?? globalThis;
  const timer = timers.setTimeout(() => endAll([thread]), 1000 * configured().idleSeconds) as NodeJS.Timeout;
  timer.unref?.();
  idle.set(thread, () => timers.clearTimeout(timer));
  thread.hold(false);
  dispatch();
}

function lease(signal: AbortSignal): Promise<Thread> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const serve = () => {
      stopListening();
      try {
        resolve(take());
      } catch (error) {
        reject(error);
      }
    };
    const stopListening = onAbort(signal, () => {
      waiting.delete(serve);
      reject(signal.reason);
    });
    waiting.add(serve);
    dispatch();
  });
}

/** Lends a worker, when it is the caller's turn. If `use` leaves a task running on it, the worker is ended. */
export async function withThread<Result>(
  signal: AbortSignal,
  use: (thread: Thread) => Promise<Result>,
): Promise<Result> {
  const thread = await lease(signal);
  try {
    return await use(thread);
  } finally {
    const overdue = setTimeout(() => endAll([thread]), GRACE);
    thread.quiet.then(() => {
      clearTimeout(overdue);
      release(thread);
    });
  }
}

/** Counts a call against the queue's bound until the function that this returns is called. */
export function admit(): () => void {
  const { maxQueue } = configured();
  if (calls >= threadBudget() + maxQueue) {
    const full = `every worker is busy, and the queue is full at ${count(maxQueue, 'call')}`;
    fail('QUEUE_FULL', `${full}. Try again later, or raise maxQueue with configurePool.`);
  }
  calls++;
  return () => calls--;
}

/**
 * Sets up the pool that all async calls share. An option that is left out returns to its default. Idle workers are
 * ended, and calls in progress go on.
 *
 * @example
 * configurePool({ threads: 4, maxQueue: 100 });
 */
export function configurePool(given?: PoolOptions): void {
  settings = within('configurePool', () => readOptions(options, given));
  endAll(idle.keys());
  dispatch();
}

/** What the pool is doing, for a health check or a gauge. */
export function poolInfo(): PoolInfo {
  return { threads: threadBudget(), workers: busy.size + idle.size, busy: busy.size, calls };
}
