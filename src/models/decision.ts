import { cheapestCodes } from '../weights/decisions.js';
import { damaged, savedIndex, savedList, savedNumber, savedNumbers, savedObject } from './saved.js';

/** How `predict` turns calibrated probabilities into a class. Without one, it takes the most probable. */
export type Decision =
  /** Of two classes, the one with the code `positive` when its probability is at least `threshold`. */
  | { readonly positive: number; readonly threshold: number }
  /** The class of least expected cost. Rows are true classes, and columns are predictions. */
  | { readonly costs: readonly (readonly number[])[] };

type CostRows = readonly (readonly number[])[];

/** A cost matrix, flat; or just what missing each class costs, if that never depends on the guess, as after a remedy. */
type Prices = { matrix: Float64Array } | { stakes: Float64Array };

const knownPrices = /* @__PURE__ */ new WeakMap<CostRows, Prices>();

function pricesOf(costs: CostRows): Prices {
  let prices = knownPrices.get(costs);
  if (prices === undefined) {
    const stakes = Float64Array.from(costs, (row, truth) => row[truth === 0 ? 1 : 0]);
    const even = costs.every((row, truth) =>
      row.every((cost, guess) => cost === (guess === truth ? 0 : stakes[truth])),
    );
    prices = even ? { stakes } : { matrix: new Float64Array(costs.flat()) };
    knownPrices.set(costs, prices);
  }
  return prices;
}

/**
 * Settles a tie, as a forest's votes often give, among the classes with at least `close` at stake. Only rounding parts
 * them, so their costs are summed just as a matrix's are, and a saved model keeps its answers.
 */
function cheapestAmong(row: Float64Array, stakes: Float64Array, close: number): number {
  let cheapest = 0;
  for (let guess = 0, least = Infinity; guess < row.length; guess++) {
    if (row[guess] * stakes[guess] < close) continue;
    let cost = 0;
    for (let truth = 0; truth < row.length; truth++) if (truth !== guess) cost += row[truth] * stakes[truth];
    if (!(cost < least)) continue;
    least = cost;
    cheapest = guess;
  }
  return cheapest;
}

/** The class with the most at stake is the cheapest guess, and finding it takes K steps where a matrix takes K². */
function mostAtStake(probabilities: Float64Array, classes: number, stakes?: Float64Array): Int32Array {
  const codes = new Int32Array(probabilities.length / classes);
  for (let row = 0, at = 0; row < codes.length; row++) {
    let most = -1;
    let second = -1;
    for (let code = 0; code < classes; code++) {
      const stake = probabilities[at++] * (stakes === undefined ? 1 : stakes[code]);
      if (!(stake > second)) continue;
      if (stake > most) codes[row] = code;
      second = Math.min(stake, most);
      most = Math.max(stake, most);
    }
    const close = most * (1 - classes * classes * Number.EPSILON);
    if (stakes && second >= close) codes[row] = cheapestAmong(probabilities.subarray(at - classes, at), stakes, close);
  }
  return codes;
}

/** Each row's class code. A tie goes to the lowest. */
export function decide(probabilities: Float64Array, classes: number, decision?: Decision): Int32Array {
  if (decision === undefined) return mostAtStake(probabilities, classes);
  const rows = probabilities.length / classes;
  if ('costs' in decision) {
    const prices = pricesOf(decision.costs);
    if ('stakes' in prices) return mostAtStake(probabilities, classes, prices.stakes);
    return cheapestCodes({ data: probabilities, rows, columns: classes }, prices.matrix);
  }
  const { positive, threshold } = decision;
  const codes = new Int32Array(rows);
  for (let row = 0; row < rows; row++)
    codes[row] = probabilities[2 * row + positive] >= threshold ? positive : 1 - positive;
  return codes;
}

export function readDecision(value: unknown, classes: number): Decision {
  const { positive, threshold, costs } = savedObject(value, 'decision');
  if (costs !== undefined) {
    const rows = savedList(costs, 'decision.costs', classes);
    return { costs: Array.from(rows, (row, at) => [...savedNumbers(row, `decision.costs[${at}]`, classes)]) };
  }
  if (classes !== 2) damaged('decision', 'needs costs, since a threshold suits two classes only');
  return {
    positive: savedIndex(positive, 'decision.positive', 2),
    threshold: savedNumber(threshold, 'decision.threshold'),
  };
}
