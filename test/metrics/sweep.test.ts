import { expect, test } from 'vitest';
import { averagePrecision, bestThreshold, rocAuc, rocCurve } from '../../src/index.js';
import { drawsFrom } from '../support/shapes.js';

const { uniform, normal } = drawsFrom(1);

/** Running totals at each distinct score, from the highest down. */
function totalsOf(y, scores, weights) {
  const points = [{ score: Infinity, tp: 0, fp: 0 }];
  for (const row of [...y.keys()].sort((a, b) => scores[b] - scores[a])) {
    if (scores[row] !== points.at(-1).score) points.push({ ...points.at(-1), score: scores[row] });
    points.at(-1)[y[row] ? 'tp' : 'fp'] += weights?.[row] ?? 1;
  }
  return points;
}

test.each(
  Object.entries({
    probabilities: (label) => 1 / (1 + Math.exp(-3 * (normal() + label))),
    'ties, with both zeros': (label) => Math.round(normal() + label),
    'every magnitude and sign': () => normal() * 10 ** (600 * uniform() - 300),
    'apart only in the last bits': (label) => 1 + 1e-12 * (uniform() + label / 2),
    'classes that never meet': (label) => label + uniform() / 2,
  }),
)('rows enough for several bands give the results of one plain sort: %s', (_, draw) => {
  for (const [share, weighted] of [
    [0.5, false],
    [0.02, false],
    [0.1, true],
  ] as const) {
    const y = Int32Array.from({ length: 30_001 }, () => Number(uniform() < share));
    const scores = Float64Array.from(y, draw);
    const weights = weighted ? Float64Array.from(y, () => 1 + Math.floor(3 * uniform())) : undefined;
    const points = totalsOf(y, scores, weights);
    const { tp: positives, fp: negatives } = points.at(-1);
    const sum = (term) => points.slice(1).reduce((total, point, at) => total + term(point, points[at]), 0);

    const pairs = sum((point, before) => ((point.fp - before.fp) * (point.tp + before.tp)) / 2);
    expect(rocAuc(y, scores, { weights })).toBeCloseTo(pairs / positives / negatives, 12);
    const precisions = sum(({ tp, fp }, before) => ((tp - before.tp) * tp) / (tp + fp));
    expect(averagePrecision(y, scores, { weights })).toBeCloseTo(precisions / positives, 12);
    const { thresholds, truePositiveRate } = rocCurve(y, scores, { weights });
    expect(thresholds).toHaveLength(points.length);
    expect(
      points.every(({ score, tp }, at) => thresholds[at] === score && truePositiveRate[at] === tp / positives),
    ).toBe(true);
    const f1 = ({ tp, fp }) => (2 * tp) / (tp + fp + positives);
    const best = points.reduce((a, b) => (f1(b) > f1(a) ? b : a));
    expect(bestThreshold(y, scores, { weights }).threshold + 0).toBe(best.score + 0);
  }
});
