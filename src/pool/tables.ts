/** Arrow tables and files have readers that cannot leave this thread. They are read here, and their numbers sent. */
import { isPlainObject } from '../core/options.js';
import { findColumn } from '../data/columns.js';
import { readObservations, takeCosts } from '../data/dataset.js';
import { asTable, type Features, readFeatures } from '../data/features.js';
import type { Source } from '../data/source.js';

export interface ReadTable {
  readonly names: readonly string[];
  /** By position, the cells of the columns that the call names: its labels, weights, groups and times. */
  readonly values: Readonly<Record<number, unknown[]>>;
  readonly features: Features;
}

/** Gives nothing for any other form of `data.x`. `source` is the way back to the caller's form. */
export function readTable(
  data: unknown,
  name: string,
  time?: unknown,
): { table: ReadTable; source?: Source } | undefined {
  const table = isPlainObject(data) && !Array.isArray(data.x) && asTable(data.x, name);
  if (!table) return undefined;
  const { names } = table;
  const { y, weights, groups, ignore = [] } = data;
  const named = Object.entries({ y, weights, groups, time }).flatMap(([field, column]) =>
    typeof column === 'string' ? [findColumn(names, column, field)] : [],
  );
  const timeless = typeof time === 'string' && Array.isArray(ignore) ? { ...data, ignore: [...ignore, time] } : data;
  const { source, ...features } =
    'y' in data ? readObservations(takeCosts(timeless)[0]).features : readFeatures(data.x, name);
  return { table: { names, values: Object.fromEntries(named.map((at) => [at, table.values(at)])), features }, source };
}
