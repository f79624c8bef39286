import { createReadStream, createWriteStream } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline as connect, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { fail, show } from '../core/errors.js';
import { type Settings, structured } from '../core/options.js';
import { showClasses } from '../data/labels.js';
import { type TextSettings, textOptions } from '../data/text/options.js';
import { PIECE, type Sheet } from '../data/text/sheet.js';
import { temporaryPath } from './atomic.js';
import { fileFailure } from './failures.js';
import type { SheetBatch } from './formats/format.js';
import { formatOfContent, formats } from './formats/formats.js';

function isEncoding(value: unknown): boolean {
  try {
    return typeof value === 'string' && Boolean(new TextDecoder(value));
  } catch {
    return false;
  }
}

export const fileOptions = {
  ...textOptions,
  encoding: structured<string>({
    about: 'The encoding of a text file.',
    default: 'utf-8',
    expected: 'the name of an encoding, such as "windows-1252" or "utf-16le"',
    accepts: isEncoding,
  }),
};

export type FileSettings = Settings<typeof fileOptions> & TextSettings;

/** A file, a folder of part files, "-" for standard input, or several of these. */
export type Paths = string | readonly string[];

export type OnProgress = (progress: { stage: string; done: number; total: number }) => void;

/** The files that `paths` stand for. A folder's hidden files and marks such as _SUCCESS are no parts. */
export async function listParts(paths: Paths): Promise<string[]> {
  const lists = [paths].flat().map(async (path) => {
    if (path === '-') return [path];
    const found = await stat(path).catch((error) => Promise.reject(fileFailure('read', path, error)));
    if (!found.isDirectory()) return [path];
    const names = (await readdir(path)).filter((name) => !/^[._]/.test(name));
    if (names.length === 0) fail('FILE', `cannot read ${path}: the folder has no files.`);
    return names.sort(new Intl.Collator('en', { numeric: true }).compare).map((name) => join(path, name));
  });
  return (await Promise.all(lists)).flat();
}

async function firstBytes(bytes: Readable): Promise<string> {
  for await (const chunk of bytes) return chunk.toString('latin1', 0, 1000);
  return '';
}

interface OpenPart {
  readonly name: string;
  readonly path: string;
  readonly size: number;
  readonly modified: number;
}

/** The files of one table, which can be read through any number of times. */
export class TableFiles {
  private readonly parts: OpenPart[] = [];
  private readonly copies: string[] = [];
  private first?: Sheet;

  private constructor(
    readonly settings: FileSettings,
    private readonly known: readonly string[],
  ) {}

  /** `known` holds names that the caller expects among the columns. */
  static async use<Result>(
    paths: Paths,
    settings: FileSettings,
    known: readonly string[],
    body: (files: TableFiles) => Promise<Result>,
  ): Promise<Result> {
    const files = new TableFiles(settings, known);
    try {
      for (const path of await listParts(paths)) await files.add(path);
      return await body(files);
    } finally {
      await Promise.all(files.copies.map((path) => rm(path, { force: true })));
    }
  }

  /** A pipe can be read only once, so it is copied to a file. */
  private async add(given: string): Promise<void> {
    const name = given === '-' ? 'standard input' : given;
    let path = given;
    try {
      if (given === '-' || !(await stat(given)).isFile()) {
        path = temporaryPath(tmpdir());
        this.copies.push(path);
        const source = createReadStream(given, given === '-' ? { fd: 0, autoClose: false } : {});
        await pipeline(source, createWriteStream(path, { mode: 0o600 }));
      }
      const { size, mtimeMs } = await stat(path);
      this.parts.push({ name, path, size, modified: mtimeMs });
    } catch (error) {
      throw fileFailure('read', name, error);
    }
  }

  /** What the parts have in common. It is known once they have been read. */
  get sheet(): Sheet {
    return this.first ?? fail('INVALID_DATA', `cannot read ${this.parts[0].name}: it has no rows of data.`);
  }

  private checkPart(sheet: Sheet): void {
    this.first ??= sheet;
    const { names } = this.first;
    if (sheet.names.length === names.length && sheet.names.every((name, at) => name === names[at])) return;
    const at = sheet.names.findIndex((name, at) => name !== names[at]);
    const found =
      at < 0 ? `its columns are only ${showClasses(sheet.names)}` : `its column ${at + 1} is ${show(sheet.names[at])}`;
    fail('INVALID_DATA', `${found}, but the first file has ${showClasses(names)}. Every part needs the same columns.`);
  }

  private async *readPart({ path }: OpenPart, isFirst: boolean, onBytes: (bytes: number) => void) {
    const { settings, known } = this;
    const gzipped = (await firstBytes(createReadStream(path, { end: 1 }))) === '\x1f\x8b';
    const content = (file: Readable) => (gzipped ? connect(file, createGunzip({ chunkSize: PIECE }), () => {}) : file);
    async function* text() {
      const file = createReadStream(path, { highWaterMark: PIECE });
      const decoder = new TextDecoder(settings.encoding, { fatal: true, ignoreBOM: true });
      for await (const chunk of content(file)) {
        yield decoder.decode(chunk, { stream: true });
        onBytes(file.bytesRead);
      }
      yield decoder.decode();
    }
    const format = formatOfContent(await firstBytes(content(createReadStream(path))));
    if (format !== (this.first?.format ?? format)) fail('INVALID_DATA', 'its format is not that of the first file.');
    if (gzipped && (format === 'parquet' || format === 'arrow')) fail('INVALID_DATA', 'gunzip it first.');
    const earlier = isFirst && format !== 'jsonl' ? undefined : this.first;
    yield* (await formats[format]()).read({ path, text, settings, known, earlier });
  }

  /** Gives what `visit` makes of each batch of rows. Its errors, too, come to name the file. */
  async *scan<Made>(visit: (batch: SheetBatch) => Made, onProgress?: OnProgress): AsyncGenerator<Made> {
    const parts = this.parts.filter(({ size }) => size > 0);
    const total = parts.reduce((sum, { size }) => sum + size, 0);
    let before = 0;
    for (const part of parts) {
      const onBytes = (bytes: number) => onProgress?.({ stage: 'Reading', done: before + bytes, total });
      try {
        for await (const batch of this.readPart(part, part === parts[0], onBytes)) {
          if (batch.rows.length === 0) continue;
          this.checkPart(batch.sheet);
          yield visit(batch);
        }
        const { size, mtimeMs } = await stat(part.path);
        if (size !== part.size || mtimeMs !== part.modified) fail('FILE', 'it changed while it was being read.');
      } catch (error) {
        throw fileFailure('read', part.name, error);
      }
      onBytes(part.size);
      before += part.size;
    }
  }
}
