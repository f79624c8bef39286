import { countOutputs } from '../../data/labels.js';
import { sumOf } from '../../data/scores.js';
import type { Tree } from '../../trees/tree.js';
import type { Column } from '../columns.js';
import type { PredictorReader } from '../predictor.js';
import { damaged, savedChoice, savedIndex, savedList, savedNumber, savedNumbers, savedObject } from '../saved.js';
import { treesPredictor } from './predictor.js';

/** No sum of values below this can overflow. */
const LARGEST_VALUE = 1e250;

/** Whole numbers, each from 0 up to its own `end`. */
function readIndices(value: unknown, path: string, end: (at: number) => number, length?: number): Int32Array {
  const list = savedList(value, path, length) as readonly number[];
  const wrong = list.findIndex((index, at) => !(Number.isInteger(index) && index >= 0 && index < end(at)));
  if (wrong >= 0) savedIndex(list[wrong], `${path}[${wrong}]`, end(wrong));
  return new Int32Array(list);
}

function readCut(value: unknown, path: string, { levels }: Column): Tree['cuts'][number] {
  if (levels === undefined) return savedNumber(value, path);
  const codes = [...readIndices(value, path, () => levels.length)];
  return codes.every((code, at) => at === 0 || codes[at - 1] < code) ? codes : damaged(path, 'must ascend');
}

function readTree(value: unknown, path: string, inputs: readonly Column[], width: number): Tree {
  const saved = savedObject(value, path);
  const nodes = readIndices(saved.nodes, `${path}.nodes`, (split) => 2 * split + 1);
  const { length } = nodes;
  if (new Set(nodes).size < length) damaged(`${path}.nodes`, 'splits a node twice');
  const columns = readIndices(saved.columns, `${path}.columns`, () => inputs.length, length);
  const cuts = savedList(saved.cuts, `${path}.cuts`, length);
  return {
    nodes,
    columns,
    cuts: Array.from(cuts, (cut, at) => readCut(cut, `${path}.cuts[${at}]`, inputs[columns[at]])),
    missing: readIndices(saved.missing, `${path}.missing`, () => 2, length),
    leaves: savedNumbers(saved.leaves, `${path}.leaves`, (length + 1) * width),
  };
}

function holdsShares({ leaves }: Tree, width: number): boolean {
  const sumsToOne = (at: number) => Math.abs(sumOf(leaves.subarray(at, at + width)) - 1) < 1e-6;
  return leaves.every((share, at) => share >= 0 && share <= 1 && (width === 1 || at % width > 0 || sumsToOne(at)));
}

export const readTrees: PredictorReader = (saved, path, { columns, outputs: classes }) => {
  const outputs = countOutputs(classes);
  const link = savedChoice(saved.link, `${path}.link`, classes === 1 ? ['identity'] : ['shares', 'logits']);
  const width = savedChoice(saved.width, `${path}.width`, link === 'shares' ? [outputs] : [...new Set([1, outputs])]);
  const base = savedNumbers(saved.base, `${path}.base`, outputs);
  const trees = Array.from(savedList(saved.trees, `${path}.trees`), (tree, at) =>
    readTree(tree, `${path}.trees[${at}]`, columns, width),
  );
  const moderate = (values: Float64Array) => values.every((value) => Math.abs(value) <= LARGEST_VALUE);
  const sound =
    link === 'shares'
      ? trees.length > 0 && base.every((value) => value === 0) && trees.every((tree) => holdsShares(tree, width))
      : (trees.length * width) % outputs === 0 && moderate(base) && trees.every(({ leaves }) => moderate(leaves));
  if (!sound) damaged(`${path}.trees`, `do not add up to ${link === 'identity' ? 'numbers' : link}`);
  const importances =
    saved.importances === null ? undefined : savedNumbers(saved.importances, `${path}.importances`, columns.length);
  return treesPredictor({ link, base: [...base], width, trees }, importances);
};
