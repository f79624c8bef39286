import { count, fail, show } from '../../core/errors.js';
import type { TextSettings } from './options.js';
import { type FileColumn, Profile } from './profile.js';
import type { Batch, Sheet } from './sheet.js';

/** A file's columns, with their types. */
export interface Schema {
  readonly sheet: Sheet;
  readonly columns: readonly FileColumn[];
  /** The cells that count as missing, besides blank ones. */
  readonly marks: ReadonlySet<string>;
}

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
    for (let index = 0; index < batch.rows.length; index++) {
      const row = batch.rows[index];
      const cells = sheet.cellsOf(row);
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
    const { profiles, rows, marks } = this;
    if (rows === 0) fail('INVALID_DATA', 'it has no rows of data.');
    const proven = (['.', ','] as const).filter((mark) => profiles.some((own) => own.numeric && own.proof[mark]));
    // Semicolons are the habit of those who write decimal commas, but not only theirs.
    const customary = proven.length === 0 && sheet.dialect?.separator !== ';' ? '.' : undefined;
    const usual = proven.length === 1 ? proven[0] : customary;
    const columns = profiles.map((profile, at) => profile.finish(sheet.names[at], rows, usual, this.settings.decimal));
    return { sheet, columns, marks };
  }
}
