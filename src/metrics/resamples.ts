/** The resamples of a bootstrap, made so that a class of few rows shows all the doubt that it should. */
import type { Random } from '../core/random.js';
import { readLabels } from '../data/classes.js';
import {
  isLabelArray,
  type Label,
  type LabelArray,
  type Labels,
  labelsFromCodes,
  rowsByClass,
} from '../data/labels.js';
import { type Matrix, pickRows } from '../data/matrix.js';
import { holdsFractions, type PerRow, pick } from '../data/per-row.js';
import type { Scores } from '../data/scores.js';

type Output = LabelArray | Scores;

interface Design {
  readonly positive: unknown;
  readonly ignore: unknown;
  readonly stratified: boolean;
}

export function rowsAt(values: unknown, rows: Int32Array): PerRow | Matrix {
  return isLabelArray(values) ? pick(values, rows) : pickRows(values as Matrix, rows);
}

function columnsOf(output: Output): number {
  if (!isLabelArray(output)) return (output as Matrix).columns;
  return isLabelArray(output[0]) ? output[0].length : 1;
}

/** Keeping a row of every class pins one place for each, which narrows the interval unless they are few. */
const ROWS_PER_KEPT_CLASS = 10;

const areFew = ({ classes, codes }: Labels) => classes.length <= Math.max(2, codes.length / ROWS_PER_KEPT_CLASS);

/**
 * The groups that every resample must hold: the classes, unless y is continuous or has too many. Then only the positive
 * class is kept. Scores with a column for each class need them all.
 */
function groupsToKeep(y: LabelArray, labels: Labels | undefined, output: Output, { positive, stratified }: Design) {
  if (labels && (areFew(labels) || stratified || columnsOf(output) > 1)) return labels;
  const codes = Int32Array.from(y as ArrayLike<unknown>, (label) => Number(label === positive));
  return labelsFromCodes(codes.includes(1) ? [0, 1] : [0], codes);
}

/**
 * Each place draws a group and then one of its rows. A group's first place always keeps it, so none ever vanishes. One
 * row of each sits out, as in Hesterberg's (2004) bootknife: m draws from all m would vary too little by 1 part in m.
 */
function rowDrawer(groups: Labels, stratified: boolean): (random: Random) => Int32Array {
  const members = rowsByClass(groups);
  const free = groups.codes.filter((code, row) => members[code][0] !== row);
  return (random) => {
    const out = groups.counts.map((size) => (size > 1 ? random.below(size) : 1));
    const rows = new Int32Array(groups.codes.length);
    for (let place = 0; place < rows.length; place++) {
      const i = place - members.length;
      const code = i < 0 ? place : free[stratified ? i : random.below(free.length)];
      const from = members[code];
      const at = random.below(from.length - 1);
      rows[place] = from[at + Number(at >= out[code])];
    }
    return rows;
  };
}

/** Gives the outputs of `rows`, but at each of `places` a hit or a miss, by the toss of a coin. */
type Surprise = (rows: Int32Array, places: readonly number[], random: Random) => PerRow | Matrix;

/** A hit is the true label, and a miss any other. */
function surpriseLabels({ codes, classes }: Labels, predicted: LabelArray, ignore: unknown): Surprise {
  const choices = [...new Set([...classes, ...predicted])].filter((label) => label !== ignore);
  return (rows, places, random) => {
    const outputs = pick(predicted, rows) as Label[];
    for (const place of places) {
      const truth = classes[codes[rows[place]]];
      const others = choices.filter((label) => label !== truth);
      outputs[place] = random.below(2) === 0 ? truth : (others[random.below(others.length)] ?? truth);
    }
    return outputs;
  };
}

/** A hit keeps its own scores, and a miss borrows those of a row of another class. */
function surpriseScores(labels: Labels, scores: Scores, ignore: unknown): Surprise {
  const { classes, codes } = labels;
  const members = rowsByClass(labels);
  const lenders = [...classes.keys()].filter((code) => classes[code] !== ignore);
  return (rows, places, random) => {
    const borrowed = rows.slice();
    for (const place of places) {
      const others = lenders.filter((code) => code !== codes[rows[place]]);
      const from = members[others[random.below(others.length)]];
      if (from && random.below(2) === 0) borrowed[place] = from[random.below(from.length)];
    }
    return rowsAt(scores, borrowed);
  };
}

/** Numbers are scores if any is a fraction, or if most are no class of y. */
function holdsLabels(output: Output, { classes }: Labels): output is LabelArray {
  if (!isLabelArray(output) || isLabelArray(output[0]) || holdsFractions(output)) return false;
  if (typeof output[0] !== 'number') return true;
  const known = new Set(classes);
  const distinct = [...new Set(output as ArrayLike<number> & Iterable<number>)];
  return 2 * distinct.filter((label) => known.has(label)).length > distinct.length;
}

/**
 * Draws the rows of a resample, and their outputs. Five hits in five rows would give five in every resample, so each
 * class counts half a hit and half a miss beside its own rows, as in Jeffreys' interval for a share. Many classes share
 * two such rows, or their mean would be pulled toward a half; the positive one always has its own.
 */
export function resampler(y: LabelArray, output: Output, design: Design) {
  const labels = holdsFractions(y) && !design.stratified ? undefined : readLabels(y);
  const drawRows = rowDrawer(groupsToKeep(y, labels, output, design), design.stratified);
  if (labels === undefined) {
    return (random: Random) => {
      const rows = drawRows(random);
      return { rows, outputs: rowsAt(output, rows) };
    };
  }
  const { classes, codes, counts } = labels;
  const guessed = holdsLabels(output, labels);
  const surprise = guessed
    ? surpriseLabels(labels, output, design.ignore)
    : surpriseScores(labels, output as Scores, design.ignore);
  const counted = classes.filter((label) => label !== design.ignore).length;
  // Numbers may be amounts, for which no output is simply a miss: if there are many, or more than one score can part.
  const estimated = !guessed && counted > 2 && design.positive === undefined;
  const amounts = typeof classes[0] === 'number' && columnsOf(output) === 1 && (estimated || !areFew(labels));
  const shared = amounts ? 0 : Math.min(1, 2 / counted);
  const chances = Float64Array.from(classes, (label, code) => {
    const added = label === design.positive ? 1 : shared;
    return added / (counts[code] + added);
  });
  return (random: Random) => {
    const rows = drawRows(random);
    const places: number[] = [];
    for (let place = 0; place < rows.length; place++)
      if (random.uniform() < chances[codes[rows[place]]]) places.push(place);
    return { rows, outputs: surprise(rows, places, random) };
  };
}
