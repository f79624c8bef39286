/** The addon in other people's worker threads. CI also runs this under the sanitizers. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { describe, expect, test } from 'vitest';
import { nearestNeighbors } from '../../src/index.js';
import { addon } from '../support/backends.js';
import { matrixOf } from '../support/shapes.js';

const x = matrixOf('gaussian', 1500, 12);

const searchForever = `
  const { parentPort, workerData } = require('node:worker_threads');
  import('counterweight').then(({ nearestNeighbors }) => {
    for (;;) parentPort.postMessage(nearestNeighbors(workerData, { k: 3 }, { backend: 'native', threads: 3 }));
  });`;

describe.runIf(addon)('the addon', () => {
  test('loads in many workers at once, gives each the right answer, and survives their termination mid-call', async () => {
    const expected = nearestNeighbors(x, { k: 3 }, { backend: 'wasm' });
    const use = async () => {
      const worker = new Worker(searchForever, { eval: true, workerData: x, execArgv: [] });
      const [found] = await once(worker, 'message');
      await worker.terminate();
      return found;
    };
    for (const found of await Promise.all(Array.from({ length: 8 }, use))) expect(found).toEqual(expected);
    expect(nearestNeighbors(x, { k: 3 }, { backend: 'native' })).toEqual(expected);
  });

  test('gives up at an allowance of 0, and works again above it', () => {
    const allowance = new Int32Array(new SharedArrayBuffer(4));
    const search = (threads) => nearestNeighbors(x, { k: 3 }, { backend: 'native', threads });
    const expected = search(1);
    addon.obey(allowance);
    for (const threads of [1, 4]) expect(() => search(threads)).toThrow('stopped');
    for (allowance[0] of [1, 2, 1024]) expect(search(4)).toEqual(expected);
  });

  test('obeys only one cell of shared memory', () => {
    const shared = new SharedArrayBuffer(8);
    for (const wrong of [undefined, new Int32Array(1), new Int32Array(shared), new Float64Array(shared)]) {
      expect(() => addon.obey(wrong)).toThrow('allowance');
    }
  });
});
