import type { Run } from '../backend/run.js';
import { fail, show } from '../core/errors.js';
import { integer, type Settings, structured } from '../core/options.js';
import type { ColumnName } from '../data/columns.js';
import type { Features } from '../data/features.js';
import { showClasses } from '../data/labels.js';
import { positionsByCode } from '../data/per-row.js';
import { kmeans } from '../neighbors/kmeans.js';
import { scaleOption, spaceOf } from '../neighbors/space.js';
import { renumber } from '../neighbors/within.js';
import { type ClassJob, limitNeighbors } from './per-class.js';
import { weightedQuotas } from './quota.js';

/** The options of stratified random sampling. */
export const strataOptions = {
  stratify: structured<ColumnName | undefined>({
    about: 'A column whose values keep their shares within each class.',
    expected: "a column's name in a table, or else its number",
    accepts: (value) => typeof value === 'string' || Number.isInteger(value),
  }),
  clusters: integer({ about: 'Splits each class into this many k-means clusters, which keep their shares.', min: 1 }),
  scale: scaleOption,
};

type Strata = Settings<typeof strataOptions>;

export function checkStrata({ stratify, clusters }: Strata): void {
  if (stratify !== undefined && clusters !== undefined) fail('INVALID_OPTION', 'give stratify or clusters, not both.');
}

function groupByColumn({ matrix, columns }: Features, rows: Int32Array, name: ColumnName): Int32Array[] {
  const column = columns.findIndex((described) => described.name === name);
  if (column < 0) {
    const known = showClasses(columns.map((described) => described.name));
    fail('INVALID_OPTION', `stratify names column ${show(name)}, but the columns that are not set aside are ${known}.`);
  }
  const strata = new Map<number, number>();
  const codes = rows.map((row) => {
    const cell = matrix.data[row * matrix.columns + column];
    return strata.get(cell) ?? strata.set(cell, strata.size).size - 1;
  });
  return positionsByCode(codes, strata.size);
}

/** Splits a class's job among groups of its rows, given as positions, in proportion to `weights`. */
export function splitJob(
  job: ClassJob,
  groups: Int32Array[],
  weights = groups.map(({ length }) => length),
): ClassJob[] {
  const quotas = weightedQuotas(job.amount, Float64Array.from(weights), job.random.fork('groups'));
  return groups.flatMap((group, at) =>
    quotas[at] === 0
      ? []
      : [{ ...job, rows: renumber(group, job.rows), amount: quotas[at], random: job.random.fork('group', at) }],
  );
}

/** A job for each stratum of a class, or the class's own job if no strata are asked for. */
export function stratifiedJobs(features: Features, job: ClassJob, settings: Strata, run: Run): ClassJob[] {
  const { stratify, clusters, scale } = settings;
  const { name, rows, random } = job;
  if (stratify !== undefined) return splitJob(job, groupByColumn(features, rows, stratify));
  if (clusters === undefined) return [job];
  const k = limitNeighbors(run, 'clusters', clusters, name, rows.length, rows.length);
  const { indices } = kmeans(run.backend, spaceOf(features, scale, rows), k, random.fork('clusters'));
  return splitJob(job, positionsByCode(indices, k));
}
