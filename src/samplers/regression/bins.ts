/** What the regression samplers share: rare and usual values of y stand in for classes. */
import type { Run } from '../../backend/run.js';
import { fail, show } from '../../core/errors.js';
import { flag, real, type Settings } from '../../core/options.js';
import { quantileOf } from '../../core/search-sorted.js';
import { LARGEST_CELL } from '../../data/cells.js';
import type { Dataset, Observations } from '../../data/dataset.js';
import { labelsFromCodes } from '../../data/labels.js';
import { allocateLike, holdsIntegers, isNumericArray, rangeOf } from '../../data/matrix.js';
import type { Origin } from '../../data/origin.js';
import { scaleOption } from '../../neighbors/space.js';
import { roundToEven } from '../new-rows.js';
import { kOption } from '../over/blends.js';
import { type ClassJob, growClasses, shrinkClasses } from '../per-class.js';
import type { NewRows, Plan } from '../plan.js';
import { drawRows } from '../under/random-undersample.js';

export const binOptions = {
  k: kOption,
  below: real({ about: 'Values of y under this are rare. Without below and above, a box plot of y sets both.' }),
  above: real({ about: 'Values of y over this are rare.' }),
  relevance: real({
    about: 'How far toward a whisker of the box plot a value must be to count as rare, from 0 to 1.',
    default: 0.8,
    above: 0,
    max: 1,
    python: ['rel_thres'],
  }),
  ratio: real({ about: 'The size of each rare range against the usual one.', default: 1, above: 0, max: 1 }),
  undersample: flag({ about: 'Drop usual rows at random, so that the total stays about the same.', default: true }),
  scale: scaleOption,
};

type Binning = Settings<typeof binOptions>;

export function checkBins({ below = -Infinity, above = Infinity }: Binning): void {
  if (below > above) fail('INVALID_OPTION', `below is ${below} and above is ${above}, so every value would be rare.`);
}

const BINS = ['low', 'usual', 'high'];
const USUAL = 1;

function readValues({ y, labelColumn = 'y' }: Observations): Float64Array {
  return Float64Array.from(y as ArrayLike<unknown>, (value, row) =>
    typeof value === 'number' && Math.abs(value) <= LARGEST_CELL
      ? value
      : fail(
          'INVALID_LABELS',
          `${labelColumn}[${row}] is ${show(value)}, but a target must be a number within ±1e150.`,
        ),
  );
}

/**
 * Ribeiro's relevance (2011) rises along a smooth cubic from 0 at the median to 1 at a whisker that has outliers beyond
 * it. These are the values at which it reaches `relevance`.
 */
function boxPlotLimits(values: Float64Array, relevance: number): { below?: number; above?: number } {
  const sorted = values.toSorted();
  const [lower, median, upper] = [0.25, 0.5, 0.75].map((share) => quantileOf(sorted, share));
  const reach = 1.5 * (upper - lower);
  const inside = sorted.filter((value) => value >= lower - reach && value <= upper + reach);
  // The inverse of 3t² − 2t³.
  const share = 0.5 - Math.sin(Math.asin(1 - 2 * relevance) / 3);
  const limit = (end: number) => {
    const whisker = inside.at(end) as number;
    return whisker === sorted.at(end) ? undefined : median + share * (whisker - median);
  };
  return { below: limit(0), above: limit(-1) };
}

/** The values that new rows have, if they are blended as their cells are. */
export function blendValues(values: Float64Array, { row, neighbor, step }: Origin): Float64Array {
  return step.map(
    (share, at) => values[row[at]] + (neighbor[at] < 0 ? 0 : share * (values[neighbor[at]] - values[row[at]])),
  );
}

/** New values as the caller's `y` can hold them. Like any column, one of integers in a table stays so. */
function fitValues({ y, labelColumn }: Observations, values: Float64Array, made: Float64Array[]) {
  const model = isNumericArray(y) ? y : values;
  const rounds = holdsIntegers(model) || (labelColumn !== undefined && values.every(Number.isInteger));
  const [least, most] = rangeOf(model);
  const fitted = allocateLike(
    model,
    made.reduce((sum, { length }) => sum + length, 0),
    'the result',
  );
  let at = 0;
  for (const part of made) {
    for (const value of part) fitted[at++] = Math.min(Math.max(rounds ? roundToEven(value) : value, least), most);
  }
  return fitted;
}

/** The plan of a regression sampler, given how it makes the new rows of one rare range, and their values. */
export function balanceBins(
  observations: Observations,
  settings: Binning,
  run: Run,
  grow: (job: ClassJob, values: Float64Array) => { parts: NewRows[]; y: Float64Array[] },
): Plan {
  const values = readValues(observations);
  const automatic = settings.below === undefined && settings.above === undefined;
  const { below = -Infinity, above = Infinity } = automatic ? boxPlotLimits(values, settings.relevance) : settings;
  const labels = labelsFromCodes(
    BINS,
    Int32Array.from(values, (value) => USUAL + Number(value > above) - Number(value < below)),
  );
  const { counts } = labels;
  if (counts[USUAL] === 0) fail('INVALID_OPTION', 'below and above leave no usual value of y. Move them apart.');
  const rareBins = counts.filter(Boolean).length - 1;
  if (rareBins === 0) run.note('no value of y is rare, so nothing is changed. Say which are with below or above.');

  const shared = Math.round(values.length / (1 + settings.ratio * rareBins));
  const usual = settings.undersample ? Math.min(shared, counts[USUAL]) : counts[USUAL];
  const sizes = counts.map((size, bin) =>
    bin === USUAL ? usual : size && Math.max(size, Math.round(settings.ratio * usual)),
  );
  const binned = { ...observations, labels } as Dataset;
  const y: Float64Array[] = [];
  const { keep } = shrinkClasses(binned, { counts: { usual } }, run, drawRows);
  const { additions } = growClasses(binned, { counts: { low: sizes[0], high: sizes[2] } }, run, (job) => {
    const made = grow({ ...job, name: `the ${BINS[job.code]} range` }, values);
    y.push(...made.y);
    return made.parts;
  });
  const classes = BINS.map((label, bin) => ({ label, before: counts[bin], after: sizes[bin] }));
  return { keep, additions, relabeled: { y: fitValues(observations, values, y), classes } };
}
