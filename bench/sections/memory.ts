import { editedNeighbors, smote, smoteEnn } from 'counterweight';
import { classification } from '../inputs.js';
import { type Section, showBytes, verdict } from '../section.js';
import { resampling } from './smote.js';

const CASES = [
  ['smote', 200_000, 30, 0.1],
  ['smote', 285_000, 30, 0.0017],
  ['smote', 2_000_000, 10, 0.05],
  ['smote', 40_000, 500, 0.4],
  ['editedNeighbors', 6000, 2000, 0.05],
  ['smoteEnn', 6000, 2000, 0.05],
] as const;

export default {
  header: ['Work', 'Input MB', 'Output MB', 'Limit MB', 'Native peak MB', 'WASM peak MB'],
  tasks: {
    smote: resampling(smote()),
    editedNeighbors: resampling(editedNeighbors()),
    smoteEnn: resampling(smoteEnn()),
  },
  *rows(bench) {
    for (const [task, rows, columns, share] of CASES) {
      const name = `\`${task}\`, ${rows / 1000}k × ${columns}, ${Number((100 * share).toFixed(2))}%`;
      if (!bench.wants(name)) continue;
      const [native, wasm] = (['native', 'wasm'] as const).map((backend) =>
        bench.node(task, classification(rows, columns, share), backend, { once: true }),
      );
      const { inputBytes = 0, outputBytes = 0 } = wasm ?? {};
      const limit = 2 * inputBytes + outputBytes + 64e6;
      const peaks = [native?.peakBytes, wasm?.peakBytes].map((peak) => verdict(showBytes(peak), (peak ?? 0) <= limit));
      yield [name, ...[inputBytes, outputBytes, limit].map(showBytes), ...peaks];
    }
  },
} satisfies Section;
