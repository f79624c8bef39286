import { server } from '../backend/host.js';
import { CounterweightError } from '../core/errors.js';
import type { Outcome, Progress, Reply, Request, Task } from './messages.js';
import type { Parcel } from './parcel.js';

/** A worker of either kind: a server's or a browser's. */
interface Port {
  postMessage(message: Request, transfer: never[]): void;
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

/** A browser's bundler finds the worker only where this is spelled out. Spelled out twice, it is also copied twice. */
const WORKER_FILE = '../../dist/worker/main.js';

function open(url: URL | string | undefined, receive: (reply: Reply) => void, die: (cause: string) => void): Port {
  const threads = server()?.getBuiltinModule('node:worker_threads');
  if (threads !== undefined) {
    const file = url ?? new URL(WORKER_FILE, import.meta.url);
    // The process's own flags, such as --input-type and --import, are meant for its own code.
    return new threads.Worker(file, { execArgv: [] })
      .on('message', receive)
      .on('error', (error) => die(error.message))
      .on('exit', () => die('it was stopped'));
  }
  const worker =
    url === undefined
      ? new Worker(new URL('../../dist/worker/main.js', import.meta.url), { type: 'module' })
      : new Worker(url, { type: 'module' });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => {
    event.preventDefault();
    die(event.message ?? 'its script did not load');
  };
  return worker;
}

function failure(cause: string, answered: boolean): CounterweightError {
  const remedy = answered
    ? 'The next call gets a new one.'
    : 'If it could not start, keep counterweight out of your bundle, or give configurePool a workerUrl.';
  return new CounterweightError('WORKER_FAILED', `the worker failed: ${cause.replace(/\.$/, '')}. ${remedy}`);
}

/** One worker, which runs one task at a time. */
export class Thread {
  alive = true;
  /** Settles when the worker has no task. It never rejects. */
  quiet: Promise<unknown> = Promise.resolve();
  answered = false;
  private pending?: { resolve(outcome: Parcel<Outcome>): void; reject(error: Error): void; report(at: Progress): void };
  private readonly port: Port;
  /** The threads that the addon may use at this moment, which it reads between pieces of work. At 0 it gives up. */
  private readonly allowance = server() && new Int32Array(new SharedArrayBuffer(4));

  constructor(
    url: URL | string | undefined,
    private readonly onEnd: (thread: Thread) => void,
  ) {
    try {
      this.port = open(
        url,
        (reply) => this.receive(reply),
        (cause) => this.end(cause),
      );
    } catch (error) {
      throw failure((error as Error).message, false);
    }
  }

  private receive(reply: Reply): void {
    const { pending } = this;
    this.answered = true;
    if ('progress' in reply) {
      pending?.report(reply.progress);
    } else if ('crash' in reply) {
      this.end(reply.crash);
    } else {
      this.pending = undefined;
      if ('outcome' in reply) pending?.resolve(reply.outcome);
      else pending?.reject(new CounterweightError(reply.refusal.code, reply.refusal.message, reply.refusal.method));
    }
  }

  run(task: Parcel<Task>, transfer: Set<ArrayBufferLike>, report: (at: Progress) => void): Promise<Parcel<Outcome>> {
    const outcome = new Promise<Parcel<Outcome>>((resolve, reject) => {
      if (!this.alive) throw failure('it was stopped', this.answered);
      this.port.postMessage({ task, allowance: this.allowance }, [...transfer] as never[]);
      this.pending = { resolve, reject, report };
    });
    this.quiet = outcome.then(
      () => {},
      () => {},
    );
    return outcome;
  }

  forget(job: number): void {
    if (this.alive) this.port.postMessage({ forget: job }, []);
  }

  allow(threads: number): void {
    if (this.allowance !== undefined) Atomics.store(this.allowance, 0, threads);
  }

  /** Only a worker that is held keeps the process alive. */
  hold(held: boolean): void {
    if (held) this.port.ref?.();
    else this.port.unref?.();
  }

  /** Terminating stops JavaScript and WASM, and the allowance stops the addon. */
  end(cause: string): void {
    if (!this.alive) return;
    this.alive = false;
    this.allow(0);
    this.port.terminate();
    this.pending?.reject(failure(cause, this.answered));
    this.pending = undefined;
    this.onEnd(this);
  }
}
