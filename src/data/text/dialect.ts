import { count, fail, show } from '../../core/errors.js';
import { isDate } from './dates.js';
import { checkWidth, LONGEST_ROW } from './limits.js';
import { isNumeral } from './numerals.js';
import type { TextSettings } from './options.js';
import { cellSplitter, type Marks, RowCutter } from './rows.js';
import { repeatedName } from './sheet.js';

/** How one file is laid out. */
export interface Dialect extends Marks {
  readonly byteOrderMark: boolean;
  /** Without a header, or where its cell is blank, the third column is "column3". */
  readonly names: readonly string[];
  /** The header as it was typed. */
  readonly header?: string;
  /** The line of the header, or else of the first row. Whatever stands above it is a title. */
  readonly firstLine: number;
}

const SAMPLE_ROWS = 300;

/** How much of a file's start its layout is judged on: 2²⁰ characters, doubled until they hold a few lines. */
export function sampleLength(start: string): number {
  let length = 2 ** 20;
  const isEnough = () => start.slice(0, length).split(/[\r\n]+/, 10).length === 10;
  while (length < start.length && length <= LONGEST_ROW && !isEnough()) length *= 2;
  return length;
}

/** Decimal commas can make commas look regular too, so a comma loses a tie. */
const SEPARATORS = ['\t', ';', ',', '|'];

interface Line {
  readonly row: string;
  readonly line: number;
  readonly cells: readonly string[];
}

const filledIn = ({ cells }: Line) => cells.filter((cell) => cell !== '').length;

export const placeholderName = (position: number) => `column${position + 1}`;

const newlineOf = (text: string) => (text.match(/\r?\n/)?.[0] ?? text.match(/\r/)?.[0]) as Marks['newline'] | undefined;

/** The sample under one separator, with the commonest number of cells above one, and how well the rows keep to it. */
function trySeparator(sample: string, isWhole: boolean, marks: Marks) {
  const split = cellSplitter(marks);
  const { rows, lines } = new RowCutter(marks, SAMPLE_ROWS).cut(sample, isWhole);
  const read = rows.map((row, at): Line => {
    return { row, line: lines[at], cells: split(row).map((cell) => cell.trim().normalize()) };
  });
  const tally = new Map<number, number>();
  let [width, fitting] = [1, 0];
  for (const { length } of read.map(({ cells }) => cells).filter(({ length }) => length > 1)) {
    const seen = (tally.get(length) ?? 0) + 1;
    tally.set(length, seen);
    if (seen > fitting) [width, fitting] = [length, seen];
  }
  // A separator that only some cells hold is part of their text.
  if (fitting === 0 || fitting * 3 < read.length) return { marks, read, width: 1, fit: 0 };
  // Under the wrong separator a quoted cell falls apart into more rows, so the share that fit counts too.
  return { marks, read, width, fit: fitting * (fitting / read.length) };
}

/** A cell that is more likely data than a name. */
const isValue = (cell: string) => isNumeral(cell) || isDate(cell);

/** Whether the first row names the columns, or `undefined` if the rows point both ways. */
function looksLikeHeader([first, ...rest]: readonly Line[], missing: readonly string[], known: readonly string[]) {
  const body = rest.filter(({ row }) => row !== first.row);
  const isPresent = (cell = '') => /[^-.]/.test(cell) && !missing.includes(cell);
  const signs = { wordsOverNumbers: 0, numbers: 0, recurring: 0, unseen: 0 };
  for (const [position, top] of first.cells.entries()) {
    if (!isPresent(top)) continue;
    const below = body.map(({ cells }) => cells[position]).filter(isPresent);
    const recurs = below.includes(top);
    // A date over other things is a name, as in a table with a column for each month.
    if (isNumeral(top) || (isDate(top) && below.every(isDate))) signs.numbers++;
    else if (recurs) signs.recurring++;
    else if (known.some((name) => name.toLowerCase() === top.toLowerCase())) return true;
    else if (below.filter(isValue).length * 2 > below.length) signs.wordsOverNumbers++;
    else if (new Set(below).size * 2 <= below.length) signs.unseen++;
  }
  const { wordsOverNumbers, numbers, recurring, unseen } = signs;
  if (wordsOverNumbers > 0) return wordsOverNumbers >= numbers + recurring || undefined;
  if (numbers + recurring === 0) return true;
  const countsUp = numbers > 2 && first.cells.slice(1, numbers).every((cell, at) => +cell === +first.cells[at] + 1);
  return countsUp || unseen > recurring ? undefined : false;
}

function namesOf(header: Line | undefined, width: number): string[] {
  const names = Array.from({ length: width }, (_, at) => header?.cells[at] || placeholderName(at));
  const twice = repeatedName(names);
  if (twice !== undefined) fail('INVALID_DATA', `line ${header?.line} names two columns ${show(twice)}. Rename one.`);
  return names;
}

/**
 * Works out a file's layout from its first `sampleLength` characters, or all of a shorter one. `known` holds names
 * that the caller expects among the columns. `guess` says whether a row in doubt is a header.
 */
export function findDialect(
  start: string,
  settings: TextSettings,
  known: readonly string[] = [],
  guess?: boolean,
): Dialect {
  const byteOrderMark = start[0] === '\ufeff';
  const length = sampleLength(start);
  const sample = start.slice(Number(byteOrderMark), length);
  if (sample.includes('\0')) fail('INVALID_DATA', 'it holds zero bytes, so it is not text in the encoding given.');
  // The line breaks inside quoted cells may be of another kind.
  const newline = newlineOf(sample.replace(/"[^"]*"/g, '')) ?? newlineOf(sample) ?? '\n';
  const { marks, read, width } = (settings.separator === undefined ? SEPARATORS : [settings.separator])
    .map((separator) => trySeparator(sample, start.length <= length, { separator, newline }))
    .reduce((best, next) => (next.fit > best.fit ? next : best));
  if (read.length === 0) {
    new RowCutter(marks).cut(sample, true);
    fail('INVALID_DATA', 'it is empty.');
  }
  checkWidth(width);

  // Some programs end every row but the header with a separator.
  const used = read.reduce((most, { cells }) => Math.max(most, cells.findLastIndex((cell) => cell !== '') + 1), 0);
  const fits = ({ cells }: Line) => cells.length === width || (cells.length === used && used < width);
  // A spreadsheet pads a title with separators. A header with few names looks the same, but has numbers below it.
  const isTitle = (line: Line, at: number) => {
    const below = read.slice(at + 1, at + 12).filter(fits);
    const isHeader = (next: Line) => filledIn(next) > filledIn(line) && !next.cells.some(isNumeral);
    return filledIn(line) * 2 <= used && !isNumeral(line.cells[0]) && (filledIn(line) === 1 || below.some(isHeader));
  };
  const top = Math.max(
    0,
    read.findIndex((line, at) => fits(line) && !(line.cells[0] !== '' && isTitle(line, at))),
  );
  const first = read[top];
  const hasHeader = settings.header ?? looksLikeHeader(read.slice(top), settings.missing, known) ?? guess;
  if (hasHeader === undefined) {
    const doubt = `line ${first.line}, ${show(first.row)}, could be the names of the columns or a row of data`;
    fail('INVALID_DATA', `${doubt}. Say which with the option "header".`);
  }
  // With no header below it, a row of several cells is a damaged header or damaged data.
  const stray = hasHeader ? undefined : read.slice(0, top).find((line) => filledIn(line) > 1);
  if (stray !== undefined) {
    const found = `line ${stray.line} has ${count(stray.cells.length, 'cell')}, but the rows below it have ${width}`;
    fail('INVALID_DATA', `${found}. Give it as many, or remove it.`);
  }
  const header = hasHeader ? first : undefined;
  return { ...marks, byteOrderMark, names: namesOf(header, width), header: header?.row, firstLine: first.line };
}
