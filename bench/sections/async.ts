import { smote } from 'counterweight';
import { toArrays } from '../../test/support/shapes.js';
import { classification, type Input } from '../inputs.js';
import { type Section, showTime, type Task, verdict, withWorst } from '../section.js';

const toRecords = (x: Input['x']) =>
  toArrays(x).map((row) => Object.fromEntries(row.map((cell, at) => [`c${at}`, cell])));

const flatten = (rows: object[], { rows: count, columns }: Input['x']) => {
  const flat = new Float64Array(count * columns);
  let at = 0;
  for (const row of rows as number[][]) {
    if (Array.isArray(row)) for (let column = 0; column < columns; column++) flat[at++] = row[column];
    else for (const key in row as object) flat[at++] = row[key];
  }
  return flat;
};

const forms = {
  Matrix: { make: (x: Input['x']) => x, copy: (x: Input['x']) => x.data.slice(), stall: 0.02 },
  'number[][]': { make: toArrays, copy: flatten, stall: 0.05 },
  Records: { make: toRecords, copy: flatten, stall: undefined },
};

/** The longest time, in seconds, for which a 1 ms timer could not run during the call. */
async function longestStall(call: () => Promise<unknown>): Promise<number> {
  let [last, longest] = [performance.now(), 0];
  const tick = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  await call();
  tick();
  clearInterval(timer);
  return longest / 1000;
}

const tasks: Record<string, Task> = {};
for (const [name, { make, copy }] of Object.entries(forms)) {
  tasks[`sync ${name}`] = ({ x, y }, run) => {
    const data = { x: make(x), y };
    return () => smote().resample(data, run);
  };
  tasks[`copy ${name}`] = ({ x }) => {
    const given = make(x);
    return () => copy(given as never, x);
  };
  tasks[`async ${name}`] = ({ x, y }, run) => {
    const data = { x: make(x), y };
    return withWorst(async () => ({ stall: await longestStall(() => smote().resampleAsync(data, run)) }));
  };
}

export default {
  header: ['SMOTE, 200k × 30, 10%', 'Backend', 'Sync', 'Copy', 'Async', 'Async ÷ (sync + copy)', 'Longest stall'],
  tasks,
  *rows(bench) {
    const source = classification(200_000, 30, 0.1);
    for (const [name, { stall = Infinity }] of Object.entries(forms)) {
      if (!bench.wants(name)) continue;
      const copy = bench.node(`copy ${name}`, source, undefined, { brief: true });
      for (const backend of ['native', 'wasm'] as const) {
        const [sync, pooled] = ['sync', 'async'].map((how) =>
          bench.node(`${how} ${name}`, source, backend, { brief: name === 'Records' }),
        );
        if (copy === undefined || sync === undefined || pooled?.worst === undefined) continue;
        const ratio = pooled.seconds / (sync.seconds + copy.seconds);
        yield [
          name === 'Records' ? name : `\`${name}\``,
          backend,
          ...[sync, copy, pooled].map(showTime),
          verdict(`${(Math.ceil(100 * ratio) / 100).toFixed(2)}×`, ratio <= 1.3),
          verdict(showTime({ seconds: pooled.worst.stall }), pooled.worst.stall <= stall),
        ];
      }
    }
  },
} satisfies Section;
