import Papa from 'papaparse';
import { fail } from '../../core/errors.js';
import { isNumeral } from './numerals.js';

/** What divides delimited text into cells and rows. */
export interface Marks {
  readonly separator: string;
  readonly newline: '\n' | '\r\n' | '\r';
}

/** Rows as they were typed, without their line endings, and the line that each starts on. */
export interface TypedRows {
  readonly rows: string[];
  readonly lines: number[];
}

/** A longer row is taken for a quote that never closes, rather than swallowing the rest of a large file. */
const LONGEST_ROW = 2 ** 26;

/** Rows are cut at `\n` whether or not `\r` comes before it, so a file may mix the two. */
const breakOf = ({ newline }: Marks) => (newline === '\r' ? '\r' : '\n');

/** A character as it must be written between the brackets of a regular expression. */
export const inClass = (character: string) => character.replace(/[\\\]^-]/, '\\$&');

/** Gives a row's cells, without their quotes but with their spaces. */
export function cellSplitter(marks: Marks): (row: string) => string[] {
  const { separator } = marks;
  const parser = new Papa.Parser({ delimiter: separator, newline: breakOf(marks) });
  const spacedQuote = new RegExp(`(^|[${inClass(separator)}]) +"`, 'g');
  return (row) => {
    if (!row.includes('"')) return row.split(separator);
    const cells: string[] = parser.parse(row, 0, false).data[0];
    if (!cells.some((cell) => cell[0] === ' ' && cell.trimStart()[0] === '"')) return cells;
    // In `1, "a, b"` the space hides the quote from the parser.
    const { data, errors } = parser.parse(row.replace(spacedQuote, '$1"'), 0, false);
    return errors.length === 0 ? data[0] : cells;
  };
}

/** Puts a cell in quotes if it would otherwise be misread. */
export function cellQuoter(separator: string): (cell: string) => string {
  const special = new RegExp(`["\\r\\n${inClass(separator)}]`);
  return (cell) => (special.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
}

/** Keeps a spreadsheet from running text as a formula, by an apostrophe in front. A signed number is none. */
export function defuse(text: string): string {
  const runs = /^\s*[=+\-@]./s.test(text) || /^[\t\r]/.test(text);
  return runs && !isNumeral(text.trim()) ? `'${text}` : text;
}

/** Cuts text, which may arrive in pieces, into rows. Rows with nothing but spaces and separators are dropped. */
export class RowCutter {
  private rest = '';
  private line = 1;
  private readonly filled: RegExp;

  /** A `lenient` cutter stops quietly at a bad quote, for trying out a separator. */
  constructor(
    private readonly marks: Marks,
    private readonly lenient = false,
  ) {
    this.filled = new RegExp(`[^\\s"${inClass(marks.separator)}]`);
  }

  cut(piece: string, isLast: boolean): TypedRows {
    const lineBreak = breakOf(this.marks);
    const whole = this.rest + piece;
    const text = isLast ? whole : whole.slice(0, whole.lastIndexOf(lineBreak) + 1);
    const found: TypedRows = { rows: [], lines: [] };
    let start = 0;
    const take = (end: number, lines: number) => {
      let stop = text[end - 1] === lineBreak ? end - 1 : end;
      if (text[stop - 1] === '\r') stop--;
      const row = text.slice(start, Math.max(start, stop));
      if (this.filled.test(row)) {
        found.rows.push(row);
        found.lines.push(this.line);
      }
      this.line += lines;
      start = end;
    };
    if (!text.includes('"')) {
      while (start < text.length) take(text.indexOf(lineBreak, start) + 1 || text.length, 1);
    } else {
      Papa.parse<string[]>(text, {
        delimiter: this.marks.separator,
        newline: lineBreak,
        step: ({ errors: [error], meta: { cursor } }, parser) => {
          if (error === undefined) return take(cursor, text.slice(start, cursor).split(lineBreak).length - 1);
          parser.abort();
          if (!this.lenient && (isLast || error.code !== 'MissingQuotes')) this.refuseQuote();
        },
      });
    }
    this.rest = whole.slice(start);
    if (this.rest.length > LONGEST_ROW) this.refuseQuote();
    return found;
  }

  private refuseQuote(): never {
    const remedy = 'End the cell with a quote, and double any quote inside it.';
    return fail('INVALID_DATA', `line ${this.line} has a quoted cell that is not closed properly. ${remedy}`);
  }
}
