import type { SchemaElement, SchemaTree } from 'hyparquet';
import { asyncBufferFromFile, parquetMetadataAsync, parquetRead, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { ByteWriter, ParquetWriter, type SchemaElement as WrittenElement } from 'hyparquet-writer';
import { memoryLimits } from '../../backend/host.js';
import { megabytes } from '../../core/allocate.js';
import { count, fail } from '../../core/errors.js';
import type { FileColumn } from '../../data/text/profile.js';
import type { Sheet } from '../../data/text/sheet.js';
import { checkDecimal, Day, Moment } from './cells.js';
import { checkNames, columnGroups, type Format, typedCell } from './format.js';

const parsers = {
  timestampFromMilliseconds: (ticks: bigint) => new Moment(ticks, 10n ** 3n),
  timestampFromMicroseconds: (ticks: bigint) => new Moment(ticks, 10n ** 6n),
  timestampFromNanoseconds: (ticks: bigint) => new Moment(ticks, 10n ** 9n),
  dateFromDays: (days: number) => new Day(days * 86_400_000),
};

/** A row group is decoded whole, into an array for each row, and a few bytes of a file can stand for a huge one. */
function checkGroupSize(rows: number, columns: number): void {
  const bytes = rows * (64 + 16 * columns);
  if (bytes <= memoryLimits().heapRoom) return;
  const found = `a row group of ${count(rows, 'row')} would take over ${megabytes(bytes)} of the JavaScript heap`;
  fail('TOO_LARGE', `${found}. Write it with smaller row groups, or raise --max-old-space-size.`);
}

export const read: Format['read'] = async function* ({ path }) {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  const types = parquetSchema(metadata).children;
  const names = types.map(({ element }) => element.name);
  checkNames(names);
  const sheet: Sheet = { format: 'parquet', names, types, cellsOf: (row) => row as unknown[] };
  let rowEnd = 0;
  for (const group of metadata.row_groups) {
    const rowStart = rowEnd;
    rowEnd += Number(group.num_rows);
    checkGroupSize(rowEnd - rowStart, names.length);
    let rows: unknown[][] = [];
    const onComplete = (all: unknown[][]) => {
      rows = all;
    };
    await parquetRead({ file, metadata, compressors, parsers, utf8: false, rowStart, rowEnd, onComplete });
    for (const [at, { element }] of types.entries()) {
      if (element.converted_type !== 'DECIMAL') continue;
      for (const row of rows) checkDecimal(row[at], element.scale ?? 0, element.name);
    }
    yield { sheet, rows, place: (index) => `row ${rowStart + index + 1}` };
  }
};

const TEXT = { type: 'BYTE_ARRAY', converted_type: 'UTF8' } as const;
const TYPES = {
  integer: { type: 'INT64' },
  number: { type: 'DOUBLE' },
  boolean: { type: 'BOOLEAN' },
  date: TEXT,
  text: TEXT,
  empty: TEXT,
} as const;

/** The writer has no INT96, the old type of timestamps. */
const NANOSECONDS = {
  type: 'INT64',
  logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'NANOS' },
} as const;

function flatten({ element, children }: SchemaTree): SchemaElement[] {
  return [{ ...element, ...(element.type === 'INT96' && NANOSECONDS) }, ...children.flatMap(flatten)];
}

/** Every column may be empty, since a new row leaves the ignored ones so. */
function elementsOf({ name, type }: FileColumn, own?: SchemaTree): SchemaElement[] {
  const [top, ...nested] = own === undefined ? [{ name, ...TYPES[type] }] : flatten(own);
  return [
    { ...top, repetition_type: own?.element.repetition_type === 'REPEATED' ? 'REPEATED' : 'OPTIONAL' },
    ...nested,
  ];
}

export const write: Format['write'] = async function* (schema, batches) {
  const { sheet, columns } = schema;
  const types = (sheet.format === 'parquet' ? sheet.types : []) as readonly SchemaTree[];
  const elements = columns.flatMap((column, at) => elementsOf(column, types[at]));
  const bytes = new ByteWriter();
  const drain = () => {
    const written = bytes.getBytes().slice();
    bytes.index = 0;
    return written;
  };
  const writer = new ParquetWriter({
    writer: bytes,
    schema: [{ name: 'root', num_children: columns.length }, ...(elements as WrittenElement[])],
    createdBy: 'counterweight',
  });
  const stored = (cell: unknown, at: number) => {
    if (types[at] !== undefined) return cell instanceof Moment ? cell.ticks : cell;
    const typed = typedCell(cell, columns[at], schema);
    return typed !== null && columns[at].type === 'integer' ? BigInt(typed as number) : typed;
  };
  for await (const group of columnGroups(schema, batches)) {
    const columnData = group.map((cells, at) => ({
      name: columns[at].name,
      data: cells.map((cell) => stored(cell, at)),
    }));
    await writer.write({ columnData, rowGroupSize: group[0].length });
    yield drain();
  }
  await writer.finish();
  yield drain();
};
