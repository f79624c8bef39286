/** The part of a report that shows how a model does on rows that it never saw. */
import { calibrationCurve } from '../calibration/curve.js';
import { show } from '../core/errors.js';
import type { Label } from '../data/labels.js';
import { sumOf } from '../data/scores.js';
import type { Subject } from '../evaluate/cross-validate.js';
import type { ClassCurves } from '../evaluate/pooled.js';
import { rocCurve } from '../metrics/curves.js';
import type { ClassMatrix } from '../weights/costs.js';
import { confusionChart, lineChart, MOST_LINES } from './charts.js';
import { confusionGrid, percent, whole } from './grids.js';
import { figure, html, type Markup, table } from './html.js';

export interface Predictions extends Subject {
  readonly confusion: ClassMatrix;
  readonly curves: readonly ClassCurves[];
  readonly heldOut: {
    readonly truth: readonly Label[];
    readonly probabilities: readonly (readonly number[])[];
    readonly weights?: readonly number[];
  };
}

/** One class against the rest. */
interface Detection {
  readonly label: Label;
  readonly y: readonly boolean[];
  readonly scores: readonly number[];
  readonly weights?: readonly number[];
  readonly share: number;
}

const zip = (across: ArrayLike<number>, up: ArrayLike<number>) =>
  Array.from(across, (value, at) => [value, up[at]] as const);

/** With fewer rows than this, a class's curves are mostly noise. */
const STEADY_ROWS = 30;

/** The class to detect, or else the rarest that has enough rows to judge by. */
export function focusOf({ classes, positive }: Subject): Label {
  const rarestFirst = classes.filter(({ rows }) => rows > 0).sort((a, b) => a.rows - b.rows);
  return positive ?? (rarestFirst.slice(0, -1).find(({ rows }) => rows >= STEADY_ROWS) ?? rarestFirst[0]).label;
}

function detectionOf({ classes, heldOut: { truth, probabilities, weights } }: Predictions, label: Label): Detection {
  const code = classes.findIndex((each) => each.label === label);
  const y = truth.map((each) => each === label);
  const share = sumOf(y.map((is, row) => Number(is) * (weights?.[row] ?? 1))) / (weights ? sumOf(weights) : y.length);
  return { label, y, scores: probabilities.map((row) => row[code]), weights, share };
}

function calibrationFigure({ label, y, scores, weights }: Detection): Markup {
  const { predicted, observed } = calibrationCurve(y, scores, { weights, strategy: 'quantile', bins: 10 });
  const points = zip(predicted, observed);
  const limit = Math.min(1, 1.1 * Math.max(...predicted, ...observed)) || 1;
  return figure(
    'Calibration',
    `Each dot is a tenth of the rows. On the dashed line, the probabilities of ${show(label)} can be taken at their word.`,
    lineChart({
      across: 'Predicted probability',
      up: 'Observed share',
      lines: [{ name: '', points }],
      dots: points,
      guide: zip([0, limit], [0, limit]),
      limits: [limit, limit],
    }),
  );
}

const COST_POINTS = 300;

function costFigure({ label, y, scores, weights, share }: Detection, missCost = (1 - share) / share): Markup {
  const { falsePositiveRate, truePositiveRate, thresholds } = rocCurve(y, scores, { weights });
  const all = Array.from(thresholds, (threshold, at) => {
    const cost = share * (1 - truePositiveRate[at]) * missCost + (1 - share) * falsePositiveRate[at];
    return [Math.min(threshold, 1), 100 * cost] as const;
  });
  const best = all.reduce((least, next) => (next[1] < least[1] ? next : least));
  const highest = all.reduce((most, [, cost]) => Math.max(most, cost), 0);
  const step = (point: readonly number[]) =>
    Math.round(COST_POINTS * Math.sqrt(point[0])) + Math.round((COST_POINTS * point[1]) / highest) / 1000;
  const points = [...new Map(all.map((point) => [step(point), point])).values()];
  const amount = (value: number) => (value >= 100 ? whole(value) : Number(value.toPrecision(3)));
  return figure(
    'Cost against threshold',
    `If missing a row of ${show(label)} costs as much as ${amount(missCost)} false alarms, the cheapest threshold on these rows is ${amount(best[0])}. Set your own cost with --miss-cost.`,
    lineChart({
      across: 'Threshold',
      up: 'Cost of 100 rows, in false alarms',
      lines: [{ name: '', points }],
      dots: [best],
      limits: [1, highest],
      stretched: best[0] < 0.1,
    }),
  );
}

export interface NamedCurves extends ClassCurves {
  readonly name: string;
}

/** `curves` are drawn in place of the model's own, to set remedies side by side. */
export function predictionFigures(
  predictions: Predictions,
  missCost?: number,
  curves?: readonly NamedCurves[],
): Markup {
  const { confusion, classes } = predictions;
  const matrix = figure(
    'Confusion matrix',
    'What the rows of each true class were taken for.',
    classes.length <= MOST_LINES ? confusionChart(confusion) : table(confusionGrid(confusion)),
  );
  const sizes = new Map(classes.map(({ label, rows }) => [label, rows]));
  const rarestFirst = predictions.curves.toSorted((a, b) => (sizes.get(a.label) ?? 0) - (sizes.get(b.label) ?? 0));
  if (rarestFirst.length === 0) return html`<div class="figures">${matrix}</div>`;
  const drawn = (curves ?? rarestFirst.map((own) => ({ ...own, name: `${own.label}` }))).slice(0, MOST_LINES);
  const rare = detectionOf(predictions, focusOf(predictions));
  const roc = lineChart({
    across: 'False positive rate',
    up: 'True positive rate',
    lines: drawn.map(({ name, roc }) => ({ name, points: zip(roc.falsePositiveRate, roc.truePositiveRate) })),
    guide: zip([0, 1], [0, 1]),
  });
  const precisionRecall = lineChart({
    across: 'Recall',
    up: 'Precision',
    lines: drawn.map(({ name, precisionRecall: curve }) => ({ name, points: zip(curve.recall, curve.precision) })),
    guide: zip([0, 1], [rare.share, rare.share]),
  });
  return html`<div class="figures">${[
    figure(
      'Precision and recall',
      `Higher is better. Guessing ${show(rare.label)} at random would be right ${percent(rare.share)} of the time: the dashed line.`,
      precisionRecall,
    ),
    figure('ROC curve', 'Nearer the top left is better. The dashed line is guessing.', roc),
    calibrationFigure(rare),
    costFigure(rare, missCost),
    matrix,
  ]}</div>`;
}
