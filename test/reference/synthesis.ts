const roundHalfToEven = (value) => (Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value));

/** The definition of row synthesis, one cell at a time. */
export function referenceSynthesis({ data, columns }, { row, neighbor, step }) {
  const output = new data.constructor(row.length * columns);
  const type = data.constructor.name;
  const bits = 8 * data.BYTES_PER_ELEMENT;
  const lowest = type.startsWith('Int') ? -(2 ** (bits - 1)) : 0;
  for (let i = 0; i < row.length; i++) {
    for (let column = 0; column < columns; column++) {
      const own = data[row[i] * columns + column];
      let cell = neighbor[i] < 0 ? own : own + step[i] * (data[neighbor[i] * columns + column] - own);
      if (Number.isNaN(cell)) cell = own;
      if (!type.startsWith('Float')) cell = Math.min(Math.max(roundHalfToEven(cell), lowest), lowest + 2 ** bits - 1);
      output[i * columns + column] = cell;
    }
  }
  return output;
}
