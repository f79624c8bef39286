import { smote } from 'counterweight';
import { toArrays } from '../../test/support/shapes.js';
import { classification } from '../inputs.js';
import { type Section, showTime, type Task, verdict } from '../section.js';
import { resampling } from './smote.js';

const SIZES = [
  [1000, 20, 0.1],
  [200_000, 30, 0.1],
  [285_000, 30, 0.0017],
];

const arrays: Task = ({ x, y }, run) => {
  const data = { x: toArrays(x), y: Array.from(y) };
  return () => smote().resample(data, run);
};

/** What any library must do with arrays: copy the input to flat memory, and make arrays of a flat result. */
const bareCopy: Task = ({ x, y }, run) => {
  const rows = toArrays(x);
  const result = smote().resample({ x, y }, run).x;
  const { columns } = x;
  return () => {
    const flat = new Float64Array(rows.length * columns);
    for (let row = 0; row < rows.length; row++) {
      for (let column = 0; column < columns; column++) flat[row * columns + column] = rows[row][column];
    }
    const built = new Array(result.rows);
    for (let row = 0; row < result.rows; row++) {
      const cells = new Array(columns);
      for (let column = 0; column < columns; column++) cells[column] = result.data[row * columns + column];
      built[row] = cells;
    }
    return [flat, built];
  };
};

/** The table for one form of input, given SMOTE on it and a bare loop that copies it in and out. */
export const formSection = (form: string, inForm: Task, bareCopy: Task): Section => ({
  header: ['SMOTE on', 'Backend', '`Matrix`', 'Bare copy', 'Limit', form],
  tasks: { matrix: resampling(smote()), inForm, bareCopy },
  *rows(bench) {
    for (const [rows, columns, share] of SIZES) {
      const name = `${rows / 1000}k × ${columns}, ${Number((100 * share).toFixed(2))}%`;
      if (!bench.wants(name)) continue;
      const source = classification(rows, columns, share);
      const copy = bench.node('bareCopy', source);
      for (const backend of ['native', 'wasm'] as const) {
        const [matrix, plain] = ['matrix', 'inForm'].map((task) => bench.node(task, source, backend));
        if (copy === undefined || matrix === undefined || plain === undefined) continue;
        const limit = { seconds: matrix.seconds + 1.5 * copy.seconds };
        const times = [matrix, copy, limit].map(showTime);
        yield [name, backend, ...times, verdict(showTime(plain), plain.seconds <= limit.seconds)];
      }
    }
  },
});

export default formSection('`number[][]`', arrays, bareCopy);
