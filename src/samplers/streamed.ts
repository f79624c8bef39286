/** Plans for rows that are never all at hand. They make the same draws as the plan for the whole. */
import type { Run } from '../backend/run.js';
import type { Settings } from '../core/options.js';
import type { Column } from '../data/columns.js';
import type { Dataset } from '../data/dataset.js';
import { rowsByClass } from '../data/labels.js';
import { sliceOrigin } from '../data/origin.js';
import { smotePieces } from './over/blends.js';
import { randomOversample } from './over/random-oversample.js';
import { type smoteOptions, usesValueDifference } from './over/smote.js';
import { jobFor } from './per-class.js';
import type { Addition, NewRows } from './plan.js';
import type { Sampler } from './sampler.js';
import type { Direction } from './target.js';

/** New rows are planned, and then made, this many at a time. */
const PIECE_ROWS = 500;

const NUMERIC: Column = { name: 0, kind: 'numeric', integer: false };

/**
 * "over" if the sampler reads only the classes that it grows, and "under" if it reads only the labels. Any other
 * sampler needs every row. Without `columns`, the answer is for a table that has a numeric one.
 */
export function streamingOf(
  { method, options }: Sampler,
  columns: readonly Column[] = [NUMERIC],
): Direction | undefined {
  if (method === 'smote')
    return usesValueDifference(options as Settings<typeof smoteOptions>, columns) ? undefined : 'over';
  if (method === 'randomOversample') return options.jitter === 0 ? 'over' : undefined;
  if (method !== 'randomUndersample' || options.replacement) return undefined;
  return (options.stratify ?? options.clusters) === undefined ? 'under' : undefined;
}

function planClass(
  { method, options }: Sampler,
  held: Dataset,
  code: number,
  size: number,
  run: Run,
): Iterable<NewRows> {
  const { features, labels } = held;
  if (method === 'smote') {
    const job = jobFor(held, run, code, rowsByClass(labels)[code], size - labels.counts[code]);
    return smotePieces(features, job, options as Settings<typeof smoteOptions>, run, PIECE_ROWS);
  }
  const { definition } = randomOversample;
  const target = { counts: new Map([[labels.classes[code], size]]) };
  const settings = { ...(options as Settings<typeof definition.options>), target };
  // The result is never held, so the size of its rows is no limit.
  const rowless = { ...features, source: features.source && { ...features.source, heapBytes: 0 } };
  return definition.plan({ ...held, features: rowless }, settings, run).additions ?? [];
}

/**
 * The new rows that grow one class to `size`, from the one at `start` up to `end`, in small pieces. `held` has all the
 * rows of that class, and the codes of the whole data.
 */
export function* growInPieces(
  sampler: Sampler,
  held: Dataset,
  { code, size, start, end }: Record<'code' | 'size' | 'start' | 'end', number>,
  run: Run,
): Generator<Addition> {
  let first = 0;
  for (const made of planClass(sampler, held, code, size, run)) {
    const stop = Math.min(end - first, made.row.length);
    for (let at = Math.max(start - first, 0); at < stop; at += 2 * PIECE_ROWS) {
      yield { ...made, ...sliceOrigin(made, at, Math.min(at + 2 * PIECE_ROWS, stop)), code };
    }
    first += made.row.length;
    if (first >= end) return;
  }
}
