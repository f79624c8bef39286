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

/** A row of the file's own kind that has these cells. */
export function rowMaker({ sheet: { dialect } }: Schema): (cells: unknown[]) => Row {
  if (dialect === undefined) return (cells) => cells;
  const quote = cellQuoter(dialect.separator);
  return (cells) => (cells as string[]).map(quote).join(dialect.separator);
}

/** Gives `Source.write` for `rows`, which `features` encodes: the rows `seeds`, with new ones written over them. */
export function rowSpeller(schema: Schema, rows: readonly Row[], layout: Layout, { matrix, columns }: Features) {
  const { sheet } = schema;
  const makeRow = rowMaker(schema);
  const holders: Int32Array[] = [];
  // Text is spelled from its meaning, so that it cannot depend on which other rows are at hand. A date is copied.
  const category = (seed: unknown, column: number, code: number, levels: readonly Label[]) => {
    const { position } = layout.readers[column];
    if (typeof seed === 'string') return spellLike(seed, levels[code], schema.columns[position]);
    holders[column] ??= rowsWithLevels(matrix, column, levels.length);
    return sheet.cellsOf(rows[holders[column][code]])[position];
  };
  const spell = (seed: number, own: readonly unknown[], cells: Float64Array, from: number) => {
    const made = own.slice();
    for (const position of layout.ignored) made[position] = sheet.dialect ? '' : null;
    for (let column = 0; column < columns.length; column++) {
      const cell = cells[from + column];
      if (Number.isNaN(cell) || cell === matrix.data[seed * matrix.columns + column]) continue;
      const { position } = layout.readers[column];
      const described = columns[column];
      made[position] =
        described.kind === 'numeric'
          ? spellLike(own[position], cell, schema.columns[position])
          : category(own[position], column, cell, described.levels);
    }
    return makeRow(made);
  };
  return (seeds: Int32Array, synthetic: Iterable<Block>): Row[] => {
    const written = Array.from(seeds, (row) => rows[row]);
    let own: readonly unknown[] = [];
    for (const { at, cells } of synthetic) {
      for (let index = 0, to = at; index < cells.rows; index++, to++) {
        // A seed's new rows come together.
        if (index === 0 || seeds[to] !== seeds[to - 1]) own = sheet.cellsOf(written[to]);
        written[to] = spell(seeds[to], own, cells.data, index * cells.columns);
      }
    }
    return written;
  };
}
