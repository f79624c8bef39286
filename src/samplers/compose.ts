import type { Backend } from '../backend/backend.js';
import { sequence } from '../core/allocate.js';
import { firstAtLeast } from '../core/search-sorted.js';
import type { Features } from '../data/features.js';
import { allocateMatrix } from '../data/matrix.js';
import { allocateOrigin, type Origin } from '../data/origin.js';
import { pick, positionsWhere } from '../data/per-row.js';
import { fillNewRows } from './new-rows.js';
import { type Addition, type Plan, pickNewRows } from './plan.js';

/** What a plan made of the input, as the next step sees it. */
interface Stage {
  readonly features: Features;
  readonly origin: Origin;
}

/** Restates new rows in terms of the input. `isInput` marks the rows of the stage that are input rows, or copies. */
function traceBack(backend: Backend, { features, origin }: Stage, isInput: Uint8Array, made: Addition): Addition[] {
  const { length } = made.row;
  const isCopy = (at: number) => made.neighbor[at] < 0 && made.cells === undefined;
  const traced = { ...allocateOrigin(length), code: made.code };
  for (let at = 0; at < length; at++) {
    const [seed, neighbor] = [made.row[at], made.neighbor[at]];
    traced.row[at] = origin.row[seed];
    if (isCopy(at)) {
      traced.neighbor[at] = origin.neighbor[seed];
      traced.step[at] = origin.step[seed];
    } else if (isInput[seed] === 1 && isInput[neighbor] === 1) {
      traced.neighbor[at] = origin.row[neighbor];
      traced.step[at] = made.step[at];
    }
  }
  const isPlain = (at: number) => isCopy(at) && isInput[made.row[at]] === 1;
  const synthetic = positionsWhere(length, (at) => !isPlain(at));
  const cells = allocateMatrix(synthetic.length, features.matrix.columns);
  if (synthetic.length > 0) fillNewRows(backend, features, pickNewRows(made, synthetic), 0, cells);
  return [pickNewRows(traced, positionsWhere(length, isPlain)), { ...pickNewRows(traced, synthetic), cells }];
}

/** One plan for an input of `rows` rows that does `first`, which gave `stage`, and then `second`. */
export function composePlans(backend: Backend, rows: number, first: Plan, stage: Stage, second: Plan): Plan {
  const size = stage.origin.row.length;
  const survivors = second.keep ?? sequence(size);
  const placeOf = (row: number) =>
    row > survivors[survivors.length - 1] ? survivors.length : firstAtLeast(survivors, row);
  const survivorsIn = (start: number, end: number) => survivors.subarray(placeOf(start), placeOf(end));

  let start = first.keep?.length ?? rows;
  const keep = pick(stage.origin.row, survivorsIn(0, start));
  const isInput = new Uint8Array(size).fill(1, 0, start);
  const additions: Addition[] = [];
  for (const addition of first.additions ?? []) {
    const { neighbor, cells } = addition;
    if (cells === undefined)
      for (let at = 0; at < neighbor.length; at++) isInput[start + at] = Number(neighbor[at] < 0);
    additions.push(
      pickNewRows(
        addition,
        survivorsIn(start, start + neighbor.length).map((row) => row - start),
      ),
    );
    start += neighbor.length;
  }
  for (const made of second.additions ?? []) additions.push(...traceBack(backend, stage, isInput, made));
  return { keep, additions: additions.filter(({ row }) => row.length > 0).sort((a, b) => a.code - b.code) };
}
