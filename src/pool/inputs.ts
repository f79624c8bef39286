import { isPlainObject } from '../core/options.js';
import { DATA_FIELDS } from '../data/dataset.js';
import type { Source } from '../data/source.js';
import type { Call } from './messages.js';
import { packRows } from './rows.js';
import type { Steps } from './slices.js';
import { readTable } from './tables.js';

type Fields = Record<string, unknown>;

/** The call with `data.x` and `options.queries` taken out, where `rows` stands for them. */
function withRows(call: Call, rows: NonNullable<Call['rows']>): Call {
  return {
    ...call,
    rows: { x: rows.x ?? call.rows?.x, queries: rows.queries ?? call.rows?.queries },
    ...(rows.x && { data: { ...(call.data as Fields), x: undefined } }),
    ...(rows.queries && { options: { ...call.options, queries: undefined } }),
  };
}

/** A copy leaves out what a class's getters give, which a synchronous call reads. So these fields are made its own. */
function withOwn(value: unknown, names: readonly string[]): unknown {
  if (!isPlainObject(value)) return value;
  const inherited = names.filter((name) => name in value && !Object.hasOwn(value, name));
  if (inherited.length === 0) return value;
  return { ...value, ...Object.fromEntries(inherited.map((name) => [name, value[name]])) };
}

const ownMatrix = (x: unknown) => withOwn(x, ['data', 'rows', 'columns']);

/** Done once for a call. */
export function readTables(given: Call): { call: Call; source?: Source } {
  const data = withOwn(given.data, [...DATA_FIELDS, 'costs']);
  const { queries, time } = given.options ?? {};
  const x = readTable(data, 'x', time);
  const call = {
    ...given,
    data: isPlainObject(data) && isPlainObject(data.x) ? { ...data, x: ownMatrix(data.x) } : data,
    ...(isPlainObject(queries) && { options: { ...given.options, queries: ownMatrix(queries) } }),
  };
  return {
    call: withRows(call, { x: x?.table, queries: readTable({ x: queries }, 'queries')?.table }),
    source: x?.source,
  };
}

/** Done for each worker, which is given the packed cells to keep. */
export function* packArrays(call: Call, transfer: Set<ArrayBufferLike>): Steps<Call> {
  if (!isPlainObject(call.data)) return call;
  const { x, ignore, y, weights, groups } = call.data;
  const { queries, time } = call.options ?? {};
  // Ignored columns are often ids or text, which would be slow to send.
  const unread = Array.isArray(ignore) ? ignore.filter((name) => ![y, weights, groups, time].includes(name)) : [];
  return withRows(call, {
    x: yield* packRows(x, 'x', transfer, unread),
    queries: yield* packRows(queries, 'queries', transfer, []),
  });
}
