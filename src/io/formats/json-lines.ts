import { randomUUID } from 'node:crypto';
import { fail, show } from '../../core/errors.js';
import { isPlainObject } from '../../core/options.js';
import { checkRowLength, checkWidth } from '../../data/text/limits.js';
import { type Row, type Sheet, toJson } from '../../data/text/sheet.js';
import { type Format, typedCell } from './format.js';

/** A string, which must be skipped whole; a whole number that a float may not hold; or Python's missing number. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])|\bNaN\b/g;

/** No string of the file's own can start with this. */
const MARK = randomUUID();

/** Far deeper than any record, and far shallower than the call stack. */
const DEEPEST = 100;

function countHugeNumbers(value: unknown, depth = 0): number {
  if (typeof value === 'number') return Number(Math.abs(value) >= 1e15);
  if (typeof value !== 'object' || value === null) return 0;
  if (depth > DEEPEST) fail('TOO_LARGE', `a record is nested past the limit of ${DEEPEST} levels.`);
  let found = 0;
  for (const item of Object.values(value)) found += countHugeNumbers(item, depth + 1);
  return found;
}

function parseLine(typed: string): unknown {
  const line = typed.includes('NaN') ? typed.replace(TOKEN, (token) => (token === 'NaN' ? 'null' : token)) : typed;
  const plain = JSON.parse(line);
  if (countHugeNumbers(plain) === 0) return plain;
  const marked = line.replace(TOKEN, (token) => (token[0] === '"' ? token : `"${MARK}${token}"`));
  return JSON.parse(marked, (_, value) =>
    typeof value === 'string' && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value,
  );
}

/** The columns are the keys of all the records, so `names` grows as they are read. */
export const read: Format['read'] = async function* ({ text, earlier }) {
  const sheet: Sheet = earlier ?? { format: 'jsonl', names: [], cellsOf: (row) => row as unknown[] };
  const names = sheet.names as string[];
  const positions = new Map(names.map((name, at) => [name, at]));
  let line = 0;
  const inOrder = (keys: string[], values: unknown[]) => {
    const cells: unknown[] = [];
    for (const [at, key] of keys.entries()) {
      if (!positions.has(key)) checkWidth(positions.set(key, names.push(key) - 1).size);
      cells[positions.get(key) as number] = values[at];
    }
    return cells;
  };
  const readLines = (typed: string[]) => {
    const rows: Row[] = [];
    const lines: number[] = [];
    for (const each of typed.map((one) => one.trim())) {
      line++;
      checkRowLength(each.length, line);
      if (each === '') continue;
      let record: unknown;
      try {
        record = parseLine(each);
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
      }
      if (!isPlainObject(record)) {
        fail('INVALID_DATA', `line ${line}, ${show(each)}, is no JSON object. JSON Lines has one on each line.`);
      }
      const keys = Object.keys(record);
      const values = Object.values(record);
      const cells = keys.every((key, at) => key === names[at]) ? values : inOrder(keys, values);
      rows.push(cells);
      lines.push(line);
    }
    return { sheet, rows, place: (index: number) => `line ${lines[index]}` };
  };
  let rest = '';
  for await (const piece of text()) {
    const typed = piece.split('\n');
    typed[0] = rest + typed[0];
    rest = typed.pop() as string;
    yield readLines(typed);
    checkRowLength(rest.length - 1, line + 1);
  }
  yield readLines([rest]);
};

export const write: Format['write'] = async function* (schema, batches) {
  const { sheet, columns } = schema;
  const keys = sheet.names.map((name) => `${JSON.stringify(name)}:`);
  const lineOf = (row: Row) => {
    const cells = sheet.cellsOf(row);
    const fields: string[] = [];
    for (let at = 0; at < cells.length; at++) {
      if (cells[at] === undefined) continue;
      fields.push(keys[at] + toJson(sheet.dialect ? typedCell(cells[at], columns[at], schema) : cells[at]));
    }
    return `{${fields.join(',')}}\n`;
  };
  for await (const rows of batches) yield rows.map(lineOf).join('');
};
