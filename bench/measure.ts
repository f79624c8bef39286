/** Times one task in this process, and prints the measurement as JSON. bench/peers/measure.py is its Python twin. */
import { Bench } from 'tinybench';
import { load } from './inputs.js';
import { resident } from './resident.js';
import type { Measurement, Section } from './section.js';

function typedBytes(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return 0;
  return Object.values(value).reduce((sum, part) => sum + typedBytes(part), 0);
}

// tsx turns these on. They swell the heap, and with it every collection that a large result sets off.
process.setSourceMapsEnabled(false);

const { section, task, saved, backend, brief, once } = JSON.parse(process.argv[2]);
const { tasks }: Section = (await import(`./sections/${section}.ts`)).default;
const idle = resident('VmRSS');
const input = load(saved);
const call = await tasks[task](input, { backend, seed: 1 });

const start = performance.now();
const outputBytes = typedBytes(await call());
const firstSeconds = (performance.now() - start) / 1000;
const peakBytes = resident('VmHWM') - idle || undefined;

async function medianSeconds(): Promise<number> {
  const few = brief || firstSeconds > 0.5;
  const time = brief ? 200 : 600;
  const bench = new Bench({
    warmup: !few,
    warmupTime: 200,
    warmupIterations: 1,
    time,
    iterations: few ? 3 : 5,
    throws: true,
  });
  const [{ result }] = await bench.add(task, call).run();
  if (result.state !== 'completed') throw new Error(`${task} did not complete`);
  return result.latency.p50 / 1000;
}

const measurement: Measurement = {
  seconds: once || firstSeconds > 4 ? firstSeconds : await medianSeconds(),
  peakBytes,
  inputBytes: typedBytes(input),
  outputBytes,
  worst: (call as Pick<Measurement, 'worst'>).worst,
};
console.log(JSON.stringify(measurement));
