import type { Run } from '../backend/run.js';
import type { Outcome, Piece, Progress, Task } from '../pool/messages.js';
import { indicesFrom, overseen, type Work } from '../pool/spread.js';

/** Thrown through a body to end it early. */
class Stop {
  constructor(readonly outcome: Outcome) {}
}

const same = <Value>(value: unknown) => value as Value;

function computePiece<Item>({ compute, save = same }: Work<Item>, indices: number[], run: Run): Piece {
  const notes: string[] = [];
  const note = (message: string) => {
    run.note(message);
    notes.push(message);
  };
  return { items: compute(indices, { ...run, note }).map(save), notes };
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
export function replay(body: () => unknown, { loops, offer, range }: Task, advance: (at: Progress) => void): Outcome {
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
    const overseer = { spread, advance: (at: Progress) => !range && reached === loops.length && advance(at) };
    return { result: overseen(overseer, body) };
  } catch (thrown) {
    if (thrown instanceof Stop) return thrown.outcome;
    throw thrown;
  }
}
