import type { Run } from '../backend/run.js';
import { sequence } from '../core/allocate.js';
import { flag } from '../core/options.js';
import type { Random } from '../core/random.js';
import type { Dataset } from '../data/dataset.js';
import { gatherRows } from '../data/matrix.js';
import { sumOf } from '../data/scores.js';
import { decide } from './decision.js';
import type { Trained } from './learner.js';
import type { TrainingReport } from './model.js';
import type { Predictor } from './predictor.js';

/** The rows that one member learns from, repeated as often as they were drawn. It depends on `random` alone. */
export type Draw = (random: Random) => Int32Array;

export const outOfBagOption = /* @__PURE__ */ flag({
  about: 'Score each row with the members that never saw it, and put the result in the report.',
  default: false,
  python: ['oob_score'],
});

/** A member's own run, which depends on its number and on no other member. */
export function memberRun(run: Run, member: number): Run {
  return { ...run, random: run.random.fork('member', member) };
}

export function rowsOfMember(draw: Draw, run: Run, member: number): Int32Array {
  return draw(memberRun(run, member).random.fork('rows'));
}

export function drawWithReplacement(rows: Int32Array, size: number, random: Random): Int32Array {
  const drawn = new Int32Array(size);
  for (let at = 0; at < size; at++) drawn[at] = rows[random.below(rows.length)];
  return drawn;
}

/** Efron's bootstrap: as many rows as there are, with replacement. */
export function bootstrap({ labels }: Dataset): Draw {
  const all = sequence(labels.codes.length);
  return (random) => drawWithReplacement(all, all.length, random);
}

export interface Members {
  readonly size: number;
  readonly draw: Draw;
  predictor(member: number): Predictor;
}

function scoreOutOfBag({ features, labels }: Dataset, members: Members, rows: Int32Array, run: Run): Float64Array {
  const classes = labels.classes.length;
  const x = gatherRows(features.matrix, rows);
  const sums = new Float64Array(rows.length * classes);
  const voters = new Int32Array(rows.length);
  const lastBag = new Int32Array(labels.codes.length).fill(-1);
  for (let member = 0; member < members.size; member++) {
    const bag = rowsOfMember(members.draw, run, member);
    for (let at = 0; at < bag.length; at++) lastBag[bag[at]] = member;
    const scores = members.predictor(member).score(x, run.backend);
    for (let at = 0; at < rows.length; at++) {
      if (lastBag[rows[at]] === member) continue;
      voters[at]++;
      for (let cell = at * classes; cell < (at + 1) * classes; cell++) sums[cell] += scores[cell];
    }
  }
  for (let at = 0, cell = 0; at < rows.length; at++)
    for (let code = 0; code < classes; code++) sums[cell++] /= voters[at];
  return sums;
}

function summarize({ labels }: Dataset, scores: Float64Array): TrainingReport['outOfBag'] {
  const classes = labels.classes.length;
  const [right, seen] = [new Int32Array(classes), new Int32Array(classes)];
  for (const [row, guess] of decide(scores, classes).entries()) {
    if (Number.isNaN(scores[row * classes])) continue;
    seen[labels.codes[row]]++;
    if (guess === labels.codes[row]) right[guess]++;
  }
  const recalls = [...right].map((hits, code) => hits / seen[code]).filter((recall) => !Number.isNaN(recall));
  const rows = sumOf(seen);
  return { accuracy: sumOf(right) / rows || 0, balancedAccuracy: sumOf(recalls) / recalls.length || 0, rows };
}

/** What bagged members can tell without a test set. A row is out of a bag only if no copy of it is in. */
export function bagged(
  dataset: Dataset,
  members: Members,
  report: boolean,
  run: Run,
): Pick<Trained, 'outOfBag' | 'facts'> {
  const outOfBag = (rows: Int32Array) => scoreOutOfBag(dataset, members, rows, run);
  if (!report) return { outOfBag };
  return { outOfBag, facts: { outOfBag: summarize(dataset, outOfBag(sequence(dataset.labels.codes.length))) } };
}
