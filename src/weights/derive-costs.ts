import { count, fail, within } from '../core/errors.js';
import { choice, flag, type Given, readOptions, real } from '../core/options.js';
import { type ClassScores, rowsOf, sumOf } from '../data/scores.js';
import { type ClassMatrix, classesOrNumbers, readTable } from './costs.js';
import { checkSizes, type PerClass, readPerClass } from './per-class.js';

/** A dense matrix of this many classes takes 200 MB. */
const MOST_CLASSES = 5000;

export function checkMatrixSize(classes: number): void {
  if (classes <= MOST_CLASSES) return;
  fail('TOO_LARGE', `there are ${count(classes, 'class', 'classes')}, but a matrix may have at most ${MOST_CLASSES}.`);
}

const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));

/** The sizes over their greatest common divisor, and the least common multiple of those. */
function reduceSizes(sizes: number[]): { reduced: number[]; multiple: number } {
  if (!sizes.every(Number.isSafeInteger)) fail('INVALID_DATA', 'with "integers", the counts must be whole numbers.');
  const common = sizes.reduce(divisor);
  const reduced = sizes.map((size) => size / common);
  return { reduced, multiple: reduced.reduce((a, b) => safeProduct(a / divisor(a, b), b)) };
}

function safeProduct(a: number, b: number): number {
  if (Number.isSafeInteger(a * b)) return a * b;
  return fail('TOO_LARGE', 'whole-number costs for these counts would pass 2^53. Leave out "integers".');
}

const countOptions = {
  integers: flag({ about: 'Scale the costs to whole numbers.', default: false }),
};

/**
 * Costs from class sizes: mistaking class i for class j costs nⱼ / nᵢ. Two classes at r:1 get a cost ratio of r², far
 * stronger than `balanced` weights.
 *
 * @example
 * costsFromCounts([3, 2, 1], { integers: true }).values; // [[0, 4, 2], [9, 0, 3], [18, 12, 0]]
 */
export function costsFromCounts(counts: PerClass, options?: Given<typeof countOptions>): ClassMatrix {
  return within('costsFromCounts', () => {
    const { integers } = readOptions(countOptions, options);
    const { classes, values: sizes } = readPerClass(counts, 'counts');
    checkSizes(classes, sizes, 'counts');
    checkMatrixSize(classes.length);
    const whole = integers ? reduceSizes(sizes) : undefined;
    const cost = (i: number, j: number) =>
      whole ? safeProduct(whole.multiple / whole.reduced[i], whole.reduced[j]) : sizes[j] / sizes[i];
    return { classes, values: sizes.map((_, i) => sizes.map((_, j) => (i === j ? 0 : cost(i, j)))) };
  });
}

const confusionOptions = {
  weighting: choice(['errors', 'share'], {
    about: 'The error counts alone, or times their class’s share, in percent, of the summed error rates.',
    default: 'errors',
  }),
  smoothing: real({
    about: 'Added to every error count, so that a mistake never seen still costs.',
    default: 0,
    min: 0,
  }),
};

/**
 * Costs from a model's confusion matrix, so that its commonest mistakes cost most. A class without errors, or without
 * rows, gets a row of zeros; so a perfect classifier gets no costs at all, unless `smoothing` is above 0.
 *
 * @example
 * costsFromConfusion(confusionMatrix(y, predicted), { weighting: 'share', smoothing: 1 });
 */
export function costsFromConfusion(
  matrix: ClassMatrix | ClassScores,
  options?: Given<typeof confusionOptions>,
): ClassMatrix {
  return within('costsFromConfusion', () => {
    const { weighting, smoothing } = readOptions(confusionOptions, options);
    const read = readTable(matrix, 'matrix');
    if (read.perRow) fail('INVALID_DATA', 'matrix must be a confusion matrix, but got cost vectors.');
    const classes = classesOrNumbers(read);
    const counts = rowsOf(read.table);
    const errors = counts.map((row, i) => row.map((cell, j) => (i === j ? 0 : cell + smoothing)));
    if (weighting === 'errors') return { classes, values: errors };
    const rates = errors.map(sumOf).map((wrong, i) => wrong && wrong / (wrong + counts[i][i]));
    const total = sumOf(rates);
    return { classes, values: errors.map((row, i) => row.map((cell) => cell && cell * 100 * (rates[i] / total))) };
  });
}
