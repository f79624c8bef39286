import { count, fail } from '../core/errors.js';
import { columnsOfKind } from '../data/columns.js';
import type { Features } from '../data/features.js';
import { allocateMatrix, type Matrix } from '../data/matrix.js';

/** The networks are dense, so their size grows with this. It takes an RGBA image of 64 × 64. */
const MOST_INPUTS = 16_384;

/** A categorical column, as one input for each of the levels that the growing classes have. */
interface Category {
  readonly column: number;
  readonly start: number;
  readonly levels: readonly number[];
}

/** Rows as the networks see them: the numeric columns, and then the categories. */
export interface Coding {
  readonly numeric: readonly number[];
  readonly categories: readonly Category[];
  readonly width: number;
}

/** One class's rows, coded, and the way back. */
export interface CodedClass {
  readonly rows: Matrix<Float64Array>;
  /** Writes a generated row as cells. `coded` holds a score for each level, and is left holding the row as written. */
  decode(coded: Float64Array, cells: Float64Array): void;
}

function present({ data, columns }: Matrix, rows: Iterable<number>, column: number): number[] {
  return Array.from(rows, (row) => data[row * columns + column]).filter((cell) => !Number.isNaN(cell));
}

export function codingOf({ matrix, columns }: Features, rows: readonly number[]): Coding {
  const numeric = columnsOfKind(columns, 'numeric');
  let width = numeric.length;
  const categories = columnsOfKind(columns, 'categorical').flatMap((column) => {
    const levels = [...new Set(present(matrix, rows, column))];
    width += levels.length;
    return levels.length > 0 ? [{ column, start: width - levels.length, levels }] : [];
  });
  if (width > MOST_INPUTS) {
    const size = `a row has ${count(width, 'number and category', 'numbers and categories')}`;
    fail(
      'TOO_LARGE',
      `${size}, but the GAN takes ${count(MOST_INPUTS, 'input')} at most. Shrink the images, or list ID columns in ignore.`,
    );
  }
  if (width === 0) fail('INVALID_DATA', 'every cell of the classes to grow is missing.');
  return { numeric, categories, width };
}

function describe(cells: readonly number[]) {
  const mean = cells.reduce((sum, cell) => sum + cell / cells.length, 0);
  const deviation = Math.sqrt(cells.reduce((sum, cell) => sum + (cell - mean) ** 2 / cells.length, 0));
  const [least, most] = [
    cells.reduce((a, b) => Math.min(a, b), Infinity),
    cells.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
  return { mean, deviation: least < most ? deviation : 0, least, most };
}

/**
 * Numbers are standardized within the class, and a missing one becomes the mean. On the way back they are held within
 * the class's own range, and a category is one that the class has.
 */
export function codeClass({ numeric, categories, width }: Coding, matrix: Matrix, members: Int32Array): CodedClass {
  const rows = allocateMatrix(members.length, width);
  const cellOf = (member: number, column: number) => matrix.data[members[member] * matrix.columns + column];
  const scales = numeric.map((column, at) => {
    const scale = describe(present(matrix, members, column));
    for (let member = 0; scale.deviation > 0 && member < members.length; member++) {
      rows.data[member * width + at] = (cellOf(member, column) - scale.mean) / scale.deviation || 0;
    }
    return scale;
  });
  const ownInputs = categories.map(({ column, start, levels }) => {
    const inputOf = new Map(levels.map((level, at) => [level, start + at]));
    const own = new Set<number>();
    for (let member = 0; member < members.length; member++) {
      const input = inputOf.get(cellOf(member, column));
      if (input === undefined) continue;
      rows.data[member * width + input] = 1;
      own.add(input);
    }
    return [...own];
  });

  const decode = (coded: Float64Array, cells: Float64Array) => {
    cells.fill(Number.NaN);
    for (const [at, { mean, deviation, least, most }] of scales.entries()) {
      if (least <= most) cells[numeric[at]] = Math.min(Math.max(mean + deviation * coded[at], least), most);
    }
    for (const [at, { column, start, levels }] of categories.entries()) {
      if (ownInputs[at].length === 0) continue;
      const best = ownInputs[at].reduce((a, b) => (coded[b] > coded[a] ? b : a));
      cells[column] = levels[best - start];
      coded.fill(0, start, start + levels.length)[best] = 1;
    }
  };
  return { rows, decode };
}
