import { memoryLimits, YOUNG_HEAP } from '../backend/host.js';
import { allocate, megabytes } from '../core/allocate.js';
import { count, fail, show } from '../core/errors.js';
import type { Matrix } from '../data/matrix.js';
import { POWERS_OF_TEN } from '../data/text/numerals.js';

const [TAB, NEWLINE, SPACE, MINUS, POINT, ZERO] = [9, 10, 32, 45, 46, 48];

/** No embedding has a record this long, so such a file is refused before it is held whole. */
const LONGEST_RECORD = 2 ** 22;

/** A `Map` holds up to 2²⁴ entries. */
const MOST_WORDS = 16_000_000;
const MOST_DIMENSIONS = 65_536;

/** A cell is held as it was read, with room to grow, and again in float64. A word is held on the JavaScript heap. */
const [CELL_BYTES, WORD_BYTES] = [14, 100];

/** Refuses a table of this size, of which `held` words are in memory already. */
function checkSize(words: number, dimensions: number, held = 0): void {
  const remedy = 'Read only the first words, with the option "limit".';
  if (dimensions > MOST_DIMENSIONS)
    fail('TOO_LARGE', `the vectors are past the limit of ${count(MOST_DIMENSIONS, 'dimension')}.`);
  if (words > MOST_WORDS) fail('TOO_LARGE', `the file is past the limit of ${count(MOST_WORDS, 'word')}. ${remedy}`);
  const bytes = words * (CELL_BYTES * dimensions + WORD_BYTES);
  if (bytes < 1e7) return;
  const { total, heapRoom } = memoryLimits();
  if (bytes > total || WORD_BYTES * (words - held / 3) > heapRoom - YOUNG_HEAP) {
    fail('TOO_LARGE', `${count(words, 'word')} would take ${megabytes(bytes)}, more than there is room for. ${remedy}`);
  }
}

/** The start of a file is gathered up to this size, so that its format can be told. */
const OPENING = 2 ** 12;

const SIGNATURES: readonly [bytes: number[], remedy: string][] = [
  [[0x1f, 0x8b], 'is compressed with gzip. Unpack it first'],
  [[0x50, 0x4b, 3, 4], 'is a zip archive. Unpack it first'],
  [[0xba, 0x16, 0x4f, 0x2f], 'is a whole fastText model. Use its .vec file'],
  [[0xff, 0xfe], 'is in UTF-16. Save it as UTF-8'],
  [[0xfe, 0xff], 'is in UTF-16. Save it as UTF-8'],
];

const decoder = /* @__PURE__ */ new TextDecoder();

/** Plain decimals are read from the bytes, several times faster than by way of a string. */
function numberAt(bytes: Uint8Array, start: number, end: number): number {
  const first = bytes[start] === MINUS ? start + 1 : start;
  let whole = 0;
  let point = -1;
  let at = first;
  for (; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit >= 0 && digit <= 9) whole = 10 * whole + digit;
    else if (bytes[at] === POINT && point < 0) point = at;
    else break;
  }
  if (at < end || point <= first || end - first > POWERS_OF_TEN.length)
    return Number(decoder.decode(bytes.subarray(start, end)));
  return (first > start ? -whole : whole) / POWERS_OF_TEN[end - point - 1];
}

/** Raw floats spell no numbers, and soon show a control character or a byte that is not UTF-8. */
function holdsRawFloats(text: string, cells: number): boolean {
  const fields = text.trimStart().split(/[ \t\r\n]+/, cells);
  const spellsNumbers = fields.length === cells && fields.every((field) => /^[\d.e+-]+$/i.test(field));
  return !spellsNumbers && /[^\P{Cc}\t\r\n]|\ufffd/u.test(text.slice(0, 4 * cells));
}

/**
 * Reads word vectors a chunk at a time: GloVe's text, the text of word2vec and fastText, which starts with a line of
 * sizes, or word2vec's binary form. Of two entries for one word, the first stays.
 */
export class VectorFile {
  readonly rowOf = new Map<string, number>();
  private cells = new Float32Array(OPENING);
  private rest: Uint8Array = new Uint8Array();
  private format?: 'text' | 'binary';
  private columns = 0;
  private promised?: number;
  private records = 0;
  private line = 0;

  constructor(private readonly limit: number) {}

  get isFull(): boolean {
    return this.rowOf.size >= this.limit;
  }

  push(chunk: Uint8Array, isLast = false): void {
    let bytes = chunk;
    if (this.rest.length > 0) {
      bytes = new Uint8Array(this.rest.length + chunk.length);
      bytes.set(this.rest);
      bytes.set(chunk, this.rest.length);
    }
    let at = this.format === undefined && (isLast || bytes.length >= OPENING) ? this.open(bytes) : 0;
    while (this.format !== undefined && at < bytes.length && !this.isFull) {
      const next = this.format === 'binary' ? this.readBinary(bytes, at) : this.readLine(bytes, at, isLast);
      if (next < 0) break;
      at = next;
    }
    if (this.isFull) at = bytes.length;
    if (bytes.length - at > LONGEST_RECORD)
      fail('INVALID_DATA', `${this.place(1)} never ends, so this is no file of word vectors.`);
    this.rest = new Uint8Array(bytes.subarray(at));
  }

  finish(): Matrix<Float32Array> {
    this.push(new Uint8Array(), true);
    const { promised = this.records, records, columns } = this;
    if (!this.isFull && (promised !== records || this.rest.some((byte) => byte > SPACE))) {
      const cause = records < promised ? 'It may have been cut short' : 'Correct that line';
      const found = records === promised ? 'more' : records;
      fail('INVALID_DATA', `the first line promises ${count(promised, 'word')}, but the file has ${found}. ${cause}.`);
    }
    const rows = this.rowOf.size;
    if (rows === 0) fail('INVALID_DATA', 'the file has no word vectors.');
    return { data: this.cells.subarray(0, rows * columns), rows, columns };
  }

  private place(ahead = 0): string {
    return this.format === 'binary' ? `entry ${this.records + 1}` : `line ${this.line + ahead}`;
  }

  /** Tells the format, and returns where the first entry starts. */
  private open(bytes: Uint8Array): number {
    for (const [signature, remedy] of SIGNATURES) {
      if (signature.every((byte, at) => bytes[at] === byte)) fail('INVALID_DATA', `the file ${remedy}.`);
    }
    this.format = 'text';
    const opening = decoder.decode(bytes.subarray(0, OPENING));
    const header = /^(\d+)[ \t]+([1-9]\d*)[ \t\r]*\n/.exec(opening);
    if (header === null) return 0;
    [this.promised, this.columns, this.line] = [Number(header[1]), Number(header[2]), 1];
    checkSize(Math.min(this.promised, this.limit), this.columns);
    const firstCells = opening.indexOf(' ', header[0].length) + 1;
    if (firstCells > 0 && holdsRawFloats(opening.slice(firstCells), Math.min(this.columns, 64))) this.format = 'binary';
    return bytes.indexOf(NEWLINE) + 1;
  }

  /** Makes room for this many cells after the rows so far, and returns where they start. */
  private room(cells: number): number {
    const start = this.rowOf.size * this.columns;
    if (start + cells > this.cells.length) {
      const grown = allocate(Float32Array, Math.ceil(1.5 * (start + cells)), 'the vectors');
      grown.set(this.cells);
      this.cells = grown;
    }
    return start;
  }

  private accept(word: string, start: number): void {
    for (let at = start; at < start + this.columns; at++) {
      if (!Number.isFinite(this.cells[at]))
        fail('INVALID_DATA', `${this.place()} (${show(word)}) holds ${this.cells[at]}.`);
    }
    const { size } = this.rowOf;
    if (size % 10_000 === 0) checkSize(size + 1, this.columns, size);
    if (!this.rowOf.has(word)) this.rowOf.set(word, size);
    this.records++;
  }

  private readBinary(bytes: Uint8Array, from: number): number {
    const space = bytes.indexOf(SPACE, from);
    const end = space + 1 + 4 * this.columns;
    if (space < 0 || end > bytes.length) return -1;
    const start = this.room(this.columns);
    new Uint8Array(this.cells.buffer).set(bytes.subarray(space + 1, end), 4 * start);
    this.accept(decoder.decode(bytes.subarray(bytes[from] === NEWLINE ? from + 1 : from, space)), start);
    return end;
  }

  private readLine(bytes: Uint8Array, from: number, isLast: boolean): number {
    const newline = bytes.indexOf(NEWLINE, from);
    const end = newline < 0 ? bytes.length : newline;
    if ((newline < 0 && !isLast) || end - from > LONGEST_RECORD) return -1;
    this.line++;
    const start = this.room((end - from) >> 1);
    const { cells } = this;
    let wordEnd = from;
    while (wordEnd < end && bytes[wordEnd] !== SPACE && bytes[wordEnd] !== TAB) wordEnd++;
    let found = 0;
    for (let at = wordEnd; at < end; at++) {
      if (bytes[at] <= SPACE) continue;
      const field = at;
      while (at < end && bytes[at] > SPACE) at++;
      const value = numberAt(bytes, field, at);
      if (!Number.isNaN(value)) cells[start + found++] = value;
      // The largest GloVe file has words with spaces in them, such as ". . .".
      else if (found === 0) wordEnd = at;
      else
        fail(
          'INVALID_DATA',
          `${this.place()} has ${show(decoder.decode(bytes.subarray(field, at)))} among its numbers.`,
        );
    }
    const word = decoder.decode(bytes.subarray(from, wordEnd));
    if (found === 0 && word.trim() === '') return end + 1;
    if (this.columns === 0 && found === 0) {
      fail(
        'INVALID_DATA',
        `${this.place()} must be a word and its numbers, with spaces between, but is ${show(word)}. Give a file's contents, not its name.`,
      );
    }
    this.columns ||= found;
    if (found !== this.columns) {
      const standard = this.promised === undefined ? 'the first word has' : 'the first line promises';
      fail(
        'INVALID_DATA',
        `${this.place()} (${show(word)}) has ${count(found, 'number')}, but ${standard} ${this.columns}.`,
      );
    }
    this.accept(word, start);
    return end + 1;
  }
}
