/** What a command shows. It all goes through the main thread, in order, which keeps it clear of the progress bar. */
import { type MessagePort, workerData } from 'node:worker_threads';
import type { OnProgress } from '../io/files.js';

export interface Terminal {
  readonly port: MessagePort;
  readonly width?: number;
  readonly isTerminal: { readonly input: boolean; readonly output: boolean };
}

export type Stream = 'stdout' | 'stderr';

export type Message =
  { readonly temporary: string } | { readonly stream: Stream; readonly text: string } | Parameters<OnProgress>[0];

export const terminal: Terminal = workerData;

export const send = (message: Message): void => terminal.port.postMessage(message);

/** A label could hold an escape sequence, which a terminal would obey. */
const printable = (text: string) =>
  text.replace(/[^\P{Cc}\n]/gu, (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, '0')}`);

export function print(text: string, stream: Stream = 'stdout'): void {
  send({ stream, text: `${printable(text)}\n` });
}

let shown = '';

/** Draws a bar, on a terminal only. */
export const onProgress: OnProgress = (progress) => {
  const state = `${progress.stage} ${Math.floor((100 * progress.done) / progress.total)}`;
  if (state !== shown) send(progress);
  shown = state;
};
