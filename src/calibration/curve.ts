import { within } from '../core/errors.js';
import { type Given, readOptions } from '../core/options.js';
import { countAtMost } from '../core/search-sorted.js';
import type { LabelArray } from '../data/labels.js';
import { PROBABILITY, type Scores } from '../data/scores.js';
import { binaryOf, readScored, scoreOptions } from '../metrics/scored.js';
import { binOptions, edgesOf } from '../weights/bins.js';

const options = { ...scoreOptions, ...binOptions };

/** A point for each bin that holds any weight, by ascending probability. */
export interface CalibrationCurve {
  /** The bin's mean probability. */
  readonly predicted: Float64Array;
  /** Its share of positive rows. */
  readonly observed: Float64Array;
  /** Its rows, or their summed weights. */
  readonly counts: Float64Array;
}

/**
 * Predicted against observed shares of the positive class. A probability on a border belongs to the bin below it.
 * Where positives are rare most probabilities are tiny, and `strategy: 'quantile'` shows more.
 */
export function calibrationCurve(
  y: LabelArray,
  probabilities: Scores,
  given?: Given<typeof options>,
): CalibrationCurve {
  return within('calibrationCurve', () => {
    const settings = readOptions(options, given);
    const scored = readScored(y, probabilities, settings, PROBABILITY);
    const { codes, code, scores, weights } = binaryOf(scored, settings.positive);
    const edges = edgesOf(scores, settings, [0, 1]);
    const [sums, hits, sizes] = [0, 1, 2].map(() => new Float64Array(edges.length + 1));
    for (let row = 0; row < scores.length; row++) {
      const weight = weights ? weights[row] : 1;
      let bin = countAtMost(edges, scores[row]);
      if (bin > 0 && edges[bin - 1] === scores[row]) bin--;
      sums[bin] += weight * scores[row];
      hits[bin] += weight * Number(codes[row] === code);
      sizes[bin] += weight;
    }
    const filled = (values: Float64Array) => values.filter((_, bin) => sizes[bin] > 0);
    const means = (values: Float64Array) => filled(values.map((sum, bin) => sum / sizes[bin]));
    return { predicted: means(sums), observed: means(hits), counts: filled(sizes) };
  });
}
