import { fail, within } from '../core/errors.js';
import { type Given, readOptions, real } from '../core/options.js';
import type { LabelArray } from '../data/labels.js';
import type { Scores } from '../data/scores.js';
import { type AveragedMetric, averageOption, combine } from './average.js';
import { againstRest, type Binary, binaryOf, readScored, type Scored, scoreOptions } from './scored.js';
import { eachStretch, type Sweep, sweepOf } from './sweep.js';

const areaOptions = { ...scoreOptions, average: averageOption };

/** Every cell of the matrix as a row of its own, positive in the true class's column. */
function pooled({ labels, matrix, weights }: Scored): Binary {
  const { data, rows, columns } = matrix;
  const codes = new Int32Array(data.length);
  for (let row = 0; row < rows; row++) codes[row * columns + labels.codes[row]] = 1;
  const spread = weights && data.map((_, cell) => weights[Math.floor(cell / columns)]);
  return { codes, code: 1, positives: rows, scores: data, weights: spread };
}

/** An area under a curve: a mean over the positive rows, of which `over` gives one stretch's part, and a last step. */
interface Area {
  over(stretch: Sweep): number;
  finish(mean: number, negatives: number): number;
}

function measure({ over, finish }: Area, binary: Binary): { area: number; positives: number } {
  let [mean, positives, negatives] = [0, 0, 0];
  eachStretch(binary, 'corners', (stretch) => {
    if (stretch.positives > 0) mean = mean * (positives / stretch.positives) + over(stretch);
    ({ positives, negatives } = stretch);
  });
  return { area: positives > 0 ? Math.min(finish(mean, negatives), 1) : Number.NaN, positives };
}

function areaMetric(name: string, kind: Area) {
  const metric = (y: LabelArray, scores: Scores, options?: unknown) =>
    within(name, () => {
      const settings = readOptions(areaOptions, options);
      const scored = readScored(y, scores, settings);
      const { columns } = scored.matrix;
      const { positive, average = columns > 2 && positive === undefined ? 'macro' : 'binary' } = settings;
      if (average === 'binary') return measure(kind, binaryOf(scored, positive)).area;
      if (columns === 1) fail('INVALID_OPTION', `average "${average}" needs a column of scores for each class.`);
      if (average === 'micro') return measure(kind, pooled(scored)).area;
      const { classes } = scored.labels;
      const each = classes.map((_, code) => measure(kind, againstRest(scored, code)));
      return combine(
        average,
        classes,
        each.map(({ area }) => area),
        each.map(({ positives }) => positives),
      );
    });
  return metric as AveragedMetric<LabelArray, Scores, Given<typeof areaOptions>>;
}

/**
 * The area under the ROC curve: the chance that a positive row outscores a negative one, with a tie counting half.
 * With more than two columns of scores, the mean of each class against the rest.
 *
 * @example
 * rocAuc(y, scores, { positive: 'fraud' });
 */
export const rocAuc = /* @__PURE__ */ areaMetric('rocAuc', {
  over({ tp, fp, positives }) {
    let area = 0;
    for (let i = 1; i < tp.length; i++) area += (fp[i] - fp[i - 1]) * ((tp[i] + tp[i - 1]) / positives);
    return area;
  },
  finish: (mean, negatives) => mean / (2 * negatives),
});

/** The mean of the precision at each positive row: the area under the precision-recall curve, without interpolation. */
export const averagePrecision = /* @__PURE__ */ areaMetric('averagePrecision', {
  over({ tp, fp, positives }) {
    let area = 0;
    for (let i = 1; i < tp.length; i++) area += (tp[i] - tp[i - 1]) * (tp[i] / (tp[i] + fp[i]));
    return area / positives;
  },
  finish: (mean) => mean,
});

const topOptions = {
  ...scoreOptions,
  k: real({ about: 'How many of the highest-scoring rows to take, or how much weight.', required: true, above: 0 }),
};

/**
 * The share of positives among the `k` highest scores, or among all rows if there are fewer. Rows that tie at the cut
 * count in proportion, so their order never matters.
 */
export function precisionAtK(y: LabelArray, scores: Scores, options: Given<typeof topOptions> & { k: number }): number {
  return within('precisionAtK', () => {
    const settings = readOptions(topOptions, options);
    const { tp, fp, positives, negatives } = sweepOf(
      binaryOf(readScored(y, scores, settings), settings.positive),
      'corners',
    );
    const k = Math.min(settings.k, positives + negatives);
    const cut = tp.findIndex((hits, i) => hits + fp[i] >= k);
    const above = tp[cut - 1] + fp[cut - 1];
    return (tp[cut - 1] + (tp[cut] - tp[cut - 1]) * ((k - above) / (tp[cut] + fp[cut] - above))) / k;
  });
}

const rateOptions = {
  ...scoreOptions,
  rate: real({
    about: 'The highest false-positive rate allowed.',
    required: true,
    min: 0,
    max: 1,
    python: ['max_fpr'],
  }),
};

/** The highest recall of any threshold whose false-positive rate is at most `rate`. Nothing is interpolated. */
export function recallAtFalsePositiveRate(
  y: LabelArray,
  scores: Scores,
  options: Given<typeof rateOptions> & { rate: number },
): number {
  return within('recallAtFalsePositiveRate', () => {
    const settings = readOptions(rateOptions, options);
    const { tp, fp, positives, negatives } = sweepOf(
      binaryOf(readScored(y, scores, settings), settings.positive),
      'corners',
    );
    return negatives === 0
      ? Number.NaN
      : tp[fp.findLastIndex((alarms) => alarms / negatives <= settings.rate)] / positives;
  });
}
