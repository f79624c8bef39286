/** What SMOTE and its variants share: choosing seeds, finding their neighbors, and blending the two. */
import type { Run } from '../../backend/run.js';
import { integer } from '../../core/options.js';
import type { Random } from '../../core/random.js';
import { allCategorical, columnsOfKind } from '../../data/columns.js';
import type { Features } from '../../data/features.js';
import { allocateOrigin, type Origin } from '../../data/origin.js';
import { pick, positionsWhere } from '../../data/per-row.js';
import { modeOf } from '../../data/summaries.js';
import { type Scale, type Space, spaceOf } from '../../neighbors/space.js';
import { neighborsWithin, renumber } from '../../neighbors/within.js';
import { type ClassJob, limitNeighbors } from '../per-class.js';
import type { NewRows, Votes } from '../plan.js';
import { evenQuotas, weightedQuotas } from '../quota.js';
import { copyEvenly } from './copies.js';

export const kOption = integer({
  about: 'The neighbors that a row may blend with.',
  default: 5,
  min: 1,
  python: ['k_neighbors', 'n_neighbors'],
});

/** The rows of a class that new rows start from. */
export interface Seeds {
  /** Their positions among the class's rows, ascending. */
  readonly positions: Int32Array;
  readonly rows: Int32Array;
  /** How many new rows each one seeds: at least 1. */
  readonly quotas: Int32Array;
}

/** Shares the job's new rows among its rows: evenly, or in proportion to `weights`. */
export function chooseSeeds({ rows, amount, random }: ClassJob, weights?: Float64Array): Seeds {
  const draws = random.fork('quotas');
  const quotas = weights ? weightedQuotas(amount, weights, draws) : evenQuotas(amount, rows.length, draws);
  const positions = positionsWhere(rows.length, (at) => quotas[at] > 0);
  if (positions.length === rows.length) return { positions, rows, quotas };
  return { positions, rows: pick(rows, positions), quotas: pick(quotas, positions) };
}

/** For each new row, one of its seed's k `neighbors` and a uniform step toward it. */
export function drawBlends(
  { amount, random }: ClassJob,
  { rows, quotas }: Omit<Seeds, 'positions'>,
  neighbors: Int32Array,
  draws = random.fork('blends'),
): Origin {
  const k = (neighbors.length / rows.length) | 0;
  const { row, neighbor, step } = allocateOrigin(amount);
  for (let seed = 0, at = 0; seed < rows.length; seed++) {
    for (const end = at + quotas[seed]; at < end; at++) {
      row[at] = rows[seed];
      neighbor[at] = neighbors[seed * k + draws.below(k)];
      step[at] = draws.uniform();
    }
  }
  return { row, neighbor, step };
}

/** The commonest category among each seed's `neighbors`, in each categorical column. A draw breaks ties. */
export function voteOnCategories(
  features: Features,
  seeds: Int32Array,
  neighbors: Int32Array,
  random: Random,
  seedVotes = false,
): Votes | undefined {
  const categorical = columnsOfKind(features.columns, 'categorical');
  if (categorical.length === 0) return undefined;
  const { data, columns } = features.matrix;
  const k = neighbors.length / seeds.length;
  const draws = random.fork('votes');
  const breakTie = (tied: number) => draws.below(tied);
  const codes = new Int32Array(seeds.length * categorical.length);
  const ballots = new Float64Array(k + Number(seedVotes));
  for (let seed = 0, to = 0; seed < seeds.length; seed++) {
    for (const column of categorical) {
      let cast = 0;
      for (let rank = 0; rank < ballots.length; rank++) {
        const code = data[(rank < k ? neighbors[seed * k + rank] : seeds[seed]) * columns + column];
        if (code >= 0) ballots[cast++] = code;
      }
      codes[to++] = modeOf(cast === ballots.length ? ballots : ballots.subarray(0, cast), breakTie);
    }
  }
  return { seeds, codes };
}

/** What becomes of a class with one row. */
export function copyLoneRow(job: ClassJob, run: Run): Origin {
  run.note(`${job.name} has only one row, so it is copied.`);
  return copyEvenly(job);
}

export interface Smoting {
  readonly k: number;
  readonly scale: Scale;
  /** How much each of the class's rows is used as a seed. By default, all alike. */
  readonly weights?: Float64Array;
  /** The class's rows as the search should see them, if not as `scale` places them. */
  readonly space?: Space;
}

/** Each seed's k nearest rows of its own class, which has at least two. */
export function classNeighbors(features: Features, job: ClassJob, seeds: Seeds, how: Smoting, run: Run): Int32Array {
  const k = limitNeighbors(run, 'k', how.k, job.name, job.rows.length);
  const space = how.space ?? spaceOf(features, how.scale, job.rows);
  return renumber(neighborsWithin(run.backend, space, k, seeds.positions).indices, job.rows);
}

/** SMOTE on one class, in pieces of about `size` new rows, whose size changes no draw. It reads no row outside the class. */
export function* smotePieces(
  features: Features,
  job: ClassJob,
  how: Smoting,
  run: Run,
  size: number,
): Generator<NewRows> {
  if (job.rows.length === 1) return yield copyLoneRow(job, run);
  const seeds = chooseSeeds(job, how.weights);
  const neighbors = classNeighbors(features, job, seeds, how, run);
  const votes = voteOnCategories(features, seeds.rows, neighbors, job.random, allCategorical(features.columns));
  const k = neighbors.length / seeds.rows.length;
  const draws = job.random.fork('blends');
  for (let start = 0, end = 0; start < seeds.rows.length; start = end) {
    let amount = 0;
    while (end < seeds.rows.length && amount < size) amount += seeds.quotas[end++];
    const some = { rows: seeds.rows.subarray(start, end), quotas: seeds.quotas.subarray(start, end) };
    yield { ...drawBlends({ ...job, amount }, some, neighbors.subarray(start * k, end * k), draws), votes };
  }
}

/** SMOTE on one class, all at once. */
export function smoteClass(features: Features, job: ClassJob, how: Smoting, run: Run): NewRows {
  const [whole] = smotePieces(features, job, how, run, Infinity);
  return whole;
}

/** Plain SMOTE, with a note, for a class in which a variant `found` nothing to work on. */
export function fallBackOnSmote(features: Features, job: ClassJob, how: Smoting, run: Run, found: string): NewRows {
  run.note(`${found} in ${job.name}, so plain SMOTE is used for it.`);
  return smoteClass(features, job, how, run);
}

/** Uses the job's rows evenly as seeds, and blends each with any other of them. There are at least two. */
export function blendAnyPairs(job: ClassJob): Origin {
  const { rows } = job;
  const draws = job.random.fork('blends');
  const blends = copyEvenly(job);
  for (let at = 0; at < job.amount; at++) {
    const other = draws.below(rows.length - 1);
    blends.neighbor[at] = rows[other] < blends.row[at] ? rows[other] : rows[other + 1];
    blends.step[at] = draws.uniform();
  }
  return blends;
}
