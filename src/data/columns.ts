import { fail, show } from '../core/errors.js';
import { nearMissOf } from '../core/options.js';
import { checkMissing, isBlank, LARGEST_CELL, plainCell, showRow, typedLike } from './cells.js';
import { compareLabels, type Label, showClasses } from './labels.js';

/** A table's column goes by its name, and a column of arrays or of a matrix by its number. */
export type ColumnName = string | number;

/** What one column of a `Features` matrix means. It is plain data, so a model can save it. */
export type Column =
  /** New rows are rounded in an `integer` column. A `date` is in milliseconds since 1970. */
  | { readonly name: ColumnName; readonly kind: 'numeric'; readonly integer: boolean; readonly date?: true }
  /** A cell is an index into `levels`, which are distinct and ascending. */
  | { readonly name: ColumnName; readonly kind: 'categorical'; readonly levels: readonly Label[] };

/** The columns that the caller singles out. */
export interface Roles {
  readonly categorical?: readonly ColumnName[];
  readonly ignore?: readonly ColumnName[];
  /** The label, weight and group columns. They are no features, but unlike ignored ones, new rows inherit them. */
  readonly carried?: readonly string[];
}

/** The positions of the columns of one kind. */
export function columnsOfKind(columns: readonly Column[], kind: Column['kind']): number[] {
  const positions: number[] = [];
  for (let at = 0; at < columns.length; at++) if (columns[at].kind === kind) positions.push(at);
  return positions;
}

export function allCategorical(columns: readonly Column[]): boolean {
  return columns.every(({ kind }) => kind === 'categorical');
}

/** The position of the column that `field` names. A number counts from 0. */
export function findColumn(names: readonly ColumnName[], wanted: ColumnName, field: string): number {
  const at = typeof wanted === 'number' ? wanted : names.indexOf(wanted);
  if (names[at] !== undefined) return at;
  const numbered = typeof wanted === 'number' || typeof names[0] === 'number';
  const likely = numbered ? undefined : nearMissOf(wanted, names as string[]);
  const known = numbered ? `numbered from 0 to ${names.length - 1}` : showClasses(names);
  const hint = likely === undefined ? `The columns are ${known}.` : `Did you mean ${show(likely)}?`;
  return fail('INVALID_DATA', `${field} names column ${show(wanted)}, but x has no such column. ${hint}`);
}

/** A number as text: plain, with its thousands grouped, with a decimal comma, or infinite. */
const NUMERAL =
  /^[+-]?((\d+(\.\d*)?|\.\d+|\d+,\d+)(e[+-]?\d+)?|\d{1,3}((,\d{3})+(\.\d*)?|(\.\d{3})+,\d+)|inf(inity)?)$/i;
const MISSING_MARK = /^(\?|-|\.|#?n\/?a|nan|null|none)$/i;

const SMALL_LEVELS = 256;

function compareLevels(a: Label, b: Label): number {
  return compareLabels(typeof a, typeof b) || compareLabels(a, b);
}

/** Turns one column's cells into numbers, and learns what kind of column it is on the way. */
export class ColumnReader {
  /** In order of first appearance, until `finish` sorts them. */
  private readonly codes = new Map<Label, number>();
  private numberRow = -1;
  private levelRow = -1;
  private fractional = false;
  /** One more than the code of each small whole number, which is several times faster to look up than a key. */
  private readonly smallCodes: Int32Array;

  constructor(
    readonly name: ColumnName,
    /** Among all of the caller's columns. */
    readonly position: number,
    /** Whether the caller lists it as categorical. */
    readonly declared: boolean,
    private readonly owner: string,
  ) {
    this.smallCodes = new Int32Array(declared ? SMALL_LEVELS : 0);
  }

  read(cell: unknown, row: number): number {
    if (typeof cell !== 'number' || !(Math.abs(cell) <= LARGEST_CELL)) return this.readOther(cell, row);
    if (this.declared) {
      const small = cell & (SMALL_LEVELS - 1);
      if (small !== cell) return this.readOther(cell, row);
      this.smallCodes[small] ||= this.readOther(small, row) + 1;
      return this.smallCodes[small] - 1;
    }
    this.numberRow = row;
    this.fractional ||= !Number.isInteger(cell);
    return cell;
  }

  private readOther(cell: unknown, row: number): number {
    const known = this.codes.get(cell as Label);
    if (known !== undefined) return known;
    if (isBlank(cell)) return Number.NaN;
    if (typeof cell === 'bigint' && plainCell(cell) !== cell) return this.read(Number(cell), row);
    if (typeof cell !== 'string' && typeof cell !== 'boolean' && !(this.declared && Number.isFinite(cell))) {
      checkMissing(cell, row, this.name, this.owner);
    }
    if (this.levelRow < 0) this.levelRow = row;
    this.codes.set(cell as Label, this.codes.size);
    return this.codes.size - 1;
  }

  private checkLevels(levels: readonly Label[]): void {
    const column = `column ${show(this.name)}`;
    const otherwise = `or list ${show(this.name)} in categorical or in ignore`;
    if (this.numberRow >= 0) {
      const mix = `${showRow(this.levelRow, this.owner)} holds ${show(levels[0])}, and row ${this.numberRow} a number`;
      fail('INVALID_DATA', `${column} mixes types: ${mix}. Use null for a missing number, ${otherwise}.`);
    }
    const texts = levels.map((level) => String(level).trim());
    const numeral = texts.find((text) => NUMERAL.test(text));
    if (numeral !== undefined && texts.every((text) => NUMERAL.test(text) || MISSING_MARK.test(text))) {
      const found = `${column} holds numbers as strings, such as ${show(numeral)}`;
      fail('INVALID_DATA', `${found}. Convert them to numbers, ${otherwise}.`);
    }
  }

  /** Describes the column. A categorical one comes with the place of each code that `read` gave among its levels. */
  finish(rounds: boolean): { column: Column; ranks?: Int32Array } {
    const { name, declared } = this;
    const levels = [...this.codes.keys()];
    if (levels.length === 0 && !declared)
      return { column: { name, kind: 'numeric', integer: rounds && !this.fractional } };
    if (!declared) this.checkLevels(levels);
    const ranks = new Int32Array(levels.length);
    for (const [sorted, level] of levels.sort(compareLevels).entries()) ranks[this.codes.get(level) as number] = sorted;
    return { column: { name, kind: 'categorical', levels }, ranks };
  }
}

/** The caller's columns, sorted by role. */
export interface Layout {
  /** One for each feature, in the caller's order. */
  readonly readers: readonly ColumnReader[];
  /** The positions of the columns that new rows leave empty. */
  readonly ignored: readonly number[];
}

export function layOut(names: readonly ColumnName[], roles: Roles, owner: string): Layout {
  const [categorical, ignore, carried] = (['categorical', 'ignore', 'carried'] as const).map(
    (role) => new Set(roles[role]?.map((wanted) => findColumn(names, wanted, role))),
  );
  const readers = names.flatMap((name, at) =>
    ignore.has(at) || carried.has(at) ? [] : [new ColumnReader(name, at, categorical.has(at), owner)],
  );
  if (readers.length === 0 && names.length > 0) {
    fail('INVALID_DATA', `${owner} has no columns left once the label and the ignored ones are set aside.`);
  }
  return { readers, ignored: [...ignore].filter((at) => !carried.has(at)) };
}

/** A cell of a `Features` matrix as the caller would write it. `like` is the seed row's cell, which may be a bigint. */
export function decodeCell(column: Column, cell: number, like: unknown): Label | bigint {
  return typedLike(like, column.kind === 'numeric' ? cell : column.levels[cell]);
}
