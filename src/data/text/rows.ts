import Papa from 'papaparse';
import { fail } from '../../core/errors.js';
import { checkRowLength, LONGEST_ROW, MOST_COLUMNS } from './limits.js';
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
  /** Where finding a row's end took splitting it. The last cell may keep a `\r`. */
  readonly cells: (string[] | undefined)[];
}

/** Rows are cut at `\n` whether or not `\r` comes before it, so a file may mix the two. */
const breakOf = ({ newline }: Marks) => (newline === '\r' ? '\r' : '\n');

/** A character as it must be written between the brackets of a regular expression. */
const inClass = (character: string) => character.replace(/[\\\]^-]/, '\\$&');

/** In `1, "a, b"` the space hides the quote from the parser. */
const hidesQuote = (cell: string) => cell[0] === ' ' && cell.trimStart()[0] === '"';

/** Gives a row's cells, without their quotes but with their spaces. */
export function cellSplitter(marks: Marks): (row: string) => string[] {
  const { separator } = marks;
  const parser = new Papa.Parser({ delimiter: separator, newline: breakOf(marks) });
  // The parser allows spaces after a closing quote before a line break, but not before the end of its input.
  const parse = (row: string) => parser.parse(row + breakOf(marks), 0, false);
  const spacedQuote = new RegExp(`(^|[${inClass(separator)}]) +"`, 'g');
  return (row) => {
    if (!row.includes('"')) return row.split(separator, MOST_COLUMNS + 1);
    const cells: string[] = parse(row).data[0];
    if (!cells.some(hidesQuote)) return cells;
    const { data, errors } = parse(row.replace(spacedQuote, '$1"'));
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

/** Whether each line of text that ends in a line break is a row: any quotes stand in pairs around whole cells. */
function hasRowPerLine(text: string, marks: Marks): boolean {
  const { separator } = marks;
  const lineBreak = breakOf(marks);
  const isEdge = (at: number) => at < 0 || text[at] === separator || text[at] === lineBreak;
  let [close, lineEnd] = [-1, -1];
  for (let open = text.indexOf('"'); open >= 0; open = text.indexOf('"', close + 1)) {
    close = text.indexOf('"', open + 1);
    if (lineEnd < open) lineEnd = text.indexOf(lineBreak, open);
    const isClosed = close >= 0 && close < lineEnd && (isEdge(close + 1) || text.startsWith('\r\n', close + 1));
    if (!isEdge(open - 1) || !isClosed) return false;
  }
  return true;
}

/** Cuts text, which may arrive in pieces, into rows. Rows with nothing but spaces and separators are dropped. */
export class RowCutter {
  private rest = '';
  /** How long `rest` must be before it is looked at again, so that a long row is not searched once for each piece. */
  private awaited = 0;
  private line = 1;
  private readonly filled: RegExp;

  /** For trying out a separator, give `trialRows`. It then stops after that many, and quietly at a bad quote. */
  constructor(
    private readonly marks: Marks,
    private readonly trialRows = Infinity,
  ) {
    this.filled = new RegExp(`[^\\s"${inClass(marks.separator)}]`);
  }

  cut(piece: string, isLast: boolean): TypedRows {
    const found: TypedRows = { rows: [], lines: [], cells: [] };
    this.rest += piece;
    if (!isLast && this.rest.length < this.awaited) return found;
    const lineBreak = breakOf(this.marks);
    const text = isLast ? this.rest + lineBreak : this.rest.slice(0, this.rest.lastIndexOf(lineBreak) + 1);
    let start = 0;
    const take = (end: number, cells?: string[]) => {
      const stop = text[end - 2] === '\r' ? end - 2 : end - 1;
      const row = text.slice(start, Math.max(start, stop));
      checkRowLength(row.length, this.line);
      if (this.filled.test(row)) {
        found.rows.push(row);
        found.lines.push(this.line);
        found.cells.push(cells);
      }
      this.line++;
      start = end;
      return row;
    };
    const wantsMore = () => found.rows.length < this.trialRows;
    if (hasRowPerLine(text, this.marks)) {
      while (start < text.length && wantsMore()) take(text.indexOf(lineBreak, start) + 1);
    } else {
      const step = ({ data: [cells], errors: [error], meta: { cursor } }: Papa.ParseStepResult<string[][]>) => {
        if (error === undefined && cursor > start) {
          const row = take(cursor, cells.some(hidesQuote) ? undefined : cells);
          for (let at = row.indexOf(lineBreak); at >= 0; at = row.indexOf(lineBreak, at + 1)) this.line++;
        }
        if (error !== undefined || !wantsMore()) parser.abort();
        if (error && this.trialRows === Infinity && (isLast || error.code !== 'MissingQuotes')) this.refuseQuote();
      };
      const parser = new Papa.Parser({ delimiter: this.marks.separator, newline: lineBreak, step });
      parser.parse(text, 0, false);
    }
    this.rest = this.rest.slice(start);
    this.awaited = Math.min(2 * this.rest.length, LONGEST_ROW + 2);
    // A row's `\r` may have come without its `\n`.
    if (this.trialRows === Infinity) checkRowLength(this.rest.length - 1, this.line);
    return found;
  }

  private refuseQuote(): never {
    const remedy = 'End the cell with a quote, and double any quote inside it.';
    return fail('INVALID_DATA', `line ${this.line} has a quoted cell that is not closed properly. ${remedy}`);
  }
}
