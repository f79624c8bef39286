import { execFile } from 'node:child_process';
import { getEventListeners, once } from 'node:events';
import { promisify } from 'node:util';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { configurePool, gradientBoosting, nearestNeighborsAsync, poolInfo, smote } from '../../src/index.js';
import { backendNames } from '../support/backends.js';
import { endlessSearch } from '../support/endless.js';

const data = {
  x: Array.from({ length: 40 }, (_, row) => [row, row % 7]),
  y: Array.from({ length: 40 }, (_, row) => row < 9),
};
const expected = smote().resample(data, { seed: 1 });
const quickCall = (more = {}) => smote().resampleAsync(data, { seed: 1, ...more });
const eventually = (check) => vi.waitFor(check, { timeout: 200_000, interval: 5 });

/** Starts a call that would run for minutes on a new worker, and waits until the process is seen to compute. */
async function startEndless(run) {
  configurePool({ threads: 2 });
  const spawned = once(process, 'worker');
  const call = nearestNeighborsAsync(...endlessSearch(), run);
  const [worker] = await spawned;
  const before = process.cpuUsage();
  await eventually(() => expect(process.cpuUsage(before).user).toBeGreaterThan(600_000));
  return { call, worker, exited: once(worker, 'exit') };
}

afterEach(async () => {
  await eventually(() => expect(poolInfo()).toMatchObject({ busy: 0, calls: 0 }));
  configurePool();
});

test('starts no worker before the first call, and reuses one after it', async () => {
  expect(poolInfo().workers).toBe(0);
  for (let call = 0; call < 3; call++) expect(await quickCall()).toEqual(expected);
  expect(poolInfo().workers).toBe(1);
});

describe.each(backendNames)('on %s', (backend) => {
  test('an abort rejects with its reason and ends the work, and the next call succeeds', async () => {
    const controller = new AbortController();
    const { call, exited } = await startEndless({ backend, signal: controller.signal });
    const before = process.cpuUsage();
    controller.abort('enough');
    await expect(call).rejects.toBe('enough');
    await exited;
    // Processor time, which a busy machine does not stretch. The whole search would take minutes of it.
    expect(process.cpuUsage(before).user).toBeLessThan(5e6);
    expect(await quickCall()).toEqual(expected);
  });
});

test('a killed worker fails its own call only, and is replaced', async () => {
  const { call, worker } = await startEndless({ backend: 'wasm' });
  configurePool({ threads: 1 });
  const behind = quickCall();
  worker.terminate();
  await expect(call).rejects.toMatchObject({ code: 'WORKER_FAILED', method: 'nearestNeighbors' });
  expect(await behind).toEqual(expected);
});

test('a worker that cannot start says what to do', async () => {
  configurePool({ workerUrl: new URL('absent.js', import.meta.url) });
  await expect(quickCall()).rejects.toMatchObject({
    code: 'WORKER_FAILED',
    message: expect.stringContaining('workerUrl'),
  });
});

test('a signal that has already aborted starts nothing', async () => {
  await expect(quickCall({ signal: AbortSignal.abort() })).rejects.toMatchObject({ name: 'AbortError' });
  expect(poolInfo().workers).toBe(0);
});

test('calls past the budget wait in order, those past the queue are refused, and an abort makes room', async () => {
  await quickCall();
  configurePool({ threads: 1, maxQueue: 3 });
  const controller = new AbortController();
  const order = [];
  const signals = [undefined, undefined, controller.signal, undefined];
  const calls = signals.map((signal, at) => quickCall({ signal }).then(() => order.push(at)));
  await Promise.resolve();
  expect(poolInfo()).toEqual({ threads: 1, workers: 1, busy: 1, calls: 4 });
  await expect(quickCall()).rejects.toMatchObject({ code: 'QUEUE_FULL' });
  controller.abort();
  await expect(calls[2]).rejects.toMatchObject({ name: 'AbortError' });
  await Promise.allSettled([...calls, quickCall().then(() => order.push(4))]);
  expect(order).toEqual([0, 1, 3, 4]);
});

test('a call leaves no listener on its signal', async () => {
  const { signal } = new AbortController();
  await Promise.all([quickCall({ signal }), quickCall({ signal })]);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test('an idle worker retires', async () => {
  configurePool({ idleSeconds: 0.01 });
  await quickCall();
  await eventually(() => expect(poolInfo().workers).toBe(0));
});

test('boosting reports its rounds, and an error in onProgress stops the call', async () => {
  const onProgress = ({ stage, total }) => {
    if (stage === 'rounds') throw new RangeError(`${total}`);
  };
  await expect(gradientBoosting({ rounds: 17 }).fitAsync(data, { onProgress })).rejects.toEqual(new RangeError('17'));
});

test('so does an async onProgress that rejects', async () => {
  const onProgress = () => Promise.reject(new RangeError('closed'));
  await expect(quickCall({ onProgress })).rejects.toEqual(new RangeError('closed'));
});

test("fields that come from a class's getters reach the worker", async () => {
  const x = Object.create({ data: Float64Array.from(data.x.flat()), rows: 40, columns: 2 });
  class Weighted {
    x = x;
    y = data.y;
    get weights() {
      return data.x.map(([row]) => row + 1);
    }
  }
  const result = await smote().resampleAsync(new Weighted(), { seed: 1 });
  expect(result.weights).toHaveLength(62);
  expect(result).toEqual(smote().resample(new Weighted(), { seed: 1 }));
  expect((await nearestNeighborsAsync(x, { k: 1, queries: x })).indices).toEqual(Int32Array.from(data.x.keys()));
});

test('bad options are refused', async () => {
  await expect(quickCall({ signal: new AbortController() })).rejects.toThrow(
    'smote: option "signal" must be an AbortSignal',
  );
  expect(() => configurePool({ thread: 2 })).toThrow('configurePool: unknown option "thread". Did you mean "threads"?');
});

describe('a process', () => {
  const node = (code) => promisify(execFile)(process.execPath, ['--input-type=module', '--eval', code]);
  const start = `
    import * as cw from 'counterweight';
    cw.configurePool({ idleSeconds: 86400 });
    const call = (run) => cw.smote().resampleAsync(${JSON.stringify(data)}, run);`;

  test('lives until its calls settle, warns of nothing, and is not kept alive by the pool', async () => {
    const printed = await node(`${start}
      const { signal } = new AbortController();
      Promise.all(Array.from({ length: 30 }, () => call({ signal }))).then(() => call()).then(({ y }) => console.log(y.length));`);
    expect(printed).toEqual({ stdout: `${expected.y.length}\n`, stderr: '' });
  });

  test('can exit in the middle of a call', async () => {
    const exit = node(`${start}
      process.env.COUNTERWEIGHT_SIMD = 'baseline';
      cw.nearestNeighborsAsync(...(${endlessSearch})(), { threads: 1 });
      setInterval(() => process.cpuUsage().user > 1.2e6 && process.exit(3), 5);`);
    await expect(exit).rejects.toMatchObject({ code: 3, stderr: '' });
  });
});
