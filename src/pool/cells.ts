import { allocate } from '../core/allocate.js';

/** Cells of any type, flat, in arrays that move to another thread without being cloned one by one. */
export interface Cells {
  readonly numbers: Float64Array;
  /** For a cell that is no number, its place in `others`, from 1. Absent if every cell is a number. */
  readonly marks?: Int32Array;
  readonly others: readonly unknown[];
}

const SOME_OBJECT = {};

export class CellPacker {
  private readonly numbers: Float64Array;
  private marks: Int32Array | undefined;
  private readonly places = new Map<unknown, number>();

  constructor(length: number) {
    this.numbers = allocate(Float64Array, length, 'a copy of the data for the worker');
  }

  put(at: number, cell: unknown): void {
    if (typeof cell === 'number') this.numbers[at] = cell;
    else this.putOther(at, cell);
  }

  private putOther(at: number, cell: unknown): void {
    // A worker reads no object but a date. It only has to refuse the others, which may not survive cloning.
    const isOpaque = typeof cell === 'symbol' || (Object(cell) === cell && !(cell instanceof Date));
    const sent = isOpaque ? SOME_OBJECT : cell;
    let place = this.places.get(sent);
    if (place === undefined) {
      place = this.places.size + 1;
      this.places.set(sent, place);
    }
    this.marks ??= allocate(Int32Array, this.numbers.length, 'a copy of the data for the worker');
    this.marks[at] = place;
  }

  /** Adds its buffers to `transfer`. */
  finish(transfer: Set<ArrayBufferLike>): Cells {
    const { numbers, marks } = this;
    transfer.add(numbers.buffer);
    if (marks !== undefined) transfer.add(marks.buffer);
    return { numbers, marks, others: [...this.places.keys()] };
  }
}

export function cellAt({ numbers, marks, others }: Cells, at: number): unknown {
  return marks === undefined || marks[at] === 0 ? numbers[at] : others[marks[at] - 1];
}

export function cellsFrom(cells: Cells, start: number, length: number, stride = 1): unknown[] {
  const values = new Array(length);
  for (let at = 0; at < length; at++) values[at] = cellAt(cells, start + at * stride);
  return values;
}
