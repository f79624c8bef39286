import { setTimeout as sleep } from 'node:timers/promises';
import { gradientBoosting, nearestNeighborsAsync, randomForest, smoteEnn, svm } from 'counterweight';
import { classification } from '../inputs.js';
import { type Section, showTime, type Task, verdict, withWorst } from '../section.js';

const calls = {
  nearestNeighborsAsync: ({ x }, run) => nearestNeighborsAsync(x, {}, run),
  'smoteEnn().resampleAsync': (data, run) => smoteEnn().resampleAsync(data, run),
  'gradientBoosting().fitAsync': (data, run) => gradientBoosting({ rounds: 5000 }).fitAsync(data, run),
  'randomForest().fitAsync': (data, run) => randomForest({ trees: 1000 }).fitAsync(data, run),
  'svm().fitAsync': (data, run) => svm({ kernel: 'rbf' }).fitAsync(data, run),
} satisfies Record<string, (...given: Parameters<Task>) => Promise<unknown>>;

/** The process counts as idle in the first 10 ms of which it computes for less than a fifth. */
async function untilIdle(): Promise<void> {
  for (let used = Infinity; used > 2000; ) {
    const before = process.cpuUsage();
    await sleep(10);
    const { user, system } = process.cpuUsage(before);
    used = user + system;
  }
}

const aborting =
  (call: (...given: Parameters<Task>) => Promise<unknown>): Task =>
  ({ x, y }, run) =>
    withWorst(async () => {
      const controller = new AbortController();
      const running = call({ x, y }, { ...run, signal: controller.signal } as typeof run);
      await sleep(600);
      const start = performance.now();
      controller.abort();
      if ((await running.catch((error) => error)) !== controller.signal.reason) throw new Error('It was not aborted.');
      const rejected = (performance.now() - start) / 1000;
      await untilIdle();
      return { rejected, idle: (performance.now() - start) / 1000 };
    });

export default {
  header: ['Aborted after 0.6 s, on 200k × 30', 'Backend', 'Until it rejects', 'Until the processor is idle'],
  tasks: Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, aborting(call)])),
  *rows(bench) {
    for (const name of Object.keys(calls).filter(bench.wants)) {
      for (const backend of ['native', 'wasm'] as const) {
        const { worst } = bench.node(name, classification(200_000, 30, 0.1), backend, { brief: true }) ?? {};
        if (worst === undefined) continue;
        const [rejected, idle] = [worst.rejected, worst.idle].map((seconds) => showTime({ seconds }));
        yield [`\`${name}\``, backend, verdict(rejected, worst.rejected <= 0.1), idle];
      }
    }
  },
} satisfies Section;
