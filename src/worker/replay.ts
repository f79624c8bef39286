import type { Run } from '../backend/run.js';
import type { Outcome, Piece, Progress, Task } from '../pool/messages.js';
import { indicesFrom, type Overseer, overseen, type Work } from '../pool/spread.js';

/** Thrown through a body to end it early. */
class Stop {
  constructor(readonly outcome: Outcome) {}
}

const same = <Value>(value: unknown) => value as Value;

/** A result, with the notes that were made on the way to it. */
interface Noted<Value = unknown> {
  readonly value: Value;
  readonly notes: readonly string[];
}

/** What a worker has set up for one job, by the order in which the body comes to it. */
export type SetUps = Map<number, Noted>;

function noting<Value>(run: Run, compute: (run: Run) => Value): Noted<Value> {
  const notes: string[] = [];
  const note = (message: string) => {
    run.note(message);
    notes.push(message);
  };
  return { value: compute({ ...run, note }), notes };
}

function computePiece<Item>({ compute, save = same }: Work<Item>, indices: number[], run: Run): Piece {
  const { value, notes } = noting(run, (own) => compute(indices, own));
  return { items: value.map(save), notes };
}

/** Keeps only what a stop passes through, so that a body without loops holds no more than a synchronous call does. */
function keeping(kept: SetUps): Overseer['afterSetUp'] {
  let reached = 0;
  return <Made, Result>(run: Run, setUp: (run: Run) => Made, use: (made: Made) => Result) => {
    const place = reached++;
    const known = kept.get(place) as Noted<Made> | undefined;
    for (const note of known?.notes ?? []) run.note(note);
    const made = known ?? overseen(undefined, () => noting(run, setUp));
    try {
      return use(made.value);
    } catch (thrown) {
      if (thrown instanceof Stop) kept.set(place, made);
      throw thrown;
    }
  };
}

function recall<Item>({ load = same }: Work<Item>, pieces: readonly Piece[], run: Run): Item[] {
  for (const { notes } of pieces) for (const note of notes) run.note(note);
  return pieces.flatMap(({ items }) => items.map((item) => load(item)));
}

function computeAlone<Item>(work: Work<Item>, run: Run, advance: (progress: Progress) => void): Item[] {
  const { stage, size, batched } = work;
  const all = indicesFrom(0, size);
  advance({ stage, done: 0, total: size });
  return (batched ? [all] : all.map((index) => [index])).flatMap((indices) => {
    const items = work.compute(indices, run);
    advance({ stage, done: indices[0] + indices.length, total: size });
    return items;
  });
}

/**
 * Runs a body from its start. A seed fixes all that it does, so it comes to the same loops in the same order each time.
 * Those in `loops` have been computed already, and the task says what to do at the next.
 */
export function replay(
  body: () => unknown,
  { loops, offer, range }: Task,
  kept: SetUps,
  advance: (at: Progress) => void,
): Outcome {
  let reached = 0;
  const spread = <Item>(work: Work<Item>, run: Run): Item[] =>
    overseen(undefined, () => {
      const { stage, size, batched } = work;
      if (size < 2) return work.compute(indicesFrom(0, size), run);
      if (reached < loops.length) return recall(work, loops[reached++], run);
      if (range !== undefined) throw new Stop({ piece: computePiece(work, indicesFrom(...range), run) });
      if (offer) throw new Stop({ loop: { stage, size, batched } });
      return computeAlone(work, run, advance);
    });
  try {
    // What comes before the last known loop has been reported already.
    const overseer = {
      spread,
      afterSetUp: keeping(kept),
      advance: (at: Progress) => !range && reached === loops.length && advance(at),
    };
    return { result: overseen(overseer, body) };
  } catch (thrown) {
    if (thrown instanceof Stop) return thrown.outcome;
    throw thrown;
  }
}
