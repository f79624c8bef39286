import { cheapestCodes } from '../weights/decisions.js';
import { damaged, savedIndex, savedList, savedNumber, savedNumbers, savedObject } from './saved.js';

/** How `predict` turns calibrated probabilities into a class. Without one, it takes the most probable. */
export type Decision =
  /** Of two classes, the one with the code `positive` when its probability is at least `threshold`. */
  | { readonly positive: number; readonly threshold: number }
  /** The class of least expected cost. Rows are true classes, and columns are predictions. */
  | { readonly costs: readonly (readonly number[])[] };

/** Each row's class code. A tie goes to the lowest. */
export function decide(probabilities: Float64Array, classes: number, decision?: Decision): Int32Array {
  const rows = probabilities.length / classes;
  if (decision !== undefined && 'costs' in decision) {
    return cheapestCodes({ data: probabilities, rows, columns: classes }, new Float64Array(decision.costs.flat()));
  }
  const codes = new Int32Array(rows);
  for (let row = 0, at = 0; row < rows; row++, at += classes) {
    if (decision !== undefined) {
      const { positive, threshold } = decision;
      codes[row] = probabilities[at + positive] >= threshold ? positive : 1 - positive;
      continue;
    }
    for (let code = 1; code < classes; code++) {
      if (probabilities[at + code] > probabilities[at + codes[row]]) codes[row] = code;
    }
  }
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
