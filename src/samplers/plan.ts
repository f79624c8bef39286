import { sequence } from '../core/allocate.js';
import type { Label } from '../data/labels.js';
import { type Matrix, pickRows } from '../data/matrix.js';
import { allocateOrigin, type Origin } from '../data/origin.js';
import { type PerRow, pick } from '../data/per-row.js';

export interface ClassCount {
  readonly label: Label;
  readonly before: number;
  readonly after: number;
}

/** The categories that blends take, by seed row. */
export interface Votes {
  /** Input rows, ascending. */
  readonly seeds: Int32Array;
  /** For each seed, a code for each categorical column. */
  readonly codes: Int32Array;
}

/** New rows: copies or blends of input rows, unless `cells` spells them out. */
export interface NewRows extends Origin {
  /** Without them, a blend takes the categories of its nearer parent. */
  readonly votes?: Votes;
  /** Encoded like the input's matrix. Integer columns are rounded later, and what the seed lacks stays missing. */
  readonly cells?: Matrix<Float64Array>;
}

/** New rows for one class. */
export interface Addition extends NewRows {
  /** The class's code. */
  readonly code: number;
}

/** What a sampler decides, as plain data. `buildOutput` turns any plan into the caller's result. */
export interface Plan {
  /** The input rows that stay, ascending. By default, all of them. */
  readonly keep?: Int32Array;
  /** In ascending order of class. A class may have several. */
  readonly additions?: readonly Addition[];
  /** From a method whose labels are no classes: those of the new rows, and what the report counts in their place. */
  readonly relabeled?: { readonly y: PerRow; readonly classes: readonly ClassCount[] };
}

/** The number of rows that a plan makes of an input of `rows` rows. */
export function sizeOf({ keep, additions = [] }: Plan, rows: number): number {
  return additions.reduce((sum, { row }) => sum + row.length, keep?.length ?? rows);
}

/** The origin of each row that a plan makes of an input of `rows` rows. */
export function originOf(plan: Plan, rows: number): Origin {
  const { keep, additions = [] } = plan;
  const origin = allocateOrigin(sizeOf(plan, rows));
  origin.row.set(keep ?? sequence(rows));
  let at = keep?.length ?? rows;
  for (const { row, neighbor, step } of additions) {
    origin.row.set(row, at);
    origin.neighbor.set(neighbor, at);
    origin.step.set(step, at);
    at += row.length;
  }
  return origin;
}

/** Some of the new rows, by position, ascending. */
export function pickNewRows<Made extends NewRows>(made: Made, chosen: Int32Array): Made {
  const { row, neighbor, step, cells } = made;
  if (chosen.length === row.length) return made;
  const origin = { row: pick(row, chosen), neighbor: pick(neighbor, chosen), step: pick(step, chosen) };
  return { ...made, ...origin, cells: cells && pickRows(cells, chosen) };
}
