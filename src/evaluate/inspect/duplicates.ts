import type { Matrix } from '../../data/matrix.js';

export interface Duplicates {
  /** Rows that repeat an earlier row. */
  readonly rows: number;
  /** Rows that have a copy in another class. */
  readonly contradictory: number;
  /** Up to five pairs of equal rows with different labels. */
  readonly examples: readonly (readonly [number, number])[];
}

/** For each row, the first that equals it. A missing cell equals another. */
function firstCopies({ data, rows, columns }: Matrix): Int32Array {
  const cell = new Float64Array(1);
  const words = new Int32Array(cell.buffer);
  const equal = (a: number, b: number) => {
    for (let column = 0; column < columns; column++) {
      const [left, right] = [data[a * columns + column], data[b * columns + column]];
      if (left !== right && !(Number.isNaN(left) && Number.isNaN(right))) return false;
    }
    return true;
  };
  const slots = new Int32Array(2 * rows).fill(-1);
  return new Int32Array(rows).map((_, row) => {
    let hash = 0;
    for (let at = row * columns; at < (row + 1) * columns; at++) {
      // −0 must hash as 0 does, and every NaN alike.
      cell[0] = data[at] || 0;
      hash = Math.imul(
        Math.imul(hash ^ words[0], 0x85ebca6b) ^ words[1] ^ (words[1] >>> 15) ^ Number(Number.isNaN(data[at])),
        0x9e3779b1,
      );
      hash ^= hash >>> 15;
    }
    let slot = (hash >>> 0) % slots.length;
    while (slots[slot] >= 0 && !equal(slots[slot], row)) slot = (slot + 1) % slots.length;
    if (slots[slot] < 0) slots[slot] = row;
    return slots[slot];
  });
}

export function findDuplicates(matrix: Matrix, codes: Int32Array): Duplicates {
  const firsts = firstCopies(matrix);
  const contradicted = new Uint8Array(firsts.length);
  const examples: [number, number][] = [];
  for (let row = 0; row < firsts.length; row++) {
    const first = firsts[row];
    if (codes[row] === codes[first] || contradicted[first] === 1) continue;
    contradicted[first] = 1;
    if (examples.length < 5) examples.push([first, row]);
  }
  return {
    rows: firsts.reduce((sum, first, row) => sum + Number(first !== row), 0),
    contradictory: firsts.reduce((sum, first) => sum + contradicted[first], 0),
    examples,
  };
}
