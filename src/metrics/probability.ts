import { within } from '../core/errors.js';
import { readOptions } from '../core/options.js';
import type { LabelArray } from '../data/labels.js';
import { checkRowSums, PROBABILITY, type Scores, sumOf } from '../data/scores.js';
import { binaryOf, readScored, type ScoreMetricOptions, scoreOptions } from './scored.js';

interface RowLoss {
  /** From the probability of the positive class, and 1 for a positive row or 0 for another. */
  binary(probability: number, outcome: number): number;
  /** From the row's `columns` probabilities at `start`, and its class's column. */
  full(data: Float64Array, start: number, columns: number, code: number): number;
}

function meanLoss(name: string, y: LabelArray, probabilities: Scores, options: unknown, loss: RowLoss): number {
  return within(name, () => {
    const settings = readOptions(scoreOptions, options);
    const scored = readScored(y, probabilities, settings, PROBABILITY);
    const { matrix, weights } = scored;
    const { codes } = scored.labels;
    const { data, rows, columns } = matrix;
    let sum = 0;
    if (columns > 1 && settings.positive === undefined) {
      checkRowSums(matrix, 'scores');
      for (let row = 0; row < rows; row++) {
        sum += loss.full(data, row * columns, columns, codes[row]) * (weights ? weights[row] : 1);
      }
    } else {
      const { scores, code } = binaryOf(scored, settings.positive);
      for (let row = 0; row < rows; row++) {
        sum += loss.binary(scores[row], Number(codes[row] === code)) * (weights ? weights[row] : 1);
      }
    }
    return sum / (weights ? sumOf(weights) : rows);
  });
}

const squaredError: RowLoss = {
  binary: (probability, outcome) => (probability - outcome) * (probability - outcome),
  full(data, start, columns, code) {
    let sum = 0;
    for (let k = 0; k < columns; k++) sum += squaredError.binary(data[start + k], Number(k === code));
    return columns === 2 ? sum / 2 : sum;
  },
};

const surprise = (probability: number) => -Math.log(Math.min(Math.max(probability, 2 ** -52), 1 - 2 ** -52));

const surprisal: RowLoss = {
  binary: (probability, outcome) => surprise(outcome * probability + (1 - outcome) * (1 - probability)),
  full: (data, start, _, code) => surprise(data[start + code]),
};

/** The mean squared error of the probabilities. With more than two columns, each row's errors are summed. */
export function brier(y: LabelArray, probabilities: Scores, options?: ScoreMetricOptions): number {
  return meanLoss('brier', y, probabilities, options, squaredError);
}

/** The mean of −ln p, where p is the probability given to the true class, kept 2⁻⁵² away from 0 and 1. */
export function logLoss(y: LabelArray, probabilities: Scores, options?: ScoreMetricOptions): number {
  return meanLoss('logLoss', y, probabilities, options, surprisal);
}
