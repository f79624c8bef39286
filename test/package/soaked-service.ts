/** The example service in a process of its own, which reports its memory on request. */
import { configurePool, loadModel, poolInfo } from 'counterweight';
import { createService } from '../../examples/service/server.js';

configurePool({ workerUrl: new URL('./collecting-worker.js', import.meta.url) });

let started = 0;
process.on('worker', () => started++);
process.on('disconnect', () => process.exit());
process.on('message', ({ model }) => {
  if (model === undefined) {
    globalThis.gc();
    process.send({ ...process.memoryUsage(), ...poolInfo(), started });
  } else {
    const server = createService(loadModel(model)).listen(0, '127.0.0.1', () => process.send(server.address()));
    // On a stalled machine, closing an idle connection would race with the client's next use of it.
    Object.assign(server, { keepAliveTimeout: 0, headersTimeout: 0, requestTimeout: 0 });
  }
});
