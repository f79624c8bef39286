import { type Matrix, smote } from 'counterweight';
import { toArrays } from '../../test/support/shapes.js';
import type { Task } from '../section.js';
import { formSection } from './arrays.js';

/** Parsed from JSON, as a service would have them. */
function toRecords(x: Matrix): Record<string, number>[] {
  const entriesOf = (cells: number[]) => cells.map((cell, column) => [`c${column}`, cell]);
  return toArrays(x).map((cells) => JSON.parse(JSON.stringify(Object.fromEntries(entriesOf(cells)))));
}

const records: Task = ({ x, y }, run) => {
  const data = { x: toRecords(x), y: Array.from(y) };
  return () => smote().resample(data, run);
};

const bareCopy: Task = ({ x, y }, run) => {
  const rows = toRecords(x);
  const keys = Object.keys(rows[0]);
  const result = smote().resample({ x, y }, run).x;
  return () => {
    const flat = new Float64Array(x.data.length);
    for (let row = 0, at = 0; row < rows.length; row++) for (const key of keys) flat[at++] = rows[row][key];
    const built = new Array(result.rows);
    for (let row = 0, at = 0; row < result.rows; row++) {
      built[row] = { ...rows[0] };
      for (const key of keys) built[row][key] = result.data[at++];
    }
    return [flat, built];
  };
};

export default formSection('Records', records, bareCopy);
