/** Spells a sampler's new rows as the file spells its own. */
import { rowsWithLevels } from '../arrow.js';
import type { Layout } from '../columns.js';
import type { Label } from '../labels.js';
import type { Block, Features } from '../source.js';
import { writeNumeral } from './numerals.js';
import type { FileColumn } from './profile.js';
import { cellQuoter } from './rows.js';
import type { Row } from './sheet.js';
import type { Schema } from './survey.js';

/** True and false take the letter case of the seed's own. */
function spellWord(value: string | boolean, seed: string): string {
  if (typeof value === 'string') return value;
  const word = `${value}`;
  return /[UL]/.test(seed) ? word.toUpperCase() : /[TF]/.test(seed) ? word[0].toUpperCase() + word.slice(1) : word;
}

/** `value` as a cell like `seed`: a bigint if that is one, and text with its spaces, decimal mark and unit. */
export function spellLike(seed: unknown, value: Label, { decimal, hasUnit }: FileColumn): unknown {
  if (typeof seed !== 'string') return typeof seed === 'bigint' && Number.isInteger(value) ? BigInt(value) : value;
  const text =
    typeof value === 'number' ? writeNumeral(value, decimal, hasUnit ? seed : undefined) : spellWord(value, seed);
  const bare = seed.trim();
  return bare === seed || bare === '' ? text : seed.replace(bare, () => text);
}

/** How cells become a row of the file's own kind: each goes through `quote`, and then all through `join`. */
export function rowMaker({ sheet: { dialect } }: Schema): {
  quote(cell: unknown): unknown;
  join(cells: unknown[]): Row;
} {
  if (dialect === undefined) return { quote: (cell) => cell, join: (cells) => cells };
  return { quote: cellQuoter(dialect.separator), join: (cells) => cells.join(dialect.separator) };
}

/** Gives `Source.write` for `rows`, which `features` encodes: the rows `seeds`, with new ones written over them. */
export function rowSpeller(schema: Schema, rows: readonly Row[], layout: Layout, { matrix, columns }: Features) {
  const { sheet } = schema;
  const { quote, join } = rowMaker(schema);
  const holders: Int32Array[] = [];
  // Text is spelled from its meaning, so that it cannot depend on which other rows are at hand.
  const category = (seed: unknown, column: number, code: number, levels: readonly Label[]) => {
    const { position } = layout.readers[column];
    if (typeof seed === 'string') return spellLike(seed, levels[code], schema.columns[position]);
    holders[column] ??= rowsWithLevels(matrix, column, levels.length);
    return sheet.cellsOf(rows[holders[column][code]])[position];
  };
  const printsBare = layout.readers.map(({ position }, column) => {
    const { decimal, hasUnit } = schema.columns[position];
    const isSafe = sheet.dialect !== undefined && !/[\w.+-]/.test(sheet.dialect.separator);
    return isSafe && columns[column].kind === 'numeric' && decimal === '.' && !hasUnit;
  });

  // A new row keeps its seed's date, which is sure to be a working day or the first of a month if all the others are.
  const isDate = layout.readers.map(({ position, declared }) => !declared && schema.columns[position].type === 'date');

  /** What all the new rows of one seed share. Printing numbers is most of the work, so the rest is done once. */
  const spellerOf = (seed: number) => {
    const own = sheet.cellsOf(rows[seed]);
    const inherited = own.map(quote);
    for (const position of layout.ignored) inherited[position] = sheet.dialect ? '' : null;
    const bare = layout.readers.map(
      ({ position }, column) => printsBare[column] && !/\s/.test(own[position] as string),
    );
    return (cells: Float64Array, from: number) => {
      const made = inherited.slice();
      for (let column = 0; column < columns.length; column++) {
        const cell = cells[from + column];
        if (isDate[column] || Number.isNaN(cell) || cell === matrix.data[seed * matrix.columns + column]) continue;
        const { position } = layout.readers[column];
        const described = columns[column];
        if (bare[column]) made[position] = `${cell}`;
        else if (described.kind === 'numeric')
          made[position] = quote(spellLike(own[position], cell, schema.columns[position]));
        else made[position] = quote(category(own[position], column, cell, described.levels));
      }
      return join(made);
    };
  };
  return (seeds: Int32Array, synthetic: Iterable<Block>): Row[] => {
    const written = Array.from(seeds, (row) => rows[row]);
    for (const { at, cells } of synthetic) {
      let spell = spellerOf(seeds[at]);
      for (let index = 0, to = at; index < cells.rows; index++, to++) {
        // A seed's new rows come together.
        if (index > 0 && seeds[to] !== seeds[to - 1]) spell = spellerOf(seeds[to]);
        written[to] = spell(cells.data, index * cells.columns);
      }
    }
    return written;
  };
}
