import { count, fail, show } from '../../core/errors.js';
import { checkWidth } from './limits.js';
import type { Spelling, TextSettings } from './options.js';
import { PlainCells } from './plain-cells.js';
import { type FileColumn, Profile } from './profile.js';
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
    checkWidth(width);
    while (profiles.length < width) profiles.push(new Profile(this.marks));
    const plain = PlainCells.of(sheet, this.marks);
    for (let index = 0; index < batch.rows.length; index++) {
      const row = batch.rows[index];
      if (batch.cells?.[index] === undefined && plain?.scan(row)) {
        const { kinds, values } = plain;
        for (let at = 0; at < width; at++) {
          if (!profiles[at].addPlain(kinds[at], values[at])) profiles[at].add(plain.text(at), batch, index);
        }
        if (watched >= 0) picked.push(plain.text(watched));
        continue;
      }
      const cells = batch.cells?.[index] ?? sheet.cellsOf(row);
      if (cells.length !== width && typeof row === 'string') {
        const found = `${batch.place(index)}, ${show(row)}, has ${count(cells.length, 'cell')}`;
        const hint = cells.length > width ? 'Quote any cell that holds the separator.' : 'Complete it, or remove it.';
        fail('INVALID_DATA', `${found}, but the table has ${count(width, 'column')}. ${hint}`);
      }
      for (let position = 0; position < cells.length; position++) profiles[position].add(cells[position], batch, index);
      if (watched >= 0) picked.push(cells[watched]);
    }
    this.rows += batch.rows.length;
    return picked;
  }

  finish(sheet: Sheet): Schema {
    const { profiles, rows, marks, settings } = this;
    if (rows === 0) fail('INVALID_DATA', 'it has no rows of data.');
    const proven = (['.', ','] as const).filter((mark) => profiles.some((own) => own.numeric && own.proof[mark]));
    // Semicolons are the habit of those who write decimal commas, but not only theirs.
    const customary = proven.length === 0 && sheet.dialect?.separator !== ';' ? '.' : undefined;
    const like = settings.like?.separator === sheet.dialect?.separator ? settings.like : undefined;
    const orders = [...new Set(profiles.flatMap(({ dated, dates }) => (dated && dates.proven(like?.dateOrder)) || []))];
    const spelling = {
      decimal: settings.decimal ?? soleOf(proven, like?.decimal),
      dateOrder: settings.dateOrder ?? soleOf(orders, like?.dateOrder),
    };
    const usual = { ...spelling, decimal: spelling.decimal ?? customary };
    const columns = profiles.map((profile, at) => profile.finish(sheet.names[at], rows, usual, settings));
    return { sheet, columns, marks, spelling };
  }
}
