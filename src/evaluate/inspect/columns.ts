import { sortNumbers } from '../../core/sort.js';
import type { Column, ColumnName } from '../../data/columns.js';
import type { Dataset } from '../../data/dataset.js';
import { gatherRows } from '../../data/matrix.js';
import { columnOf } from '../../data/scores.js';
import { presentCells } from '../../data/summaries.js';
import { strengthMeter } from './strength.js';

export interface ColumnSummary {
  readonly name: ColumnName;
  /** `empty` where every cell is missing. */
  readonly kind: Column['kind'] | 'empty';
  readonly missing: number;
  readonly distinct: number;
  /** The ROC AUC of this column alone, or `null` where the classes are too small to tell. */
  readonly strength: number | null;
  /**
   * `constant`: it has one value, or none. `id`: it seems to name each row. `group`: it seems to name something that several
   * rows share. `leak`: it gives the label away.
   */
  readonly suspect: 'constant' | 'id' | 'group' | 'leak' | null;
}

const LEAKING_AUC = 0.98;
const LEAKING_SHARE = 0.5;

/** With fewer cells than this, all may differ by chance. */
const FEWEST_FOR_ID = 20;

const ID_NAME = /(^|[^a-zA-Z])(id|ID|Id|uuid|UUID|guid|GUID)$|[a-z](Id|ID)$/;

/** `present` is the column's cells in row order, and `sorted` the same ascending. */
function identifies(
  column: Column,
  present: Float64Array,
  sorted: Float64Array,
  distinct: number,
): 'id' | 'group' | null {
  if (distinct < FEWEST_FOR_ID || 'date' in column || !present.every(Number.isInteger)) return null;
  const unique = distinct >= 0.95 * present.length;
  if (ID_NAME.test(String(column.name))) return unique ? 'id' : 'group';
  if (!unique) return null;
  // Amounts can all differ too, but they neither count up nor fill their range.
  const counts =
    present.every((value, at) => value === sorted[at]) || sorted[sorted.length - 1] - sorted[0] < 2 * distinct;
  return column.kind === 'categorical' || counts ? 'id' : null;
}

function countDistinct(sorted: Float64Array): number {
  let distinct = Math.min(sorted.length, 1);
  for (let i = 1; i < sorted.length; i++) distinct += Number(sorted[i] !== sorted[i - 1]);
  return distinct;
}

export function summarizeColumns({ features, labels }: Dataset, sample: Int32Array): ColumnSummary[] {
  const { matrix } = features;
  const sampled = gatherRows(matrix, sample);
  const measure = strengthMeter(labels, sample);
  return features.columns.map((column, at) => {
    const present = presentCells(matrix, at);
    const sorted = present.slice();
    sortNumbers(sorted);
    const distinct = countDistinct(sorted);
    const missing = matrix.rows - present.length;
    const strength = measure?.(columnOf(sampled, at), column.kind === 'categorical');
    const leaks = strength !== undefined && (strength.auc >= LEAKING_AUC || strength.giveaway >= LEAKING_SHARE);
    const constant = distinct + Number(missing > 0) === 1;
    const suspect = constant ? 'constant' : (identifies(column, present, sorted, distinct) ?? (leaks ? 'leak' : null));
    const kind = distinct === 0 ? 'empty' : column.kind;
    return { name: column.name, kind, missing, distinct, strength: strength?.auc ?? null, suspect };
  });
}
