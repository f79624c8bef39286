/**
 * npx tsx bench/accuracy.ts FOLDER [--learner NAME]… [--table NAME]… [--seeds N]
 *
 * Cross-validates each learner and its peer on the same folds of each public table in FOLDER, and prints the table
 * of docs/accuracy.md. The peers' predictions are kept in bench/.cache, since they take most of the time. With
 * --seeds, our figures are means over that many seeds, on the same folds.
 */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import * as counterweight from 'counterweight';
import { markdownTable } from 'markdown-table';
import { Random } from '../src/core/random.js';
import { columnsOfKind } from '../src/data/columns.js';
import type { Dataset } from '../src/data/dataset.js';
import { pickRows } from '../src/data/matrix.js';
import { pick } from '../src/data/per-row.js';
import { rowsOf } from '../src/data/scores.js';
import { assignFolds, holdOut } from '../src/splits/parts.js';
import { findPython, peerEnvironment } from './python.js';
import { verdict } from './section.js';
import { type PublicTable, readPublicTable } from './tables.js';

interface Pair {
  readonly ours: counterweight.Learner;
  /** Its name among the models of bench/peers/learning.py. */
  readonly peer: string;
  /** Larger tables are passed over. */
  readonly mostRows?: number;
}

const PAIRS: Pair[] = [
  { ours: counterweight.gradientBoosting(), peer: 'lightgbm' },
  { ours: counterweight.randomForest(), peer: 'forest' },
  { ours: counterweight.easyEnsemble(), peer: 'easy_ensemble' },
  { ours: counterweight.balancedForest(), peer: 'balanced_forest' },
  { ours: counterweight.balancedBagging(), peer: 'balanced_bagging' },
  { ours: counterweight.rusBoost(), peer: 'rusboost' },
  { ours: counterweight.svm({ classWeights: 'balanced' }), peer: 'svc' },
  { ours: counterweight.logisticRegression(), peer: 'logistic' },
];

const TABLES: Record<string, PublicTable> = {
  ecoli: { file: 'ecoli.csv' },
  pima: { file: 'pima.csv' },
  hypothyroid: { file: 'hypothyroid.csv' },
  phoneme: { file: 'phoneme.csv' },
  telco: { file: 'as-published/Telco-Customer-Churn.csv', label: 'Churn', ignore: ['customerID'] },
  mammography: { file: 'mammography.csv' },
  bank: { file: 'as-published/bank-additional-full.csv', label: 'y', ignore: ['duration'] },
  adult: { file: 'adult.csv' },
  shuttle: { file: 'shuttle.csv' },
  cover: { file: 'cover.csv' },
};

/** A smaller class stays in the data, but is not scored. */
const FEWEST_ROWS = 50;

const METRICS = [
  { metric: counterweight.rocAuc, tolerance: 0.01 },
  { metric: counterweight.averagePrecision, tolerance: 0.02 },
];

function ourProbabilities(
  { ours }: Pair,
  { features, labels }: Dataset,
  folds: Int32Array,
  seed: number,
): Float64Array {
  const classes = labels.classes.length;
  const probabilities = new Float64Array(folds.length * classes);
  const categorical = columnsOfKind(features.columns, 'categorical');
  for (const fold of new Set(folds)) {
    const { train, test } = holdOut(folds, fold);
    const model = ours.fit(
      { x: pickRows(features.matrix, train), y: pick(labels.codes, train), categorical },
      { seed },
    );
    for (const [at, row] of rowsOf(model.predictProbabilities(pickRows(features.matrix, test))).entries()) {
      for (const [column, code] of model.classes.entries())
        probabilities[test[at] * classes + Number(code)] = row[column];
    }
  }
  return probabilities;
}

function peerProbabilities(
  { peer }: Pair,
  table: string,
  { features, labels }: Dataset,
  folds: Int32Array,
): Float64Array {
  const cache = join(import.meta.dirname, '.cache');
  const file = join(cache, `accuracy-${table}-${peer}-${new Set(folds).size}`);
  if (!existsSync(file)) {
    const python = findPython();
    if (python === undefined) throw new Error('The peers are absent. Run "npm run bench -- --install-peers" first.');
    const categorical = columnsOfKind(features.columns, 'categorical');
    const input = JSON.stringify({ x: rowsOf(features.matrix), y: [...labels.codes], folds: [...folds], categorical });
    mkdirSync(cache, { recursive: true });
    execFileSync(python, [join(import.meta.dirname, 'peers', 'accuracy.py'), peer, file], {
      input,
      env: peerEnvironment(),
    });
  }
  return new Float64Array(new Uint8Array(readFileSync(file)).buffer);
}

/** The mean over folds, of the rarer of two classes, or of each class against the rest. */
function meanScore(
  metric: typeof counterweight.rocAuc,
  probabilities: Float64Array,
  { labels }: Dataset,
  folds: Int32Array,
): number {
  const { codes, counts } = labels;
  const judged =
    counts.length === 2
      ? [Number(counts[1] < counts[0])]
      : [...counts.keys()].filter((code) => counts[code] >= FEWEST_ROWS);
  const scores = [...new Set(folds)].flatMap((fold) => {
    const rows = [...holdOut(folds, fold).test];
    return judged.map((code) =>
      metric(
        rows.map((row) => codes[row] === code),
        rows.map((row) => probabilities[row * counts.length + code]),
      ),
    );
  });
  return scores.reduce((sum, score) => sum + score) / scores.length;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    learner: { type: 'string', multiple: true },
    table: { type: 'string', multiple: true },
    seeds: { type: 'string', default: '1' },
  },
});
if (positionals.length !== 1) throw new Error('Give the folder that holds the public tables.');

const lines: string[][] = [];
for (const table of values.table ?? Object.keys(TABLES)) {
  const dataset = readPublicTable(positionals[0], TABLES[table]);
  const { rows } = dataset.features.matrix;
  // On a small table, one set of folds decides a difference of 0.01 by luck.
  const repeats = Array.from({ length: rows < 1000 ? 3 : 1 }, (_, at) => ({
    seed: at + 1,
    folds: assignFolds(dataset, rows < 20_000 ? 5 : 2, Random.from(at + 1)),
  }));
  for (const pair of PAIRS) {
    if (values.learner?.includes(pair.ours.method) === false || rows > (pair.mostRows ?? Infinity)) continue;
    const ours = Array.from({ length: Number(values.seeds) }, (_, more) =>
      repeats.map(({ seed, folds }) => ourProbabilities(pair, dataset, folds, seed + more * repeats.length)),
    );
    const theirs = repeats.map(({ seed, folds }) =>
      peerProbabilities(pair, seed > 1 ? `${table}${seed}` : table, dataset, folds),
    );
    const figures = METRICS.flatMap(({ metric, tolerance }) => {
      const meanOf = (runs: Float64Array[]) =>
        runs.reduce((sum, run, at) => sum + meanScore(metric, run, dataset, repeats[at].folds), 0) / runs.length;
      const each = ours.map(meanOf);
      const own = each.reduce((sum, score) => sum + score) / each.length;
      if (each.length > 1) console.error(`${metric.name} by seed: ${each.map((score) => score.toFixed(3)).join(' ')}`);
      if (theirs.some((run) => run.some(Number.isNaN))) return [own.toFixed(3), 'fails'];
      const peer = meanOf(theirs);
      return [verdict(own.toFixed(3), own >= peer - tolerance), peer.toFixed(3)];
    });
    lines.push([`\`${pair.ours.method}\``, table, ...figures]);
    console.error(lines.at(-1)?.join(' | '));
  }
}
lines.sort(([a], [b]) => a.localeCompare(b));
console.log(markdownTable([['Learner', 'Table', 'ROC AUC', 'Peer', 'Average precision', 'Peer'], ...lines]));
