import { open } from 'node:fs/promises';
import * as arrow from 'apache-arrow';
import { decompressZstd } from 'hyparquet-compressors';
import lz4 from 'lz4js';
import { cellsOf } from '../../data/arrow.js';
import type { ArrowVector } from '../../data/arrow-take.js';
import type { Sheet } from '../../data/text/sheet.js';
import { checkDecimal, Day, Moment } from './cells.js';
import { checkNames, columnGroups, type Format, typedCell } from './format.js';

const { DataType } = arrow;

/** Lists and structs become arrays and objects. */
function plainValue(cell: unknown): unknown {
  if (cell instanceof arrow.Vector) return Array.from(cell, plainValue);
  if (!(cell instanceof arrow.StructRow || cell instanceof arrow.MapRow)) return cell;
  return Object.fromEntries(Array.from(cell as Iterable<[string, unknown]>, ([key, item]) => [key, plainValue(item)]));
}

function readColumn(vector: arrow.Vector, name: string): ArrayLike<unknown> {
  const { type } = vector;
  if (DataType.isTimestamp(type)) {
    const [chunk] = vector.data;
    const perSecond = 1000n ** BigInt(type.unit);
    return Array.from({ length: chunk.length }, (_, row) =>
      chunk.getValid(row) ? new Moment(chunk.values[row], perSecond) : null,
    );
  }
  const cells = cellsOf(vector as unknown as ArrowVector);
  if (DataType.isDate(type)) return Array.from(cells, (cell) => (cell === null ? null : new Day(cell as number)));
  if (DataType.isDecimal(type)) for (const cell of Array.from(cells)) checkDecimal(cell, type.scale, name);
  return Array.isArray(cells) ? cells.map(plainValue) : cells;
}

/** A file may be one batch, so a batch becomes rows this many cells at a time. */
const SLICE_CELLS = 2 ** 18;

export const read: Format['read'] = async function* ({ path }) {
  // pandas compresses with LZ4 unless it is told otherwise. Typed arrays need their bytes aligned, as a copy is.
  const codecs = { LZ4_FRAME: lz4.decompress, ZSTD: decompressZstd } as const;
  for (const [name, decompress] of Object.entries(codecs)) {
    const kind = arrow.CompressionType[name as keyof typeof codecs];
    const decode = (bytes: Uint8Array) => new Uint8Array(decompress(bytes));
    if (!arrow.compressionRegistry.get(kind)) arrow.compressionRegistry.set(kind, { decode });
  }
  const file = await open(path);
  try {
    let start = 0;
    for await (const batch of await arrow.RecordBatchReader.from(file)) {
      const { fields } = batch.schema;
      const names = fields.map(({ name }) => name);
      const types = fields.map(({ type }) => type);
      const sheet: Sheet = { format: 'arrow', names, types, cellsOf: (row) => row as unknown[] };
      checkNames(names);
      const step = Math.ceil(SLICE_CELLS / names.length);
      for (let from = 0; from < batch.numRows; from += step) {
        const columns = names.map((name, at) =>
          readColumn((batch.getChildAt(at) as arrow.Vector).slice(from, from + step), name),
        );
        const rows = Array.from({ length: columns[0].length }, (_, row) => columns.map((cells) => cells[row]));
        const first = start + 1;
        yield { sheet, rows, place: (index) => `row ${first + index}` };
        start += rows.length;
      }
    }
  } finally {
    await file.close();
  }
};

const TYPES = {
  integer: arrow.Int64,
  number: arrow.Float64,
  boolean: arrow.Bool,
  date: arrow.Utf8,
  text: arrow.Utf8,
  empty: arrow.Utf8,
};

/** One dictionary would have to serve every batch, so its values are written out. */
function writtenType(type: arrow.DataType): arrow.DataType {
  return DataType.isDictionary(type) ? type.dictionary : DataType.isDecimal(type) ? new arrow.Float64() : type;
}

function dataOf(cells: unknown[], type: arrow.DataType): arrow.Data {
  if (String(type) === 'Float64' && cells.every((cell) => typeof cell === 'number')) {
    return arrow.makeData({ type: type as arrow.Float64, length: cells.length, data: new Float64Array(cells) });
  }
  const wide = DataType.isTimestamp(type) || (DataType.isInt(type) && type.bitWidth === 64);
  const values = cells.map((cell) =>
    cell instanceof Moment ? cell.ticks : wide && typeof cell === 'number' ? BigInt(cell) : cell,
  );
  if (!DataType.isTimestamp(type)) return arrow.vectorFromArray(values, type).data[0];
  // The builder of timestamps takes milliseconds, and would lose anything finer.
  return arrow.vectorFromArray(values, new arrow.Int64()).data[0].clone(type);
}

/** Hands over what the writer has written so far, so that the whole file is never held. */
class Sink extends arrow.AsyncByteQueue {
  readonly written: Uint8Array[] = [];

  override write(bytes: Uint8Array): void {
    this.written.push(bytes);
  }
}

export const write: Format['write'] = async function* (schema, batches) {
  const { sheet, columns } = schema;
  const own = (sheet.format === 'arrow' ? sheet.types : []) as readonly arrow.DataType[];
  const fields = columns.map(
    ({ name, type }, at) => new arrow.Field(name, own[at] ? writtenType(own[at]) : new TYPES[type](), true),
  );
  const layout = new arrow.Schema(fields);
  const sink = new Sink();
  const writer = new arrow.RecordBatchFileWriter().reset(sink, layout);
  for await (const group of columnGroups(schema, batches)) {
    const children = group.map((cells, at) =>
      dataOf(own[at] ? cells : cells.map((cell) => typedCell(cell, columns[at], schema)), fields[at].type),
    );
    const length = group[0].length;
    writer.write(new arrow.RecordBatch(layout, arrow.makeData({ type: new arrow.Struct(fields), length, children })));
    yield* sink.written.splice(0);
  }
  writer.finish();
  yield* sink.written;
};
