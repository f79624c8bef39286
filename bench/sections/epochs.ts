import { classBalancedBatches, labelShuffling, undersampledBatches, weightedBatches } from 'counterweight';
import { type Section, showBytes, showTime, type Task } from '../section.js';
import { drain, longTailed } from './metrics.js';

const methods = Object.entries({ classBalancedBatches, weightedBatches, labelShuffling, undersampledBatches });

const epochOf =
  (method: typeof undersampledBatches): Task =>
  ({ y }) =>
  () =>
    drain(method(y, { batchSize: 256, seed: 1 }).epoch(0));

export default {
  header: ['Method', '1M labels', 'Peak MB', '10M labels', 'Peak MB'],
  tasks: Object.fromEntries(methods.map(([name, method]) => [name, epochOf(method)])),
  *rows(bench) {
    for (const [name] of methods.filter(([name]) => bench.wants(name))) {
      const measured = [1e6, 1e7].map((rows) =>
        bench.node(name, longTailed(rows, 10_000, 10), undefined, { brief: true }),
      );
      yield [`\`${name}\``, ...measured.flatMap((each) => [showTime(each), showBytes(each?.peakBytes)])];
    }
  },
} satisfies Section;
