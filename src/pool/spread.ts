/** How a synchronous body tells an async call what could run in parallel, and how far it has come. */
import type { Run } from '../backend/run.js';
import type { Loop, Progress } from './messages.js';

/** A loop whose items depend on their number alone, and not on each other. */
export interface Work<Item> extends Loop {
  compute(indices: number[], run: Run): Item[];
  /** For items that are not plain data. */
  save?(item: Item): unknown;
  load?(saved: unknown): Item;
}

export interface Overseer {
  spread<Item>(work: Work<Item>, run: Run): Item[];
  afterSetUp<Made, Result>(run: Run, setUp: (run: Run) => Made, use: (made: Made) => Result): Result;
  advance(progress: Progress): void;
}

/** Only a worker has one, and only outside the loops that it oversees. */
let overseer: Overseer | undefined;

export function overseen<Result>(by: Overseer | undefined, body: () => Result): Result {
  const outer = overseer;
  overseer = by;
  try {
    return body();
  } finally {
    overseer = outer;
  }
}

export function indicesFrom(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, at) => start + at);
}

/** All the items of a loop, in order. In an async call, the pool's workers divide them. */
export function spread<Item>(run: Run, work: Work<Item>): Item[] {
  return overseer?.spread(work, run) ?? work.compute(indicesFrom(0, work.size), run);
}

/** `use(setUp(run))`. If `use` comes to a loop that is spread, the worker keeps what was set up for its later replays. */
export function afterSetUp<Made, Result>(run: Run, setUp: (run: Run) => Made, use: (made: Made) => Result): Result {
  return overseer === undefined ? use(setUp(run)) : overseer.afterSetUp(run, setUp, use);
}

/** Reports on a loop that cannot be divided. */
export function advance(stage: Progress['stage'], done: number, total: number): void {
  overseer?.advance({ stage, done, total });
}
