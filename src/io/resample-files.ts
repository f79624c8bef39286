import { runOptions } from '../backend/run.js';
import { fail, show } from '../core/errors.js';
import { flag, type Given, readOptions, structured } from '../core/options.js';
import { isHeaderless } from '../data/text/sheet.js';
import type { Report } from '../samplers/output.js';
import { isSampler, type Sampler } from '../samplers/sampler.js';
import { streamingOf } from '../samplers/streamed.js';
import { addColumns } from './added-columns.js';
import { fileOptions, type OnProgress, type Paths, TableFiles } from './files.js';
import { namesIn } from './read.js';
import { resampleAsStream, resampleInMemory } from './resampling.js';
import { roleOptions } from './roles.js';
import { checkTableOutput, writeOptions, writeRows } from './write.js';

function readShard(shard: unknown): [index: number, count: number] | undefined {
  const [, index, count] = Array.from(/^(\d{1,6})\/(\d{1,6})$/.exec(`${shard}`) ?? [], Number);
  return index >= 1 && index <= count ? [index, count] : undefined;
}

export const resampleOptions = {
  ...writeOptions,
  provenance: flag({
    about: 'Adds the columns origin_row, origin_neighbor and origin_step, with rows numbered from 0.',
    default: false,
  }),
  shard: structured<string>({
    about: 'Writes one slice of the result: 2/8 is the second of eight. Every shard needs the same seed.',
    default: '1/1',
    expected: 'a slice and the number of slices, from "1/8" to "8/8", say',
    accepts: (value) => typeof value === 'string' && readShard(value) !== undefined,
  }),
  inMemory: flag({
    about: 'Holds every row, even with a method that could stream. The result is the same.',
    default: false,
  }),
};

const declared = { ...fileOptions, ...roleOptions, ...resampleOptions, ...runOptions };

export type ResampleFilesOptions = Given<typeof declared> & { readonly onProgress?: OnProgress };

export interface FileReport extends Report {
  /** The column of classes. */
  readonly label: string;
  /** The rows that were written, which for a shard are only some of the result. */
  readonly rows: number;
  readonly streamed: boolean;
  /** Present if the input has no header, so that its first row was taken for data. */
  readonly headerless?: true;
}

const PROVENANCE = [
  { name: 'origin_row', type: 'integer' },
  { name: 'origin_neighbor', type: 'integer' },
  { name: 'origin_step', type: 'number' },
] as const;

/**
 * Resamples files into a file. SMOTE and the random samplers stream, holding only the classes that they grow, so the
 * input may be larger than memory. SMOTE on a table with no numeric column holds every row, unless its
 * `categoryDistance` is "mismatch".
 *
 * @example
 * await resampleFiles(smote(), 'payments/', 'balanced.parquet', { label: 'fraud', seed: 7 });
 */
export async function resampleFiles(
  sampler: Sampler,
  paths: Paths,
  out: string,
  { onProgress, ...options }: ResampleFilesOptions = {},
): Promise<FileReport> {
  if (!isSampler(sampler)) fail('INVALID_OPTION', `the first argument must be a sampler, but got ${show(sampler)}.`);
  const settings = readOptions(declared, options);
  const how = Object.fromEntries(
    Object.entries(options).filter(([name, value]) => name in runOptions && value !== undefined),
  );
  const [shard, shards] = readShard(settings.shard) as [number, number];
  if (shards > 1 && settings.seed === undefined) {
    fail('INVALID_OPTION', 'option "shard" needs option "seed", or each shard would be cut from another result.');
  }
  await checkTableOutput(out, paths);
  const mayStream = !settings.inMemory && streamingOf(sampler) !== undefined;
  return TableFiles.use(paths, settings, namesIn(settings), async (files) => {
    const job = { sampler, files, roles: settings, how, onProgress };
    const { schema, label, report, size, streamed, pieces } = await (mayStream ? resampleAsStream : resampleInMemory)(
      job,
    );
    const [start, end] = [shard - 1, shard].map((slices) => Math.floor((size * slices) / shards));
    const added = settings.provenance ? addColumns(schema, PROVENANCE) : undefined;
    async function* batches() {
      let done = 0;
      for await (const { rows, origin } of pieces(start, end)) {
        yield added
          ? rows.map((row, at) => added.extend(row, [origin.row[at], origin.neighbor[at], origin.step[at]]))
          : rows;
        done += rows.length;
        onProgress?.({ stage: 'Writing', done, total: end - start });
      }
    }
    await writeRows(out, added?.schema ?? schema, batches(), settings);
    return {
      ...report,
      label: schema.sheet.names[label],
      rows: end - start,
      streamed,
      ...(isHeaderless(schema.sheet) && { headerless: true }),
    };
  });
}
