/** The synchronous body of each async call. */

import { startRun } from '../backend/run.js';
import { sequence } from '../core/allocate.js';
import type { Data } from '../data/dataset.js';
import type { Input } from '../data/features.js';
import type { Block, Source } from '../data/source.js';
import { compare } from '../evaluate/compare.js';
import { crossValidate } from '../evaluate/cross-validate.js';
import { mapMethods } from '../models/description.js';
import { fitParts, type Learner } from '../models/learner.js';
import { sendModel } from '../models/transfer.js';
import { nearestNeighbors } from '../neighbors/nearest-neighbors.js';
import type { Call } from '../pool/messages.js';
import type { PackedRows } from '../pool/rows.js';
import { methodFromJSON } from '../registry/methods.js';
import { buildOutput } from '../samplers/output.js';
import type { Draft } from '../samplers/resample-async.js';
import { readSamplingData, type Sampler } from '../samplers/sampler.js';
import { inputOf } from './input.js';

/** Only the caller's thread has the rows that a result copies, so `x` comes back as the cells to write over them. */
function resample({ method, data, run: how, rows }: Call): unknown {
  const sampler = methodFromJSON(method) as Sampler;
  if (rows?.x === undefined) return sampler.resample(data as Data, how);
  const run = startRun(how);
  const dataset = readSamplingData(sampler, data, run);
  const { features, roles = {} } = dataset;
  const { columns, cells } = rows.x as Partial<PackedRows>;
  const names = rows.x.names ?? [...sequence(columns ?? 0)];
  const numeric = cells?.marks === undefined;
  const source: Source = {
    typedBytes: 8 * features.matrix.columns,
    heapBytes: 0,
    write(_, synthetic) {
      const keep = ({ at, cells }: Block) => ({ at, cells: { ...cells, data: cells.data.slice() } });
      const draft: Draft = { columns: features.columns, roles, names, numeric, blocks: Array.from(synthetic, keep) };
      return draft as unknown as Input;
    },
    replaceLast(draft, column, values) {
      Object.assign(draft, { relabeled: { column, values } });
    },
  };
  return buildOutput({ ...dataset, features: { ...features, source } }, sampler.plan(dataset, run), run);
}

const learnerOf = ({ method }: Call) => methodFromJSON(method) as Learner;

const operations: Record<
  Call['operation'],
  (call: Call & { data: Data; options: Record<string, unknown> }) => unknown
> = {
  resample,
  fit: (call) => sendModel(fitParts(learnerOf(call), call.data, call.run)),
  nearestNeighbors: ({ data, options, run }) => nearestNeighbors(data.x, options, run),
  crossValidate: (call) => crossValidate(learnerOf(call), call.data, call.options, call.run),
  compare({ data, options, run }) {
    const { learner, remedies } = options;
    return compare(data, { ...options, ...(mapMethods({ learner, remedies }, methodFromJSON) as object) }, run);
  },
};

/** Puts the packed rows back where the caller had them, and returns the body, which may be run many times. */
export function bodyOf(call: Call): () => unknown {
  const { x, queries } = call.rows ?? {};
  const data = (x ? { ...(call.data as Data), x: inputOf(x, 'x') } : call.data) as Data;
  const options = { ...call.options, ...(queries && { queries: inputOf(queries, 'queries') }) };
  return () => operations[call.operation]({ ...call, data, options });
}
