import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import * as cw from '../../src/index.js';
import { parseCsv } from '../../src/io/index.js';
import { blobs } from '../support/labeled.js';
import { drawsFrom } from '../support/shapes.js';

const [REQUESTS, AT_ONCE, ROUNDS, WARM_ROUNDS] = [20_000, 64, 10, 3];

function recordsOf(rows, seed) {
  const { x, y } = blobs([rows, Math.ceil(rows / 8)], 2, seed, 2);
  return x.map(([a, b], row) => ({ a, b, plan: ['free', 'pro'][row % 2], fraud: y[row] ? 'yes' : 'no' }));
}

const model = cw.gradientBoosting({ rounds: 10 }).fit({ x: recordsOf(300, 1), y: 'fraud' }, { seed: 1 });
const asCsv = (records) => [Object.keys(records[0]), ...records.map(Object.values)].join('\n');

/** The status and body that the synchronous call leads to. */
function answerOf(call) {
  try {
    return { status: 200, body: call() };
  } catch (error) {
    if (!(error instanceof cw.CounterweightError)) throw error;
    return { status: 400, body: JSON.stringify({ error: error.message }) };
  }
}

function rebalancing(method, records, seed, type) {
  const body = type === 'text/csv' ? asCsv(records) : JSON.stringify(records);
  const expected = answerOf(() => {
    const given = type === 'text/csv' ? parseCsv(body) : records;
    const { x, report } = cw.samplerFromJSON({ method, options: {} }).resample({ x: given, y: 'fraud' }, { seed });
    return type === 'text/csv' ? x.toCsv() : JSON.stringify({ records: x, report });
  });
  return { path: `/rebalance?label=fraud&method=${method}&seed=${seed}`, type, body, expected };
}

function scoring(records) {
  const expected = answerOf(() => {
    const { data } = model.predictProbabilities(records);
    const score = (label, row) => ({ label, probabilities: { no: data[2 * row], yes: data[2 * row + 1] } });
    return JSON.stringify(model.predict(records).map(score));
  });
  return { path: '/score', type: 'application/json', body: JSON.stringify(records), expected };
}

const methods = ['smote', 'adasyn', 'smoteEnn', 'randomUndersample', 'tomekLinks', 'nearMiss', 'smotee'];
const faults = [{ a: 'text' }, { fraud: null }, { b: 1e200 }];
const cases = Array.from({ length: 210 }, (_, seed) => {
  const records = recordsOf(seed % 50 === 1 ? 1500 : 20 + (seed % 90), seed + 2);
  if (seed % 11 === 0) Object.assign(records[5], faults[seed % 3]);
  if (seed % 5 === 0) return scoring(records.slice(0, 8));
  return rebalancing(methods[seed % 7], records, seed, seed % 3 === 0 ? 'text/csv' : 'application/json');
});

const agent = new Agent({ keepAlive: true });
let [service, port] = [];

async function ask(message) {
  service.send(message);
  return (await once(service, 'message'))[0];
}

function post({ path, type, body }, signal) {
  return new Promise((resolve, reject) => {
    const headers = { 'content-type': type };
    request({ host: '127.0.0.1', port, path, method: 'POST', headers, agent, signal }, (response) => {
      const answer = (chunks) => resolve({ status: response.statusCode, body: chunks.join('') });
      response.setEncoding('utf8').toArray().then(answer, reject);
    })
      .on('error', reject)
      .end(body);
  });
}

beforeAll(async () => {
  service = fork('test/package/soaked-service.ts', { execArgv: ['--expose-gc', '--import', 'tsx'] });
  ({ port } = await ask({ model: JSON.stringify(model) }));
});

afterAll(() => {
  agent.destroy();
  service.kill();
});

test('the service says what is wrong with a request', async () => {
  const refusal = (status, text) => ({ status, body: expect.stringContaining(text) });
  const send = (path, body) => post({ path, type: 'text/csv', body });
  expect(await send('/score', '[{')).toEqual(refusal(400, 'not JSON'));
  expect(await send('/rebalance', 'a,b')).toEqual(refusal(400, 'label'));
  expect(await send('/rebalance?label=b', Buffer.from('a,b\né,1', 'latin1'))).toEqual(refusal(400, 'UTF-8'));
  expect(await send('/rebalance?label=b', Buffer.alloc(9e6, 'a'))).toEqual(refusal(413, '8 MB'));
  expect(await send('/elsewhere', '')).toEqual(refusal(404, 'POST /score'));
});

test('under mixed requests, aborts and bad input, every answer is the synchronous one and memory stays flat', async () => {
  const { uniform } = drawsFrom(1);
  const tally = { 200: 0, 400: 0, aborted: 0 };
  const one = async () => {
    const chosen = cases[Math.floor(uniform() * cases.length)];
    const signal = uniform() < 0.1 ? AbortSignal.timeout(Math.floor(80 * uniform())) : undefined;
    const answer = await post(chosen, signal).catch((error) => {
      if (!signal?.aborted) throw error;
    });
    if (answer !== undefined) expect(answer).toEqual(chosen.expected);
    tally[answer?.status ?? 'aborted']++;
  };

  const samples = [];
  for (let round = 0; round < ROUNDS; round++) {
    let left = REQUESTS / ROUNDS;
    const client = async () => {
      while (left-- > 0) await one();
    };
    await Promise.all(Array.from({ length: AT_ONCE }, client));
    await vi.waitFor(async () => expect(await ask({})).toMatchObject({ calls: 0, busy: 0 }), { timeout: 120_000 });
    samples.push(await ask({}));
  }

  const megabytes = (field) => samples.map((sample) => Math.round(sample[field] / 1e5) / 10);
  console.log(
    JSON.stringify({ tally, workers: samples.at(-1).started, rss: megabytes('rss'), heap: megabytes('heapUsed') }),
  );
  expect(tally[200] + tally[400] + tally.aborted).toBe(REQUESTS);
  expect(Math.min(...Object.values(tally))).toBeGreaterThan(200);

  // The resident size includes the allocator's free lists, so it wanders. The main heap is measured after a collection.
  const growth = (field) =>
    Math.min(...megabytes(field).slice(-3)) - Math.max(...megabytes(field).slice(WARM_ROUNDS - 1, WARM_ROUNDS + 1));
  expect(growth('rss')).toBeLessThan(25);
  expect(growth('heapUsed')).toBeLessThan(1);
  expect(growth('arrayBuffers')).toBeLessThan(1);
});

// Above, most aborts find their call in the queue. These end a worker in the middle of its work.
test('workers that are ended by aborts leave no memory behind', async () => {
  const slow = {
    path: `/rebalance?label=fraud&method=instanceHardness&options=${encodeURIComponent(JSON.stringify({ learner: cw.randomForest({ trees: 50_000 }) }))}`,
    type: 'text/csv',
    body: asCsv(recordsOf(2000, 1)),
  };
  const until = (busy) => vi.waitFor(async () => expect(await ask({})).toMatchObject({ busy }), { timeout: 120_000 });
  const samples = [];
  for (let round = 0; round < 40; round++) {
    // The worker that has just answered is the next to be used, and has the addon loaded.
    expect(await post(cases[2])).toEqual(cases[2].expected);
    const controller = new AbortController();
    const answer = post(slow, controller.signal);
    await until(1);
    controller.abort();
    await expect(answer).rejects.toMatchObject({ name: 'AbortError' });
    await until(0);
    samples.push(await ask({}));
  }
  const [warm, last] = [samples.slice(8, 12), samples.slice(-4)].map((part) => part.map(({ rss }) => rss / 1e6));
  console.log(JSON.stringify({ workers: samples.at(-1).started, warm, last }));
  expect(samples.at(-1).started - samples[0].started).toBeGreaterThan(35);
  expect(Math.min(...last) - Math.max(...warm)).toBeLessThan(25);
});
