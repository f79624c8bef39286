import { existsSync, realpathSync, statSync } from 'node:fs';
import { copyFile, mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, extname, join, resolve, sep } from 'node:path';
import { type RunOptions, startRun } from '../backend/run.js';
import { sequence } from '../core/allocate.js';
import { count, fail } from '../core/errors.js';
import { readBatch } from '../image/batch.js';
import { type ImageOperation, runOperation } from '../image/operation.js';
import type { Report } from '../samplers/output.js';
import { randomOversample } from '../samplers/over/random-oversample.js';
import type { Target } from '../samplers/target.js';
import { temporaryPath } from './atomic.js';
import { fileFailure } from './failures.js';
import type { OnProgress } from './files.js';
import { type ImageCodec, loadImageCodec } from './image-file.js';

export interface FolderJob {
  readonly input: string;
  readonly output: string;
  readonly augment: ImageOperation;
  readonly target: Target;
  readonly skipUnreadable: boolean;
  readonly onProgress: OnProgress;
}

/** Decoding runs on Node's own threads, of which there are four by default. */
const AT_ONCE = 4;

/** What systems leave in folders. */
const CLUTTER = /^(\.|__MACOSX$|thumbs\.db$|desktop\.ini$)/i;

const EXTENSIONS = { jpeg: /^\.(jpe?g|jfif)$/i, webp: /^\.webp$/i, png: /^\.png$/i };

export const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

export function checkOutputFolder(input: string, output: string): void {
  try {
    if (existsSync(output)) fail('FILE', 'it exists already, and is never overwritten. Name a new folder.');
    if (`${realpathSync(dirname(resolve(output)))}${sep}`.startsWith(`${realpathSync(input)}${sep}`)) {
      fail('FILE', 'it is inside the input, where it would become a class. Name a folder elsewhere.');
    }
  } catch (error) {
    throw fileFailure('write', output, error);
  }
}

/** The files under `folder`, relative to `root`, in an order that no locale changes. */
async function listFiles(root: string, folder = ''): Promise<string[]> {
  const files: string[][] = [];
  const names = await readdir(join(root, folder)).catch((error) =>
    Promise.reject(fileFailure('read', join(root, folder), error)),
  );
  for (const name of names.filter((name) => !CLUTTER.test(name)).sort()) {
    const path = join(folder, name);
    files.push(isFolder(join(root, path)) ? await listFiles(root, path) : [path]);
  }
  return files.flat();
}

/** Visits a few files at a time. After a failure it lets those finish, so that nothing is written behind the clean-up. */
async function forEachFile(
  stage: string,
  total: number,
  onProgress: OnProgress,
  visit: (index: number) => Promise<void>,
): Promise<void> {
  const errors: unknown[] = [];
  let next = 0;
  const work = async () => {
    while (next < total && errors.length === 0) {
      onProgress({ stage, done: next, total });
      await visit(next++).catch((error) => errors.push(error));
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  if (errors.length > 0) throw errors[0];
}

/** Decodes every file in full, since a header says nothing of damage further in. */
async function readableFiles(
  { input, skipUnreadable, onProgress }: FolderJob,
  files: string[],
  codec: ImageCodec,
  notes: string[],
): Promise<string[]> {
  const faults = new Array<string | undefined>(files.length);
  await forEachFile('Checking', files.length, onProgress, async (index) => {
    const path = join(input, files[index]);
    try {
      await codec.read(path);
    } catch (error) {
      faults[index] = fileFailure('read', path, error)
        .message.split('\n')[0]
        .replace('Input buffer', 'the file')
        .replace('Input Buffer', 'the file');
    }
  });
  const found = faults.filter((fault) => fault !== undefined);
  if (found.length > 0 && !skipUnreadable) {
    const remedy = 'Nothing was written. Remove or mend them, or give the option "skipUnreadable".';
    fail(
      'FILE',
      `${count(found.length, 'file is', 'files are')} damaged, or no image:\n${found.join('\n')}\n${remedy}`,
    );
  }
  for (const fault of found) notes.push(`Left out: ${fault}`);
  return files.filter((_, index) => faults[index] === undefined);
}

/** Gives a function that names each changed copy after its source, and unlike any other file in any letter case. */
function copyNamer(
  files: readonly string[],
): (source: string, format: keyof typeof EXTENSIONS, number: number) => string {
  const taken = new Set(files.map((file) => file.toLowerCase()));
  const stems = new Map<string, number>();
  for (const file of taken) stems.set(stemOf(file), (stems.get(stemOf(file)) ?? 0) + 1);
  return (source, format, number) => {
    const extension = EXTENSIONS[format].test(extname(source)) ? extname(source) : `.${format}`;
    const stem = stems.get(stemOf(source.toLowerCase())) === 1 ? stemOf(source) : source;
    let name = `${stem}.aug${number}`;
    while (taken.has(`${name}${extension}`.toLowerCase())) name += '_';
    taken.add(`${name}${extension}`.toLowerCase());
    return name + extension;
  };
}

const stemOf = (file: string) => file.slice(0, file.length - extname(file).length);

/**
 * Copies a folder of class folders to a new one, and adds changed copies to the smaller classes. The new folder appears
 * whole or not at all.
 */
export async function augmentFolder(job: FolderJob, given: RunOptions): Promise<Report> {
  const { input, output, augment, target, onProgress } = job;
  checkOutputFolder(input, output);
  const run = startRun(given);
  const codec = await loadImageCodec();
  const listed = await listFiles(input);
  const notes = listed
    .filter((file) => !file.includes(sep))
    .map((file) => `Left out: ${join(input, file)} is in no class folder.`);
  const files = await readableFiles(
    job,
    listed.filter((file) => file.includes(sep)),
    codec,
    notes,
  );
  const labels = files.map((file) => file.split(sep)[0]);
  const classes = new Set(labels);
  if (classes.size < 2) {
    const found = `${input} has ${count(classes.size, 'folder')} of images, but balancing needs one for each of two classes or more`;
    fail('INVALID_LABELS', `${found}. For a table in parts, give the option "label".`);
  }
  for (const name of await readdir(input)) {
    if (!classes.has(name) && !CLUTTER.test(name) && isFolder(join(input, name)))
      notes.push(`Left out: ${join(input, name)} has no images.`);
  }

  const numbers = { data: sequence(files.length), rows: files.length, columns: 1 };
  const { origin, report } = randomOversample({ target }).resample(
    { x: numbers, y: labels },
    { ...given, seed: run.seed },
  );
  const copies = new Int32Array(files.length);
  for (const row of origin.row.subarray(files.length)) copies[row]++;

  const staging = temporaryPath(dirname(resolve(output)));
  const nameOf = copyNamer(files);
  let unchanged = 0;
  try {
    await forEachFile('Writing', files.length, onProgress, async (index) => {
      const file = files[index];
      await mkdir(dirname(join(staging, file)), { recursive: true });
      await copyFile(join(input, file), join(staging, file));
      if (copies[index] === 0) return;
      const { format, ...image } = await codec.read(join(input, file));
      for (let number = 1; number <= copies[index]; number++) {
        const { data, shape } = runOperation(augment, readBatch(image), {
          ...run,
          random: run.random.fork('image', index, number),
        });
        unchanged += Number(Buffer.compare(data as Uint8Array, image.data) === 0);
        await codec.write(join(staging, nameOf(file, format, number)), { data: data as Uint8Array, shape, format });
      }
    });
    if (unchanged > 0) run.note(`The methods left ${count(unchanged, 'new image')} the same as the source.`);
    await rename(staging, output);
  } catch (error) {
    await rm(staging, { recursive: true, force: true });
    throw fileFailure('write', output, error);
  }
  return { ...report, notes: [...notes, ...run.notes] };
}
