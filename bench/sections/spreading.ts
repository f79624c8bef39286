import {
  balancedForest,
  crossValidate,
  crossValidateAsync,
  easyEnsemble,
  gradientBoosting,
  randomForest,
} from 'counterweight';
import { classification } from '../inputs.js';
import { type Section, showRatio, showTime, type Task } from '../section.js';

const boosting = gradientBoosting({ rounds: 20 });

const work: Record<string, Record<'sync' | 'async', (...given: Parameters<Task>) => unknown>> = {
  '6 folds of 20 boosted trees': {
    sync: (data, run) => crossValidate(boosting, data, { folds: 6 }, run),
    async: (data, run) => crossValidateAsync(boosting, data, { folds: 6 }, run),
  },
};
for (const learner of [easyEnsemble(), balancedForest(), randomForest({ trees: 20 })]) {
  work[`\`${learner.method}\`, ${learner.options.trees ?? learner.options.members} members`] = {
    sync: learner.fit,
    async: learner.fitAsync,
  };
}

const tasks: Record<string, Task> = {};
for (const [name, calls] of Object.entries(work)) {
  for (const [how, call] of Object.entries(calls))
    tasks[`${how} ${name}`] =
      ({ x, y }, run) =>
      () =>
        call({ x, y }, run);
}

export default {
  header: ['50k × 30, 5%', 'Backend', 'Sync', 'Async', 'Speed-up'],
  tasks,
  *rows(bench) {
    for (const name of Object.keys(work).filter(bench.wants)) {
      for (const backend of ['native', 'wasm'] as const) {
        const time = (how: string) =>
          bench.node(`${how} ${name}`, classification(50_000, 30, 0.05), backend, { brief: true });
        const [sync, pooled] = ['sync', 'async'].map(time);
        if (sync && pooled)
          yield [name, backend, showTime(sync), showTime(pooled), showRatio(sync.seconds / pooled.seconds)];
      }
    }
  },
} satisfies Section;
