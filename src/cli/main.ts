#!/usr/bin/env node
/**
 * The command runs on a worker, since its work blocks a thread for long. This one stays free to draw the progress bar,
 * and to answer Ctrl-C at once by removing the temporary files.
 */
import { rmSync } from 'node:fs';
import { isatty } from 'node:tty';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { Message, Terminal } from './terminal.js';

const { stdout, stderr } = process;
const bar = stderr.isTTY
  ? new (await import('cli-progress')).SingleBar({
      format: '{stage} {bar} {percentage}%',
      barCompleteChar: '█',
      barIncompleteChar: '░',
      barsize: 30,
      clearOnComplete: true,
      linewrap: true,
      gracefulExit: false,
    })
  : undefined;
const temporaries: string[] = [];

function receive(message: Message): void {
  if ('temporary' in message) temporaries.push(message.temporary);
  else if ('text' in message) {
    bar?.stop();
    process[message.stream].write(message.text);
  } else {
    if (!bar?.isActive) bar?.start(1, 0, message);
    bar?.update(message.done / message.total, message);
  }
}

const { port1: inbox, port2: port } = new MessageChannel();
inbox.on('message', receive);

function cleanUp(): void {
  for (let next = receiveMessageOnPort(inbox); next; next = receiveMessageOnPort(inbox)) receive(next.message);
  inbox.close();
  bar?.stop();
  for (const path of temporaries) rmSync(path, { recursive: true, force: true });
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.once(signal, () => {
    cleanUp();
    stderr.write('counterweight: interrupted. No partial file is left.\n');
    // Dying by the signal tells a calling script to stop too, and does not wait for a kernel to return.
    process.kill(process.pid, signal);
  });
}

stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  cleanUp();
  // A reader such as `head` has all that it wants.
  if (code !== 'EPIPE') stderr.write(`counterweight: cannot write standard output: ${message}\n`);
  process.exit(code === 'EPIPE' ? 0 : 1);
});

const terminal: Terminal = { port, width: stdout.columns, isTerminal: { input: isatty(0), output: isatty(1) } };
new Worker(new URL('./program.js', import.meta.url), {
  argv: process.argv.slice(2),
  workerData: terminal,
  transferList: [port],
})
  .on('error', (error: NodeJS.ErrnoException) => {
    const isMemory = error.code === 'ERR_WORKER_OUT_OF_MEMORY';
    const text = isMemory
      ? 'out of memory. Use fewer rows, or raise --max-old-space-size in NODE_OPTIONS.'
      : error.stack;
    receive({ stream: 'stderr', text: `counterweight: ${text}\n` });
  })
  .on('exit', (code) => {
    cleanUp();
    process.exitCode = code;
  });
