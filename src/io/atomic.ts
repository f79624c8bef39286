import { randomUUID } from 'node:crypto';
import { channel } from 'node:diagnostics_channel';
import { createWriteStream, statSync } from 'node:fs';
import { chmod, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { CounterweightError, fail } from '../core/errors.js';
import { fileFailure } from './failures.js';

export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Hears of each temporary path before it exists, so that the command line can remove it on a signal. */
export const temporaries = /* @__PURE__ */ channel('counterweight:temporary');

/** A fresh, hidden name in `folder`, for a file or a folder. */
export function temporaryPath(folder: string): string {
  const path = join(folder, `.counterweight-${randomUUID()}.tmp`);
  temporaries.publish(path);
  return path;
}

/** Refuses an output that is one of the inputs, under any name or link, or that has no folder to go to. */
export function checkOutput(path: string, inputs: readonly string[]): void {
  if (path === '-') return;
  try {
    statSync(dirname(path));
    const output = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (output?.isDirectory()) fail('FILE', 'it is a folder. Name a file in it.');
    for (const input of inputs) {
      const other = statSync(input === '-' ? '/dev/stdin' : input, { bigint: true, throwIfNoEntry: false });
      if (output?.isFile() && other?.ino === output.ino && other.dev === output.dev) {
        fail('FILE', 'it is also an input, which is never overwritten. Choose another name.');
      }
    }
  } catch (error) {
    throw fileFailure('write', path, error);
  }
}

/**
 * Writes to a temporary file beside `path`, and renames it when it is complete, so a failure leaves `path` as it was.
 * A name that ends in .gz is compressed, and "-" is standard output.
 */
export async function writeAtomically(path: string, chunks: Chunks): Promise<void> {
  if (path === '-') return pipeline(chunks, process.stdout, { end: false });
  const existing = await stat(path).catch(() => undefined);
  // A device or a pipe cannot be replaced, and holds nothing to lose.
  const direct = existing !== undefined && !existing.isFile();
  const target = existing?.isFile() ? await realpath(path) : path;
  const written = direct ? path : temporaryPath(dirname(target));
  const mode = existing && existing.mode & 0o777;
  try {
    // What replaces a file must be on the disk first, or a power cut could lose both.
    const file = createWriteStream(written, { mode, flush: existing?.isFile(), highWaterMark: 2 ** 22 });
    await (/\.gz$/i.test(path) ? pipeline(chunks, createGzip(), file) : pipeline(chunks, file));
    if (direct) return;
    if (mode !== undefined) await chmod(written, mode);
    await rename(written, target);
  } catch (error) {
    if (!direct) await rm(written, { force: true });
    throw error instanceof CounterweightError ? error : fileFailure('write', path, error);
  }
}
