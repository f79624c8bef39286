import { fail, show } from '../../core/errors.js';
import { isPlainObject } from '../../core/options.js';
import { type Row, type Sheet, toJson } from '../../data/text/sheet.js';
import { type Format, typedCell } from './format.js';

/** A string, which must be skipped whole, or a whole number that a float may not hold. */
const LONG_INTEGER = /"(?:[^"\\]+|\\.)*"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;
const MARK = '\ufdd0';

function parseLine(line: string): unknown {
  const plain = JSON.parse(line);
  if (!/(?<![\d.])\d{16}/.test(line)) return plain;
  const marked = line.replace(LONG_INTEGER, (token) => (token[0] === '"' ? token : `"${MARK}${token}"`));
  return JSON.parse(marked, (_, value) =>
    typeof value === 'string' && value[0] === MARK ? BigInt(value.slice(1)) : value,
  );
}

/** The columns are the keys of all the records, so `names` grows as they are read. */
export const read: Format['read'] = async function* ({ text, earlier }) {
  const sheet: Sheet = earlier ?? { format: 'jsonl', names: [], cellsOf: (row) => row as unknown[] };
  const names = sheet.names as string[];
  const positions = new Map(names.map((name, at) => [name, at]));
  let line = 0;
  const readLines = (typed: string[]) => {
    const rows: Row[] = [];
    const lines: number[] = [];
    for (const each of typed.map((one) => one.trim())) {
      line++;
      if (each === '') continue;
      let record: unknown;
      try {
        record = parseLine(each);
      } catch {}
      if (!isPlainObject(record)) {
        fail('INVALID_DATA', `line ${line}, ${show(each)}, is no JSON object. JSON Lines has one on each line.`);
      }
      const cells: unknown[] = [];
      for (const key of Object.keys(record)) {
        if (!positions.has(key)) positions.set(key, names.push(key) - 1);
        cells[positions.get(key) as number] = record[key];
      }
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
  }
  yield readLines([rest]);
};

export const write: Format['write'] = async function* (schema, batches) {
  const { sheet, columns } = schema;
  const keys = sheet.names.map((name) => `${JSON.stringify(name)}:`);
  const lineOf = (row: Row) => {
    const fields = sheet.cellsOf(row).flatMap((cell, at) => {
      return cell === undefined ? [] : keys[at] + toJson(sheet.dialect ? typedCell(cell, columns[at], schema) : cell);
    });
    return `{${fields}}\n`;
  };
  for await (const rows of batches) yield rows.map(lineOf).join('');
};
