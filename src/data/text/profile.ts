import { show } from '../../core/errors.js';
import { LARGEST_CELL } from '../cells.js';
import { type DecimalMark, PLAIN_NUMERAL, readNumeral, unitOf } from './numerals.js';
import { type Batch, detach, textOf } from './sheet.js';

/** What a column of a file holds, judged on all of its cells. */
export interface FileColumn {
  readonly name: string;
  readonly type: 'integer' | 'number' | 'boolean' | 'text' | 'empty';
  readonly decimal: DecimalMark;
  /** Whether its numbers carry a currency or percent sign. */
  readonly hasUnit: boolean;
  readonly missing: number;
  /** Why it could be read in two ways. It is then text, and is refused as a feature unless it is declared categorical. */
  readonly doubt?: string;
  /** Whether the doubt is over letter case, the only one that matters to a column of classes. */
  readonly caseInDoubt?: boolean;
}

/** These could be words, such as "None" for no damage, so they are missing only among numbers. */
export const MISSING_NUMBER = /^(?:-+|[–—.]|#?n\.?\/?a\.?|nan|null|none)$/i;

/** Leading zeros, or more digits than a float holds, make a whole number a code. */
const CODE = /^(?:0\d+|[+-]?\d{16,})$/;
const SMALL_INTEGER = /^-?(?:0|[1-9]\d{0,14})$/;
const BOOLEAN = /^(?:true|false)$/i;

/** Past this many values a column is names or free text, in which letter case may well differ. */
export const MOST_LEVELS = 200;

/** Gathers the evidence on one column, in constant memory. */
export class Profile {
  numbers = 0;
  /** The first cell that is a number only with this decimal mark, and where it is. */
  readonly proof: Partial<Record<DecimalMark, string>> = {};
  private readonly fractional = { '.': false, ',': false };
  private words = 0;
  private booleans = 0;
  private dashes = 0;
  private coded = false;
  private firstWord?: string;
  /** A cell such as 1,234, whose value depends on the decimal mark. */
  private twoWay?: { readonly cell: string; readonly mark: string };
  private readonly units = new Map<string, string>();
  /** By lower case. */
  private readonly levels = new Map<string, string>();
  private caseClash?: string;

  constructor(private readonly missing: ReadonlySet<string>) {}

  /** Whether it has seen fractions with a decimal point, so that one more plain number would show nothing new. */
  get settled(): boolean {
    return this.fractional['.'] && this.proof['.'] !== undefined;
  }

  add(cell: unknown, batch: Batch, index: number): void {
    if (typeof cell === 'number' && Math.abs(cell) <= LARGEST_CELL) {
      this.numbers++;
      if (!Number.isInteger(cell)) this.fractional['.'] = this.fractional[','] = true;
      return;
    }
    const text = (typeof cell === 'string' ? cell : textOf(cell)).trim();
    if (text === '' || this.missing.has(text)) return;
    if ((this.settled ? PLAIN_NUMERAL : SMALL_INTEGER).test(text)) this.numbers++;
    else if (this.levels.get(text.toLowerCase()) === text) this.words++;
    else this.addUnusual(text, () => detach(`${show(text)} on ${batch.place(index)}`));
  }

  private addUnusual(text: string, locate: () => string): void {
    const point = readNumeral(text, '.');
    const comma = readNumeral(text, ',');
    if (Number.isNaN(point) && Number.isNaN(comma)) {
      if (MISSING_NUMBER.test(text)) this.dashes++;
      else if (BOOLEAN.test(text)) this.booleans++;
      else this.addWord(text.normalize(), locate);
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

  private addWord(word: string, locate: () => string): void {
    this.words++;
    this.firstWord ??= locate();
    if (this.levels.size > MOST_LEVELS) return;
    const other = this.levels.get(word.toLowerCase());
    if (other === undefined) this.levels.set(detach(word.toLowerCase()), detach(word));
    else if (other !== word) this.caseClash ??= `${show(other)}, and ${locate()}`;
  }

  /** Whether most of its cells are numbers. Only such a column says anything of the file's decimal mark. */
  get numeric(): boolean {
    return this.numbers > this.words + this.booleans;
  }

  private doubtAbout(decimal: DecimalMark | undefined, given: DecimalMark | undefined): string | undefined {
    const { proof, twoWay, units } = this;
    if (!this.numeric) {
      if (this.caseClash === undefined || this.levels.size > MOST_LEVELS) return undefined;
      return `has values that differ only in letter case: ${this.caseClash}. Spell them alike`;
    }
    if (this.words + this.booleans > 0) {
      const word = this.firstWord ?? 'true or false';
      return `holds numbers, but also ${word}. Correct that cell, or name it in the option "missing"`;
    }
    if (proof['.'] && proof[',']) return `mixes decimal marks: ${proof['.']}, and ${proof[',']}. Use one of them`;
    const against = given && proof[given === '.' ? ',' : '.'];
    if (against) return `holds ${against}, which is no number with the decimal mark "${given}". Correct it`;
    if (units.size > 1) return `mixes units: ${[...units.values()].slice(0, 2).join(', and ')}. Use one of them`;
    if (twoWay === undefined || decimal !== undefined) return undefined;
    return `holds ${twoWay.cell}, where "${twoWay.mark}" could mark decimals or thousands. Give the option "decimal"`;
  }

  /** `usual` is the decimal mark of the file as a whole, if it shows one, and `given` is the caller's. */
  finish(name: string, rows: number, usual?: DecimalMark, given?: DecimalMark): FileColumn {
    const known = given ?? (this.proof['.'] ? '.' : this.proof[','] ? ',' : usual);
    const doubt = this.doubtAbout(known, given);
    const decimal = known ?? '.';
    const others = this.words + this.booleans;
    let type: FileColumn['type'] = 'text';
    if (this.numbers + others + this.dashes === 0) type = 'empty';
    else if (this.numbers + this.words + this.dashes === 0) type = 'boolean';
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
