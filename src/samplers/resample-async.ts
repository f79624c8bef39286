import { checkResultSize, type Run } from '../backend/run.js';
import { arraySource } from '../data/arrays.js';
import { type Column, layOut, type Roles } from '../data/columns.js';
import { checkFields, type Data } from '../data/dataset.js';
import type { Input } from '../data/features.js';
import type { PerRow } from '../data/per-row.js';
import { recordSource } from '../data/records.js';
import type { Block, Source } from '../data/source.js';
import { callAsync } from '../pool/call.js';
import { inRanges, type Steps } from '../pool/slices.js';
import type { Resampled } from './output.js';
import type { Sampler } from './sampler.js';

/** What a worker returns in place of `x`, where that is no `Matrix`: all that a `Source` needs to write it. */
export interface Draft {
  readonly columns: readonly Column[];
  readonly roles: Roles;
  /** The keys of records or of a table, and the positions of arrays. */
  readonly names: readonly (string | number)[];
  /** Whether every cell was a number, or missing. */
  readonly numeric: boolean;
  readonly blocks: readonly Block[];
  readonly relabeled?: { readonly column: string; readonly values: PerRow };
}

function sourceOf(x: Input, { columns, roles, names, numeric }: Draft): Source {
  const layout = layOut(names, roles, 'x');
  if (typeof names[0] === 'string') return recordSource(x as object[], names as string[], columns, layout);
  return arraySource(x as unknown[], columns, numeric && !roles.categorical && !roles.ignore ? undefined : layout);
}

function* writeRows(source: Source, seeds: Int32Array, { blocks, names }: Draft): Steps<Input> {
  const written = new Array<object>(seeds.length);
  let next = 0;
  const writeUpTo = (end: number, synthetic: Block[]) => {
    for (const row of source.write(seeds.subarray(next, end), synthetic) as object[]) written[next++] = row;
  };
  const copyUpTo = (end: number, first = next) =>
    inRanges(end - first, names.length, (_, to) => writeUpTo(first + to, []));
  for (const { at, cells } of blocks) {
    yield* copyUpTo(at);
    writeUpTo(at + cells.rows, [{ at: 0, cells }]);
    yield;
  }
  yield* copyUpTo(seeds.length);
  return written;
}

function* finish(given: Input, sent: Resampled, run: Run, table?: Source): Steps<Resampled> {
  if (!('blocks' in sent.x)) return sent;
  const draft = sent.x as unknown as Draft;
  const seeds = sent.origin.row;
  const source = table ?? sourceOf(given, draft);
  checkResultSize(run, seeds.length, seeds.length * source.typedBytes, seeds.length * source.heapBytes);
  const x = table ? source.write(seeds, draft.blocks) : yield* writeRows(source, seeds, draft);
  if (draft.relabeled) source.replaceLast?.(x, draft.relabeled.column, draft.relabeled.values);
  return { ...sent, x } as Resampled;
}

export function resampleAsync(sampler: Sampler, data: Data<Input, unknown>, run: unknown): Promise<Resampled> {
  return callAsync<Resampled>(sampler.method, () => {
    checkFields(data);
    return {
      operation: 'resample',
      method: sampler.toJSON(),
      data,
      run,
      finish: (...sent) => finish(data.x, ...sent),
    };
  });
}
