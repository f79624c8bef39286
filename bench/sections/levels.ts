import { smote } from 'counterweight';
import { classification } from '../inputs.js';
import { type Section, showBytes, showTime, type Task } from '../section.js';

const CATEGORICAL = [6, 7, 8, 9];

const withLevels =
  (levels: number): Task =>
  ({ x, y }, run) => {
    for (let start = 0; start < x.data.length; start += x.columns) {
      for (const at of CATEGORICAL) x.data[start + at] = Math.floor(Math.abs(x.data[start + at]) * 1e9) % levels;
    }
    return () => smote().resample({ x, y, categorical: CATEGORICAL }, run);
  };

const tasks = { '10': withLevels(10), '10,000': withLevels(10_000) };

export default {
  header: ['Levels in each column', 'Native', 'Peak MB', 'WASM', 'Peak MB'],
  tasks,
  *rows(bench) {
    for (const levels of ['10', '10,000'].filter((name) => bench.wants(name))) {
      const measured = (['native', 'wasm'] as const).map((backend) =>
        bench.node(levels, classification(100_000, 10, 0.2), backend),
      );
      yield [levels, ...measured.flatMap((each) => [showTime(each), showBytes(each?.peakBytes)])];
    }
  },
} satisfies Section;
