/** The caller's `x` on its way to a worker. Only its shape is checked here: the worker's readers check the cells. */
import { isRow, rowAt } from '../data/arrays.js';
import { holdsRecords, KeyFinder } from '../data/records.js';
import { CellPacker, type Cells } from './cells.js';
import { inRanges, type Steps } from './slices.js';

export interface PackedRows {
  readonly rows: number;
  readonly columns: number;
  readonly cells: Cells;
  /** Arrays have none. */
  readonly names?: readonly string[];
}

type Unfinished = Omit<PackedRows, 'cells'> & { readonly cells: CellPacker };

function* packLists(x: readonly unknown[], name: string, unread: readonly unknown[]): Steps<Unfinished> {
  const columns = isRow(x[0]) ? x[0].length : 0;
  const cells = new CellPacker(x.length * columns);
  const skipped = Array.from({ length: columns }, (_, column) => unread.includes(column));
  yield* inRanges(x.length, columns, (start, end) => {
    for (let row = start; row < end; row++) {
      const given = rowAt(x, row, columns, name);
      for (let column = 0; column < columns; column++) {
        if (!skipped[column]) cells.put(row * columns + column, given[column] ?? Number.NaN);
      }
    }
  });
  return { rows: x.length, columns, cells };
}

function* packRecords(
  x: readonly Record<string, unknown>[],
  name: string,
  unread: readonly unknown[],
): Steps<Unfinished> {
  const finder = new KeyFinder(x, name);
  yield* inRanges(x.length, Object.keys(x[0]).length, (start, end) => finder.scan(start, end));
  const positions = finder.finish();
  const names = [...positions.keys()];
  const columns = names.length;
  const cells = new CellPacker(x.length * columns);
  const skipped = names.map((key) => unread.includes(key));
  yield* inRanges(x.length, columns, (start, end) => {
    for (let row = start; row < end; row++) {
      const record = x[row];
      let [position, present] = [0, 0];
      for (const key in record) {
        if (key !== names[position]) position = positions.get(key) ?? columns;
        if (skipped[position] === false) cells.put(row * columns + position, record[key]);
        position++;
        present++;
      }
      if (present === columns) continue;
      for (const [column, key] of names.entries()) {
        if (!Object.prototype.propertyIsEnumerable.call(record, key)) cells.put(row * columns + column, undefined);
      }
    }
  });
  return { rows: x.length, columns, cells, names };
}

/** Packs arrays or records, and gives nothing for any other form. The `unread` columns stay behind. */
export function* packRows(
  x: unknown,
  name: string,
  transfer: Set<ArrayBufferLike>,
  unread: readonly unknown[],
): Steps<PackedRows | undefined> {
  if (!Array.isArray(x) || x.length === 0) return undefined;
  const packed = yield* (holdsRecords(x) ? packRecords : packLists)(x as never[], name, unread);
  return { ...packed, cells: packed.cells.finish(transfer) };
}
