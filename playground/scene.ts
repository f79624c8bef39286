/** Turns a table and its resampling into the marks of a plot. */
import type { FileTable } from '../src/data/text/table.js';
import type { Label, Origin } from '../src/index.js';

export interface Mark {
  readonly kind: 'kept' | 'added' | 'removed';
  readonly x: number;
  readonly y: number;
  readonly label: Label;
  /** The input row that it is, or for a new row its seed. */
  readonly row: number;
  /** The marks of a new row's parents: one for a copy, and two for a blend. */
  readonly parents: readonly Mark[];
  readonly step: number;
}

export interface Axis {
  readonly name: string;
  /** For a column of words, the word at each whole number. */
  readonly levels?: readonly Label[];
}

export interface Scene {
  readonly marks: readonly Mark[];
  readonly inputRows: number;
  readonly axes: readonly Axis[];
  /** From the largest class to the smallest, each with the CSS variable that holds its color. */
  readonly colors: ReadonlyMap<Label, string>;
}

const cellsOf = (table: FileTable, name: string) => table.values(table.names.indexOf(name));

export function tally<Value>(values: readonly Value[]): Map<Value, number> {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

function colorsOf(labels: readonly Label[]): Map<Label, string> {
  const bySize = [...tally(labels)].sort(([, a], [, b]) => b - a);
  return new Map(
    bySize.map(([label], at) => [label, at > 0 && at === bySize.length - 1 ? '--rare' : `--class-${at % 5}`]),
  );
}

function axisOf(table: FileTable, name: string): Axis {
  const cells = [...new Set(cellsOf(table, name))].filter((cell) => cell !== null);
  return { name, levels: cells.every((cell) => typeof cell === 'number') ? undefined : cells.sort() };
}

/** A missing cell has no place, which is `NaN`. */
function placesOf(table: FileTable, { name, levels }: Axis): number[] {
  const codes = new Map(levels?.map((level, code) => [level, code]));
  return cellsOf(table, name).map((cell) => (cell === null ? Number.NaN : (codes.get(cell) ?? Number(cell))));
}

export interface Outcome {
  readonly x: FileTable;
  readonly origin: Origin;
}

/** Without an outcome, every row is kept. */
export function sceneOf(table: FileTable, label: string, names: readonly string[], outcome?: Outcome): Scene {
  const axes = names.map((name) => axisOf(table, name));
  const labels = cellsOf(table, label) as Label[];
  const [xs, ys] = axes.map((axis) => placesOf(table, axis));
  const kind = outcome ? 'removed' : 'kept';
  const marks = labels.map((label, row): Mark => ({ kind, x: xs[row], y: ys[row], label, row, parents: [], step: 0 }));
  if (outcome !== undefined) {
    const { row, neighbor, step } = outcome.origin;
    const [newXs, newYs] = axes.map((axis) => placesOf(outcome.x, axis));
    // Kept rows come first, unchanged and in order. A new row that is no blend differs from its seed, or repeats it.
    let at = 0;
    const isKept = () =>
      neighbor[at] < 0 && (at === 0 || row[at] > row[at - 1]) && outcome.x.rows[at] === table.rows[row[at]];
    for (; at < row.length && isKept(); at++) marks[row[at]] = { ...marks[row[at]], kind: 'kept' };
    for (; at < row.length; at++) {
      const parents = [row[at], neighbor[at]].filter((parent) => parent >= 0).map((parent) => marks[parent]);
      marks.push({ ...parents[0], kind: 'added', x: newXs[at], y: newYs[at], parents, step: step[at] });
    }
  }
  return { marks, inputRows: labels.length, axes, colors: colorsOf(labels) };
}

export function describeMark({ kind, label, row, parents, step }: Mark): string {
  if (kind !== 'added') return `Row ${row + 1}, of class ${label}, was ${kind}.`;
  if (parents.length === 1) return `A new row of class ${label}, made from row ${row + 1}.`;
  return `A new row of class ${label}, ${Math.round(100 * step)}% of the way from row ${row + 1} to row ${parents[1].row + 1}.`;
}
