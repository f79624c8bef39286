import { count, fail, show } from '../../core/errors.js';
import { isNumeral } from './numerals.js';
import type { Spelling, TextSettings } from './options.js';
import { type FileColumn, Profile } from './profile.js';
import { inClass } from './rows.js';
import type { Batch, Sheet } from './sheet.js';

/** A file's columns, with their types. */
export interface Schema {
  readonly sheet: Sheet;
  readonly columns: readonly FileColumn[];
  /** The cells that count as missing, besides blank ones. */
  readonly marks: ReadonlySet<string>;
  /** What the caller gave, or else what the cells prove. */
  readonly spelling: Spelling;
}

/** Engines limit the size of a regular expression. */
const WIDEST_SHORTCUT = 2000;

/**
 * Matches a row with no quotes that has a plain number in each of the `settled` columns, and captures its other cells.
 * One match is several times faster than cutting the row into cells and testing each.
 */
function shortcutFor(separator: string, settled: readonly boolean[]): RegExp | undefined {
  if (!settled.includes(true) || settled.length > WIDEST_SHORTCUT || /[\w.+-]/.test(separator)) return undefined;
  const cells = settled.map((is) => (is ? '-?\\d+(?:\\.\\d+)?(?:e[+-]?\\d+)?' : `([^"${inClass(separator)}]*)`));
  return new RegExp(`^${cells.join(`[${inClass(separator)}]`)}$`);
}

/** What the columns agree on, or `otherwise` if they show nothing. */
const soleOf = <Value>(shown: readonly Value[], otherwise?: Value) =>
  shown.length > 1 ? undefined : (shown[0] ?? otherwise);

/** Checks every row of a file and learns the type of each column, holding no row. */
export class Survey {
  rows = 0;
  readonly marks: ReadonlySet<string>;
  private readonly profiles: Profile[] = [];

  constructor(private readonly settings: TextSettings) {
    this.marks = new Set(settings.missing);
  }

  /** Returns the cells of the column at `watched`, if one is given. */
  add(sheet: Sheet, batch: Batch, watched = -1): unknown[] {
    const picked: unknown[] = [];
    const { profiles } = this;
    const width = sheet.names.length;
    while (profiles.length < width) profiles.push(new Profile(this.marks));
    const settled = profiles.map((profile, at) => profile.settled && at !== watched);
    const open = [...settled.keys()].filter((at) => !settled[at]);
    const shortcut = this.settings.missing.some(isNumeral)
      ? undefined
      : sheet.dialect && shortcutFor(sheet.dialect.separator, settled);
    let matched = 0;
    for (let index = 0; index < batch.rows.length; index++) {
      const row = batch.rows[index];
      const captured = shortcut?.exec(row as string);
      if (captured) {
        matched++;
        for (let at = 0; at < open.length; at++) {
          profiles[open[at]].add(captured[at + 1], batch, index);
          if (open[at] === watched) picked.push(captured[at + 1]);
        }
        continue;
      }
      const cells = sheet.cellsOf(row);
      if (cells.length !== width && typeof row === 'string') {
        const found = `${batch.place(index)}, ${show(row)}, has ${count(cells.length, 'cell')}`;
        const hint = cells.length > width ? 'Quote any cell that holds the separator.' : 'Complete it, or remove it.';
        fail('INVALID_DATA', `${found}, but the table has ${count(width, 'column')}. ${hint}`);
      }
      for (let position = 0; position < cells.length; position++) profiles[position].add(cells[position], batch, index);
      if (watched >= 0) picked.push(cells[watched]);
    }
    for (const [at, is] of settled.entries()) if (is) profiles[at].numbers += matched;
    this.rows += batch.rows.length;
    return picked;
  }

  finish(sheet: Sheet): Schema {
    const { profiles, rows, marks, settings } = this;
    if (rows === 0) fail('INVALID_DATA', 'it has no rows of data.');
    const proven = (['.', ','] as const).filter((mark) => profiles.some((own) => own.numeric && own.proof[mark]));
    // Semicolons are the habit of those who write decimal commas, but not only theirs.
    const customary = proven.length === 0 && sheet.dialect?.separator !== ';' ? '.' : undefined;
    const orders = [...new Set(profiles.flatMap(({ dated, dates }) => (dated && dates.proven) || []))];
    const like = settings.like?.separator === sheet.dialect?.separator ? settings.like : undefined;
    const spelling = {
      decimal: settings.decimal ?? soleOf(proven, like?.decimal),
      dateOrder: settings.dateOrder ?? soleOf(orders, like?.dateOrder),
    };
    const usual = { ...spelling, decimal: spelling.decimal ?? customary };
    const columns = profiles.map((profile, at) => profile.finish(sheet.names[at], rows, usual, settings));
    return { sheet, columns, marks, spelling };
  }
}
