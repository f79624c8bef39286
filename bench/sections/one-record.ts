import { balancedForest, gradientBoosting, type Learner, loadModel, randomForest } from 'counterweight';
import { classification } from '../inputs.js';
import { type Section, showTime, type Task, verdict } from '../section.js';

/** One timed call scores this many different records, one at a time, so that the trees do not stay in the cache. */
const RECORDS = 1000;
const LIMIT_SECONDS = 10e-6;

/** Every sixth column becomes a category. The records pass through JSON, as a request's would. */
function recordsOf({ data, rows, columns }: Parameters<Task>[0]['x']): object[] {
  const field = (cell: number, at: number) => [`column${at}`, at % 6 === 5 ? `level${Math.round(3 * cell)}` : cell];
  const record = (row: number) => Object.fromEntries([...data.subarray(row * columns, (row + 1) * columns)].map(field));
  return JSON.parse(JSON.stringify(Array.from({ length: rows }, (_, row) => record(row))));
}

const scoring =
  (learner: Learner): Task =>
  ({ x, y }, run) => {
    const records = recordsOf(x);
    const model = loadModel(JSON.stringify(learner.fit({ x: records.slice(RECORDS), y: y.subarray(RECORDS) }, run)));
    return () => {
      for (let row = 0; row < RECORDS; row++) model.predictProbabilities([records[row]]);
    };
  };

const tasks = {
  '100 boosted trees': scoring(gradientBoosting()),
  'Balanced forest of 100 trees': scoring(balancedForest()),
  'Random forest of 100 trees': scoring(randomForest()),
};

export default {
  header: ['Loaded model', 'One record (limit 10 µs)'],
  tasks,
  *rows(bench) {
    for (const name of Object.keys(tasks).filter((name) => bench.wants(name))) {
      const seconds = (bench.node(name, classification(20_000, 30, 0.05))?.seconds ?? Number.NaN) / RECORDS;
      yield [name, verdict(showTime({ seconds }), seconds < LIMIT_SECONDS)];
    }
  },
} satisfies Section;
