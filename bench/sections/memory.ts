import { smote } from 'counterweight';
import { classification } from '../inputs.js';
import { type Section, showBytes, verdict } from '../section.js';
import { resampling } from './smote.js';

const SIZES = [
  [200_000, 30, 0.1],
  [285_000, 30, 0.0017],
  [2_000_000, 10, 0.05],
  [40_000, 500, 0.4],
];

export default {
  header: ['SMOTE on', 'Input MB', 'Output MB', 'Limit MB', 'Native peak MB', 'WASM peak MB'],
  tasks: { smote: resampling(smote()) },
  *rows(bench) {
    for (const [rows, columns, share] of SIZES) {
      const name = `${rows / 1000}k × ${columns}, ${Number((100 * share).toFixed(2))}%`;
      if (!bench.wants(name)) continue;
      const [native, wasm] = (['native', 'wasm'] as const).map((backend) =>
        bench.node('smote', classification(rows, columns, share), backend, { once: true }),
      );
      const { inputBytes = 0, outputBytes = 0 } = wasm ?? {};
      const limit = 2 * inputBytes + outputBytes + 64e6;
      const peaks = [native?.peakBytes, wasm?.peakBytes].map((peak) => verdict(showBytes(peak), (peak ?? 0) <= limit));
      yield [name, ...[inputBytes, outputBytes, limit].map(showBytes), ...peaks];
    }
  },
} satisfies Section;
