/** The entry point of the pool's workers. */
import { loadAddon } from '../backend/addon.js';
import { server } from '../backend/host.js';
import { CounterweightError } from '../core/errors.js';
import type { Call, Piece, Progress, Reply, Request, Task } from '../pool/messages.js';
import { pack, unpack } from '../pool/parcel.js';
import { atOnce } from '../pool/slices.js';
import { bodyOf } from './operations.js';
import { replay, type SetUps } from './replay.js';

interface Port {
  postMessage(message: Reply, transfer?: ArrayBufferLike[]): void;
  addEventListener(type: 'message', listener: (event: { data: Request }) => void): void;
}

const port = (server()?.getBuiltinModule('node:worker_threads').parentPort ?? globalThis) as unknown as Port;

/** The fewest milliseconds between two reports from within a stage. */
const REPORT_INTERVAL = 50;

interface Held {
  body(): unknown;
  readonly loops: (readonly Piece[])[];
  readonly kept: SetUps;
}

const jobs = new Map<number, Held>();
let reported = 0;

function advance(progress: Progress): void {
  const isEdge = progress.done === 0 || progress.done === progress.total;
  if (!isEdge && performance.now() - reported < REPORT_INTERVAL) return;
  reported = performance.now();
  port.postMessage({ progress });
}

function perform(task: Task, allowance?: Int32Array): void {
  const addon = task.call?.run.backend === 'native' && loadAddon();
  if (addon && !(addon instanceof Error) && allowance) addon.obey(allowance);
  const job: Held = jobs.get(task.job) ?? { body: bodyOf(task.call as Call), loops: [], kept: new Map() };
  jobs.set(task.job, job);
  job.loops.push(...task.loops);
  const transfer = new Set<ArrayBufferLike>();
  const outcome = atOnce(
    pack(replay(job.body, { ...task, loops: job.loops }, job.kept, advance), transfer, { disposable: true }),
  );
  port.postMessage({ outcome }, [...transfer]);
}

port.addEventListener('message', ({ data: request }) => {
  try {
    if ('forget' in request) jobs.delete(request.forget);
    else perform(atOnce(unpack(request.task)), request.allowance);
  } catch (error) {
    if (!(error instanceof CounterweightError)) return port.postMessage({ crash: String(error) });
    const { code, method } = error;
    port.postMessage({ refusal: { code, method, message: error.message.slice(method ? method.length + 2 : 0) } });
  }
});
