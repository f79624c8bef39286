/** Learning from a sampler's result, which still tells what the data was like before it. */
import type { Run } from '../backend/run.js';
import { sequence } from '../core/allocate.js';
import { isPlainObject } from '../core/options.js';
import type { Random } from '../core/random.js';
import type { Dataset } from '../data/dataset.js';
import { labelsFromCodes } from '../data/labels.js';
import { isNumericArray } from '../data/matrix.js';
import type { Origin } from '../data/origin.js';
import { pick, positionsWhere } from '../data/per-row.js';
import { drawPerClass, type Fold, innerFolds } from '../splits/parts.js';

export interface Lineage {
  readonly origin: Origin;
  /** Each class's rows before it was resampled, over its rows now. */
  readonly factors: Float64Array;
}

/** A dataset that may be a sampler's result. The lineage numbers its own rows, and so is not true of a subset. */
export interface Descended extends Dataset {
  readonly lineage?: Lineage;
}

/** Gives nothing for other data, or for a result in which no class changed its size. */
export function readLineage(data: unknown, { labels }: Dataset, run: Run): Lineage | undefined {
  const { origin, report } = data as Record<string, unknown>;
  if (!isPlainObject(origin) || !isPlainObject(report) || !Array.isArray(report.classes)) return undefined;
  const sizes = new Map(report.classes.map((entry) => [entry?.label, entry]));
  const factors = Float64Array.from(labels.classes, (label, code) => {
    const { before, after } = sizes.get(label) ?? {};
    return after === labels.counts[code] ? Number(before) / after : Number.NaN;
  });
  const isPerRow = (values: unknown) => isNumericArray(values) && values.length === labels.codes.length;
  if (isPerRow(origin.row) && isPerRow(origin.neighbor) && factors.every((factor) => factor > 0 && factor < Infinity)) {
    return factors.every((factor) => factor === 1) ? undefined : { origin: origin as unknown as Origin, factors };
  }
  run.note("The rows no longer match the sampler's origin and report, so the probabilities follow the shares given.");
  return undefined;
}

/** The dataset, weighted back to the class shares that it had before. */
export function asBefore(dataset: Dataset, { factors }: Lineage): Dataset {
  const weights = Float64Array.from(dataset.labels.codes, (code, row) => factors[code] * (dataset.weights?.[row] ?? 1));
  return { ...dataset, weights };
}

/** Drops rows at random until every class has lost the same share, so that their balance is that of the whole. */
function thinEvenly({ labels: { classes, codes, counts } }: Dataset, rows: Int32Array, random: Random): Int32Array {
  const left = labelsFromCodes(classes, pick(codes, rows)).counts;
  // A tiny class may have lost all of its rows, which must not empty the others.
  const least = left.reduce((lowest, size, code) => Math.min(lowest, Math.max(size / counts[code], 0.5)), 1);
  const room = counts.map((size) => Math.ceil(least * size));
  return drawPerClass(codes, rows, room, random);
}

/**
 * Folds of the rows that the sampler was given. Each stands for itself if it was kept, and else the first row made from
 * it does. Training has no row that was made from a held-out one. `counts` are of the rows that can be held out.
 */
export function lineageFolds(dataset: Dataset, { origin }: Lineage, wanted: number, random: Random) {
  const { labels, groups } = dataset;
  const placeOf = new Map<number, number>();
  const heads = sequence(labels.codes.length).filter(
    (row) => !placeOf.has(origin.row[row]) && placeOf.set(origin.row[row], placeOf.size),
  );
  const strata = {
    labels: labelsFromCodes(labels.classes, pick(labels.codes, heads)),
    groups: groups && pick(groups, heads),
  };
  const { parts } = innerFolds(strata, wanted, random);
  const partsOf = (parents: Int32Array) => parents.map((parent) => parts[placeOf.get(parent) ?? -1] ?? -1);
  const [ofSeeds, ofNeighbors] = [partsOf(origin.row), partsOf(origin.neighbor)];
  const fold = (part: number): Fold => {
    const unrelated = positionsWhere(labels.codes.length, (row) => ofSeeds[row] !== part && ofNeighbors[row] !== part);
    return {
      train: thinEvenly(dataset, unrelated, random.fork('thinning', part)),
      test: heads.filter((_, at) => parts[at] === part),
    };
  };
  return { counts: strata.labels.counts, fold };
}
