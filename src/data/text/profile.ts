import { show } from '../../core/errors.js';
import { LARGEST_CELL } from '../cells.js';
import { DateEvidence, type DateOrder } from './dates.js';
import { plainSpelling } from './levels.js';
import { type DecimalMark, PLAIN_NUMERAL, readNumeral, unitOf } from './numerals.js';
import type { Spelling } from './options.js';
import { OTHER, WHOLE, WITH_POINT } from './plain-cells.js';
import { type Batch, detach, textOf } from './sheet.js';

/** What a column of a file holds, judged on all of its cells. */
export interface FileColumn {
  readonly name: string;
  readonly type: 'integer' | 'number' | 'boolean' | 'date' | 'text' | 'empty';
  readonly decimal: DecimalMark;
  /** For dates such as 01/02/2024. */
  readonly dateOrder?: DateOrder;
  /** Whether its numbers carry a currency or percent sign. */
  readonly hasUnit: boolean;
  readonly missing: number;
  /** Why it could be read in two ways. It is then text, and is refused as a feature unless it is declared categorical. */
  readonly doubt?: string;
  /** Whether the doubt is over the spelling of words, the only one that matters to a column of classes. */
  readonly caseInDoubt?: boolean;
}

/** These could be words, such as "None" for no damage, so they are missing only among numbers and dates. */
export const MISSING_NUMBER = /^(?:-+|[–—.]|#?n\.?\/?a\.?|nan|null|none)$/i;

/** What pandas and MySQL write for no date. */
export const MISSING_DATE = /^(?:NaT|0000-00-00(?: 00:00:00)?)$/;

/** Leading zeros, or more digits than a float holds, make a whole number a code. */
const CODE = /^(?:0\d+|[+-]?\d{16,})$/;
const SMALL_INTEGER = /^-?(?:0|[1-9]\d{0,14})$/;
const BOOLEAN = /^(?:true|false)$/i;

/** Past this many values a column is names or free text, in which letter case may well differ. */
const MOST_LEVELS = 200;

/** Gathers the evidence on one column, in constant memory. */
export class Profile {
  numbers = 0;
  /** The first cell that is a number only with this decimal mark, and where it is. */
  readonly proof: Partial<Record<DecimalMark, string>> = {};
  readonly dates = new DateEvidence();
  private readonly fractional = { '.': false, ',': false };
  private words = 0;
  private booleans = 0;
  private dashes = 0;
  private noDates = 0;
  private coded = false;
  private firstWord?: string;
  /** A cell such as 1,234, whose value depends on the decimal mark. */
  private twoWay?: { readonly cell: string; readonly mark: string };
  private readonly units = new Map<string, string>();
  /** By plain spelling. */
  private readonly levels = new Map<string, string>();
  /** Cells, as typed, that have been found to be words. */
  private readonly knownWords = new Set<unknown>();
  private caseClash?: string;

  constructor(private readonly missing: ReadonlySet<string>) {}

  /** Counts a cell as `PlainCells` read it, unless its text could show something new. */
  addPlain(kind: number, value: number): boolean {
    if (kind === OTHER) return false;
    if (kind !== WHOLE) {
      const isPoint = kind === WITH_POINT;
      if ((isPoint ? this.proof['.'] : this.proof[',']) === undefined) return false;
      if (!(isPoint ? this.fractional['.'] : this.fractional[',']) && value % 1 !== 0) return false;
    }
    this.numbers++;
    return true;
  }

  add(cell: unknown, batch: Batch, index: number): void {
    if (typeof cell === 'number' && Math.abs(cell) <= LARGEST_CELL) {
      this.numbers++;
      if (!Number.isInteger(cell)) this.fractional['.'] = this.fractional[','] = true;
      return;
    }
    if (cell instanceof Date) {
      this.dates.count++;
      return;
    }
    if (this.words > 0 && this.levels.size <= MOST_LEVELS && this.knownWords.has(cell)) {
      this.words++;
      return;
    }
    const text = (typeof cell === 'string' ? cell : textOf(cell)).trim();
    if (text === '' || this.missing.has(text)) return;
    // After a fraction with a decimal point, no other plain number shows anything new.
    const settled = this.fractional['.'] && this.proof['.'] !== undefined;
    if ((settled ? PLAIN_NUMERAL : SMALL_INTEGER).test(text)) this.numbers++;
    else this.addUnusual(cell, text, () => detach(`${show(text)} on ${batch.place(index)}`));
  }

  private addUnusual(cell: unknown, text: string, locate: () => string): void {
    if (this.dates.add(text, locate)) return;
    const point = readNumeral(text, '.');
    const comma = readNumeral(text, ',');
    if (Number.isNaN(point) && Number.isNaN(comma)) {
      if (MISSING_NUMBER.test(text)) this.dashes++;
      else if (BOOLEAN.test(text)) this.booleans++;
      else if (MISSING_DATE.test(text)) this.noDates++;
      else this.addWord(cell, text, locate);
      return;
    }
    this.numbers++;
    this.coded ||= CODE.test(text);
    this.fractional['.'] ||= point % 1 !== 0;
    this.fractional[','] ||= comma % 1 !== 0;
    if (Number.isNaN(comma)) this.proof['.'] ??= locate();
    else if (Number.isNaN(point)) this.proof[','] ??= locate();
    else if (point !== comma) this.twoWay ??= { cell: locate(), mark: text.includes(',') ? ',' : '.' };
    const unit = unitOf(text);
    if (unit !== '' && !this.units.has(unit)) this.units.set(unit, locate());
  }

  private addWord(cell: unknown, text: string, locate: () => string): void {
    this.words++;
    this.firstWord ??= locate();
    if (this.levels.size > MOST_LEVELS) return;
    if (typeof cell === 'string' && this.knownWords.size < 2 * MOST_LEVELS) this.knownWords.add(detach(cell));
    const word = text.normalize();
    const plain = plainSpelling(word);
    const other = this.levels.get(plain);
    if (other === undefined) this.levels.set(detach(plain), detach(word));
    else if (other !== word) {
      const how = other.toLowerCase() === word.toLowerCase() ? 'letter case' : 'a final period or the width of letters';
      this.caseClash ??= `${how}: ${show(other)}, and ${locate()}`;
    }
  }

  /** Whether most of its cells are numbers. Only such a column says anything of the file's decimal mark. */
  get numeric(): boolean {
    return this.numbers > this.others;
  }

  private get others(): number {
    return this.words + this.booleans + this.dates.count + this.noDates;
  }

  /** Whether most of its cells are dates. Those that could be versions count only if all the rest are dates too. */
  get dated(): boolean {
    const { count, versions } = this.dates;
    const strays = this.numbers + this.words + this.booleans;
    return count - versions > (strays > 0 ? strays + versions : 0);
  }

  private finishDates(name: string, rows: number, usual: Spelling, given: Spelling): FileColumn {
    const strays = this.numbers + this.words + this.booleans;
    const stray = this.firstWord ?? (this.numbers > 0 ? 'numbers' : 'true or false');
    const { order, doubt }: ReturnType<DateEvidence['settle']> =
      strays > 0
        ? { doubt: `holds dates, but also ${stray}. Correct that, or name it in the option "missing"` }
        : this.dates.settle(usual.dateOrder, given.dateOrder);
    const missing = rows - this.dates.count - (doubt === undefined ? 0 : strays + this.dashes + this.noDates);
    const decimal = given.decimal ?? usual.decimal ?? '.';
    const type = doubt === undefined ? 'date' : 'text';
    return { name, type, decimal, dateOrder: order, hasUnit: false, missing, doubt, caseInDoubt: false };
  }

  private doubtAbout(decimal: DecimalMark | undefined, given: DecimalMark | undefined): string | undefined {
    const { proof, twoWay, units } = this;
    if (!this.numeric) {
      if (this.caseClash === undefined || this.levels.size > MOST_LEVELS) return undefined;
      return `has values that differ only in ${this.caseClash}. Spell them alike`;
    }
    if (this.others > 0) {
      const word = this.firstWord ?? (this.booleans > 0 ? 'true or false' : 'a date');
      return `holds numbers, but also ${word}. Correct that cell, or name it in the option "missing"`;
    }
    if (proof['.'] && proof[',']) return `mixes decimal marks: ${proof['.']}, and ${proof[',']}. Use one of them`;
    const against = given && proof[given === '.' ? ',' : '.'];
    if (against) return `holds ${against}, which is no number with the decimal mark "${given}". Correct it`;
    if (units.size > 1) return `mixes units: ${[...units.values()].slice(0, 2).join(', and ')}. Use one of them`;
    if (twoWay === undefined || decimal !== undefined) return undefined;
    return `holds ${twoWay.cell}, where "${twoWay.mark}" could mark decimals or thousands. Give the option "decimal"`;
  }

  /** `usual` is what the file as a whole shows, and `given` is the caller's. */
  finish(name: string, rows: number, usual: Spelling, given: Spelling): FileColumn {
    if (this.dated) return this.finishDates(name, rows, usual, given);
    const known = given.decimal ?? (this.proof['.'] ? '.' : this.proof[','] ? ',' : usual.decimal);
    const doubt = this.doubtAbout(known, given.decimal);
    const decimal = known ?? '.';
    const { others } = this;
    let type: FileColumn['type'] = 'text';
    if (this.numbers + others + this.dashes === 0) type = 'empty';
    else if (this.numbers + this.dashes === 0 && others === this.booleans) type = 'boolean';
    else if (this.numeric && doubt === undefined) {
      type = this.fractional[decimal] ? 'number' : this.coded ? 'text' : 'integer';
    }
    const missing = rows - this.numbers - others - (type === 'text' ? this.dashes : 0);
    return {
      name,
      type,
      decimal,
      hasUnit: this.units.size > 0,
      missing,
      doubt,
      caseInDoubt: doubt !== undefined && !this.numeric,
    };
  }
}
