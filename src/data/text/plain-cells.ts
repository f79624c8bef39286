import { type DecimalMark, POWERS_OF_TEN } from './numerals.js';
import type { Row, Sheet } from './sheet.js';

const [QUOTE, COMMA, MINUS, POINT, ZERO] = [34, 44, 45, 46, 48];

const encoder = /* @__PURE__ */ new TextEncoder();

/** What a cell is: digits with a decimal point or comma, a whole number that is no code, or anything else. */
export const [OTHER, WHOLE, WITH_POINT, WITH_COMMA] = [0, 1, 2, 3];

export const kindWith = (mark: DecimalMark) => (mark === '.' ? WITH_POINT : WITH_COMMA);

/** Reads the plain numbers of a row where they stand. Making a string of each would take several times as long. */
export class PlainCells {
  readonly kinds: Uint8Array;
  /** `NaN` for a number with too many digits to be read exactly in this way. */
  readonly values: Float64Array;
  private readonly starts: Int32Array;
  private row = '';
  /** The row and one more separator. Bytes are read several times faster than the characters of a slice of text. */
  private bytes = new Uint8Array(1024);

  private constructor(
    private readonly separator: string,
    width: number,
  ) {
    this.kinds = new Uint8Array(width);
    this.values = new Float64Array(width);
    this.starts = new Int32Array(width + 1);
  }

  /** Gives nothing where what looks like a number may be none: a mark for a missing cell, or a part of the layout. */
  static of({ dialect, names }: Sheet, marks: ReadonlySet<string>): PlainCells | undefined {
    if (dialect === undefined || /[^\t!-~]|[\d.-]/.test(dialect.separator) || /\d/.test([...marks].join()))
      return undefined;
    return new PlainCells(dialect.separator, names.length);
  }

  /** Returns false for a row that is not ASCII, has another number of cells, or has a quote but around a whole cell. */
  scan(row: Row): boolean {
    if (typeof row !== 'string') return false;
    const { length } = row;
    if (length >= this.bytes.length) this.bytes = new Uint8Array(2 * length);
    const { kinds, values, starts, bytes } = this;
    const { read, written } = encoder.encodeInto(row, bytes);
    if (read !== length || written !== length) return false;
    const separator = this.separator.charCodeAt(0);
    bytes[length] = separator;
    this.row = row;
    let at = 0;
    for (let cell = 0; cell < kinds.length; cell++, at++) {
      if (at > length) return false;
      starts[cell] = at;
      const negative = Number(bytes[at] === MINUS);
      at += negative;
      const first = at;
      let whole = 0;
      for (let digit = bytes[at] - ZERO; digit >>> 0 < 10; digit = bytes[++at] - ZERO) whole = 10 * whole + digit;
      const mark = at;
      let kind = mark > first + 15 || (mark > first + 1 && bytes[first] === ZERO) ? OTHER : WHOLE;
      if (bytes[mark] !== separator && (bytes[mark] === POINT || bytes[mark] === COMMA)) {
        for (let digit = bytes[++at] - ZERO; digit >>> 0 < 10; digit = bytes[++at] - ZERO) whole = 10 * whole + digit;
        kind = at === mark + 1 ? OTHER : bytes[mark] === POINT ? WITH_POINT : WITH_COMMA;
      }
      if (mark > first && bytes[at] === separator) {
        kinds[cell] = kind;
        const decimals = at === mark ? 0 : at - mark - 1;
        values[cell] = at - first > 15 ? Number.NaN : ((1 - 2 * negative) * whole) / POWERS_OF_TEN[decimals];
        continue;
      }
      kinds[cell] = OTHER;
      if (bytes[starts[cell]] === QUOTE) at = row.indexOf('"', at + 1) + 1;
      else while (bytes[at] !== separator && bytes[at] !== QUOTE) at++;
      if (at < starts[cell] || bytes[at] !== separator) return false;
    }
    starts[kinds.length] = at;
    return at === length + 1;
  }

  text(cell: number): string {
    const quotes = Number(this.bytes[this.starts[cell]] === QUOTE);
    return this.row.slice(this.starts[cell] + quotes, this.starts[cell + 1] - 1 - quotes);
  }
}
