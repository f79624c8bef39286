/**
 * npx tsx bench/smote-paper.ts FOLDER
 *
 * Repeats Table 3 of Chawla, Bowyer, Hall and Kegelmeyer (2002) with our tree in place of C4.5, and prints the table
 * of docs/accuracy.md.
 */
import { decisionTree, type Learner, type Matrix, randomUndersample, recall, smote, specificity } from 'counterweight';
import { markdownTable } from 'markdown-table';
import { Random } from '../src/core/random.js';
import { type Dataset, subsetDataset } from '../src/data/dataset.js';
import { assignFolds, holdOut } from '../src/splits/parts.js';
import { readPublicTable } from './tables.js';

/** The paper's areas, by the percentage of SMOTE. */
const PAPER = {
  pima: { 0: 0.7242, 100: 0.7307 },
  phoneme: { 0: 0.8622, 100: 0.8644, 200: 0.8661 },
  mammography: { 0: 0.926, 100: 0.925, 200: 0.9265 },
};

/** The minority, as a percentage of the under-sampled majority. */
const PERCENTAGES = [10, 15, 25, 50, 75, 100, 125, 150, 175, 200, 300, 400, 500, 600, 700, 800, 1000, 2000];
const FOLDS = 10;

/** C4.5 also wants 2 rows in a leaf, but then prunes. Larger leaves stand in for that. */
const TREES = [2, 20].map((minLeafRows) => decisionTree({ minLeafRows }));

type Point = [falsePositiveRate: number, truePositiveRate: number];

/** One fold's point for the unsampled data, and then for each percentage that the set allows. */
function foldPoints(tree: Learner, train: Dataset, test: Dataset, amount: number, seed: number): Map<number, Point> {
  const { counts, codes } = train.labels;
  const positive = Number(counts[1] < counts[0]);
  const minority = counts[positive] * (1 + amount / 100);
  const grown = smote({ target: { counts: { [positive]: minority } } }).resample(
    { x: train.features.matrix, y: codes },
    { seed },
  );
  const pointOf = (data: { x: Matrix; y: Int32Array }): Point => {
    const predicted = tree.fit(data, { seed }).predict(test.features.matrix);
    return [
      1 - specificity(test.labels.codes, predicted, { positive }),
      recall(test.labels.codes, predicted, { positive }),
    ];
  };
  const points = new Map([[0, pointOf({ x: train.features.matrix, y: codes })]]);
  for (const percentage of PERCENTAGES) {
    const majority = Math.round((100 * minority) / percentage);
    if (majority > counts[1 - positive]) continue;
    const sampler = randomUndersample({ target: { counts: { [1 - positive]: majority } } });
    points.set(percentage, pointOf(sampler.resample(grown, { seed: seed * 10_000 + percentage })));
  }
  return points;
}

/** As in the paper, the curve starts at its first point, and not at the origin. */
function area(tree: Learner, dataset: Dataset, amount: number): number {
  const parts = assignFolds(dataset, FOLDS, Random.from(1));
  const folds = Array.from({ length: FOLDS }, (_, fold) => {
    const { train, test } = holdOut(parts, fold);
    return foldPoints(tree, subsetDataset(dataset, train), subsetDataset(dataset, test), amount, fold);
  });
  const curve = [...folds[0].keys()]
    .filter((percentage) => folds.every((points) => points.has(percentage)))
    .map((percentage) =>
      [0, 1].map((axis) => folds.reduce((sum, points) => sum + (points.get(percentage)?.[axis] ?? 0), 0) / FOLDS),
    )
    .concat([[1, 1]])
    .sort(([a], [b]) => a - b);
  return curve
    .slice(1)
    .reduce((sum, [right, high], at) => sum + ((right - curve[at][0]) * (high + curve[at][1])) / 2, 0);
}

const [folder] = process.argv.slice(2);
if (folder === undefined) throw new Error('Give the folder that holds pima.csv, phoneme.csv and mammography.csv.');
const lines = Object.entries(PAPER).flatMap(([name, byAmount]) => {
  const dataset = readPublicTable(folder, { file: `${name}.csv` });
  return Object.entries(byAmount).map(([amount, published]) => [
    name,
    amount === '0' ? 'none' : `${amount}%`,
    ...[published, ...TREES.map((tree) => area(tree, dataset, Number(amount)))].map((value) => value.toFixed(4)),
  ]);
});
const header = ['Set', 'SMOTE', 'Paper', ...TREES.map(({ options }) => `Ours, leaves of ${options.minLeafRows}`)];
console.log(markdownTable([header, ...lines]));
