import type { Addon } from '../backend/addon.js';
import { unlessAborted } from './abort.js';
import { packArrays } from './inputs.js';
import type { Call, Loop, Outcome, Piece, Progress, Task } from './messages.js';
import { type Parcel, pack, unpack } from './parcel.js';
import { threadBudget, withThread } from './pool.js';
import { fullTurn, inSlices, type Steps } from './slices.js';
import type { Thread } from './thread.js';

/** Each piece of a loop replays the call up to it. That stays cheap only for the first few loops. */
const MOST_LOOPS = 8;

/** More pieces than workers even out their lengths, and let other calls in between. */
const PIECES_PER_WORKER = 16;

let jobs = 0;

/**
 * One async call. A worker runs its synchronous body. Where that comes to a loop that can be spread, the worker stops;
 * the loop is computed in pieces, on all the workers; and the body starts again, with that loop's results at hand.
 */
export class Job {
  private readonly id = ++jobs;
  private readonly loops: Piece[][] = [];
  /** The workers that hold the call, each with the number of loops that it knows. */
  private readonly informed = new Map<Thread, number>();

  constructor(
    private readonly call: Call,
    private readonly addon: Addon | undefined,
    private readonly signal: AbortSignal,
    private readonly report: (progress: Progress) => void,
  ) {}

  private *packTask(
    known: number | undefined,
    how: Partial<Task>,
    transfer: Set<ArrayBufferLike>,
  ): Steps<Parcel<Task>> {
    const call = known === undefined ? yield* packArrays(this.call, transfer) : undefined;
    return yield* pack({ job: this.id, call, loops: this.loops.slice(known), ...how }, transfer, { addon: this.addon });
  }

  private async ask(how: Pick<Task, 'offer' | 'range'>): Promise<Outcome> {
    const { signal, informed } = this;
    const outcome = await withThread(signal, async (thread) => {
      if (informed.size === 0) this.report({ stage: 'computing', done: 0, total: 1 });
      // Starting a worker and allocating a large copy each take a good part of a slice.
      if (!thread.answered) await fullTurn();
      const transfer = new Set<ArrayBufferLike>();
      const task = await inSlices(this.packTask(informed.get(thread), how, transfer), signal);
      signal.throwIfAborted();
      informed.set(thread, this.loops.length);
      return unlessAborted(thread.run(task, transfer, this.report), signal);
    });
    return inSlices(unpack(outcome), signal);
  }

  private async computeLoop({ stage, size, batched }: Loop, workers: number): Promise<Piece[]> {
    const pieces = new Array<Piece>(Math.min(size, workers * (batched ? 1 : PIECES_PER_WORKER)));
    const edge = (piece: number) => Math.floor((size * piece) / pieces.length);
    let [next, done] = [0, 0];
    const lane = async () => {
      while (next < pieces.length) {
        const at = next++;
        pieces[at] = ((await this.ask({ range: [edge(at), edge(at + 1)] })) as { piece: Piece }).piece;
        done += pieces[at].items.length;
        this.report({ stage, done, total: size });
      }
    };
    this.report({ stage, done, total: size });
    await Promise.all(Array.from({ length: workers }, lane));
    return pieces;
  }

  async result(): Promise<unknown> {
    const workers = Math.min(threadBudget(), this.call.run.threads ?? Infinity);
    for (;;) {
      const outcome = await this.ask({ offer: workers > 1 && this.loops.length < MOST_LOOPS });
      if ('result' in outcome) return outcome.result;
      this.loops.push(await this.computeLoop((outcome as { loop: Loop }).loop, workers));
    }
  }

  /** Lets the workers drop their copies of the data. */
  forget(): void {
    for (const thread of this.informed.keys()) thread.forget(this.id);
  }
}
