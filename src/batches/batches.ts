import { count, fail, show, within } from '../core/errors.js';
import { type Declarations, flag, type Given, integer, readOptions, type Settings } from '../core/options.js';
import { freshSeed, Random, seedOption } from '../core/random.js';
import { readLabels } from '../data/classes.js';
import { type Label, type LabelArray, type Labels, orderByClass } from '../data/labels.js';
import { Decks } from './decks.js';

/** The most rows in a batch, or in an epoch that is laid out whole. One copy takes 1 GB. */
export const MOST_ROWS = 250_000_000;

export const batchOptions = {
  batchSize: integer({ about: 'The rows in a batch.', required: true, min: 1, max: MOST_ROWS }),
  seed: seedOption,
  dropLast: flag({
    about: 'Leave out a short last batch, and any that would give one worker more batches than another.',
    default: false,
  }),
};

export const batchesPerEpochOption = /* @__PURE__ */ integer({
  about: 'The length of an epoch. By default, enough batches to hold as many rows as y has.',
  min: 1,
  max: 2 ** 31 - 1,
  python: ['steps_per_epoch'],
});

export const shardOptions = {
  worker: integer({ about: 'Which share of the batches to take, from 0.', min: 0, python: ['rank'] }),
  workers: integer({ about: 'How many workers share the epoch.', min: 1, python: ['num_replicas', 'world_size'] }),
};

export type BatchOptions = Given<typeof batchOptions> & { readonly batchSize: number };

export type Shard = Given<typeof shardOptions>;

/** An epoch's batches of row indices. It can be iterated any number of times, with the same result. */
export interface Epoch extends Iterable<Int32Array> {
  /** The number of batches. */
  readonly length: number;
}

export interface Batches {
  readonly seed: number;
  readonly batchSize: number;
  /** The distinct labels, ascending. */
  readonly classes: readonly Label[];
  /** The number of labels that the indices refer to. */
  readonly rows: number;
  /** Epoch `n`, from 0, which depends on the seed and on `n` alone. With `shard`, one worker's share of it. */
  epoch(n: number, shard?: Shard): Epoch;
}

/** What a method makes of the labels. */
export interface Schedule {
  /** The rows in an epoch. */
  readonly length: number;
  /** Begins an epoch, with a deck of rows for each class. The result fills each batch in turn. */
  begin(rows: Decks, random: Random): (batch: Int32Array) => void;
}

function readShard(shard: unknown, seeded: boolean): { worker: number; workers: number } {
  const { worker, workers } = readOptions(shardOptions, shard);
  if (worker === undefined && (workers ?? 1) === 1) return { worker: 0, workers: 1 };
  if (worker === undefined || workers === undefined || worker >= workers) {
    fail('INVALID_OPTION', `"worker" must be from 0 to "workers" − 1, but got worker ${worker} of ${workers}.`);
  }
  if (!seeded && workers > 1) fail('INVALID_OPTION', 'workers must share a "seed", or their batches would overlap.');
  return { worker, workers };
}

/** Makes a public batch method from its own options and its schedule. */
export function defineBatches<Own extends Declarations>(
  method: string,
  own: Own,
  scheduleOf: (labels: Labels, settings: Settings<typeof batchOptions> & Settings<Own>) => Schedule,
): (y: LabelArray, options: BatchOptions & Given<Own>) => Batches {
  const prepare = (y: LabelArray, options: unknown): Batches => {
    const settings = readOptions({ ...batchOptions, ...own }, options) as Parameters<typeof scheduleOf>[1];
    const { batchSize, dropLast, seed = freshSeed() } = settings as Settings<typeof batchOptions>;
    const labels = readLabels(y);
    const { length, begin } = scheduleOf(labels, settings);
    const { classes, counts } = labels;
    const members = orderByClass(labels);

    const epoch = (n: number, shard?: Shard): Epoch => {
      if (!Number.isSafeInteger(n) || n < 0) {
        fail('INVALID_OPTION', `the epoch must be a whole number, at least 0, but got ${show(n)}.`);
      }
      const { worker, workers } = readShard(shard, settings.seed !== undefined);
      const total = dropLast ? workers * Math.floor(length / batchSize / workers) : Math.ceil(length / batchSize);
      if (total === 0) {
        const sizes = `an epoch has ${count(length, 'row')}, too few for ${count(workers, 'full batch', 'full batches')}`;
        fail('INVALID_OPTION', `${sizes}. Lower "batchSize", or leave out "dropLast".`);
      }
      return {
        length: Math.floor((total - worker + workers - 1) / workers),
        *[Symbol.iterator]() {
          const random = Random.from(seed).fork(method, n);
          const fill = begin(new Decks(members.slice(), counts, random.fork('rows')), random);
          for (let index = 0; index < total; index++) {
            const batch = new Int32Array(Math.min(batchSize, length - index * batchSize));
            fill(batch);
            if (index % workers === worker) yield batch;
          }
        },
      };
    };
    return { seed, batchSize, classes, rows: y.length, epoch: (n, shard) => within(method, () => epoch(n, shard)) };
  };
  return (y, options) => within(method, () => prepare(y, options));
}
