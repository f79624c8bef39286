import { plainCell } from '../data/cells.js';
import { layOut } from '../data/columns.js';
import type { Input, Table } from '../data/features.js';
import { allocateMatrix } from '../data/matrix.js';
import { finishReading } from '../data/source.js';
import { cellAt, cellsFrom } from '../pool/cells.js';
import type { SentRows } from '../pool/messages.js';

/** An input that every reader takes as it would the caller's own. Records are never built again. */
export function inputOf(sent: SentRows, name: string): Input | Table {
  if ('features' in sent) return { names: sent.names, values: (at) => sent.values[at], read: () => sent.features };
  const { rows, columns, cells, names } = sent;
  if (names === undefined) {
    if (cells.marks === undefined) return { data: cells.numbers, rows, columns };
    return Array.from({ length: rows }, (_, row) => cellsFrom(cells, row * columns, columns));
  }
  return {
    names,
    values: (position) => cellsFrom(cells, position, rows, columns).map(plainCell),
    read(roles) {
      const layout = layOut(names, roles, name);
      const matrix = allocateMatrix(rows, layout.readers.length);
      for (let row = 0, at = 0; row < rows; row++) {
        for (const reader of layout.readers) {
          matrix.data[at++] = reader.read(cellAt(cells, row * columns + reader.position), row);
        }
      }
      return finishReading(matrix, layout, true);
    },
  };
}
