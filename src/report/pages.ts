import { count, show } from '../core/errors.js';
import type { ColumnName } from '../data/columns.js';
import { showClasses } from '../data/labels.js';
import { sumOf } from '../data/scores.js';
import type { Comparison } from '../evaluate/compare.js';
import type { Subject } from '../evaluate/cross-validate.js';
import type { Inspection } from '../evaluate/inspect/inspect.js';
import { NONE } from '../evaluate/remedies.js';
import { gainChart, shareChart } from './charts.js';
import { columnGrid, percent, remedyGrid, scoreGrid, whole } from './grids.js';
import { html, list, page, table } from './html.js';
import { focusOf, type NamedCurves, type Predictions, predictionFigures } from './predictions.js';

/** What a report is about. */
export interface Topic {
  readonly file: string;
  readonly label: string;
  readonly missCost?: number;
}

const MOST_BARS = 30;

const rowsIn = ({ classes }: Subject) => sumOf(classes.map(({ rows }) => rows));

function leadOf({ label }: Topic, subject: Subject): string {
  return `${count(rowsIn(subject), 'row')} in ${count(subject.classes.length, 'class', 'classes')}, labeled by ${show(label)}.`;
}

function shares(subject: Subject) {
  const largestFirst = subject.classes.toSorted((a, b) => b.rows - a.rows);
  const hidden =
    largestFirst.length > MOST_BARS ? largestFirst.splice(MOST_BARS / 2, largestFirst.length - MOST_BARS) : [];
  return html`<h2>Class shares</h2>${shareChart(largestFirst, rowsIn(subject))}
${hidden.length > 0 && html`<p class="lead">Not shown: ${count(hidden.length, 'class', 'classes')} of middling size.</p>`}`;
}

function inPlainWords(predictions: Predictions): string {
  const {
    classes,
    confusion: { values },
  } = predictions;
  const focus = focusOf(predictions);
  const code = classes.findIndex(({ label }) => label === focus);
  const [hits, present, flagged] = [values[code][code], sumOf(values[code]), sumOf(values.map((row) => row[code]))];
  const name = show(classes[code].label);
  if (present === 0) return `No row here is ${name}.`;
  if (flagged === 0) return `The model never predicts ${name}.`;
  return `The model finds ${percent(hits / present)} of the rows of ${name}, and is right ${percent(hits / flagged)} of the time that it predicts it.`;
}

/** `baseline` is from boosted trees with no remedy, which did not see the columns `left`. */
export function inspectionPage(
  topic: Topic,
  inspection: Inspection,
  baseline: Predictions | undefined,
  left: readonly ColumnName[],
): string {
  const { classes, imbalance, advice } = inspection;
  const rarest = classes.reduce((least, next) => (next.rows < least.rows ? next : least));
  const ratio = imbalance >= 100 ? whole(imbalance) : imbalance.toFixed(1);
  const first = `The rarest class, ${show(rarest.label)}, has ${percent(rarest.share)} of the rows. The largest has ${ratio} times as many.`;
  const without = left.length > 0 ? `, and without ${showClasses(left)}` : '';
  return page(`Inspection of ${topic.file}`, leadOf(topic, inspection), [
    html`<div class="verdict"><p>${first}</p>${list(advice)}</div>`,
    shares(inspection),
    baseline &&
      html`<h2>A first model</h2>
<p>Boosted trees with no remedy${without}, each row scored by trees that never saw it. ${inPlainWords(baseline)}</p>
${predictionFigures(baseline, topic.missCost)}`,
    html`<h2>Columns</h2>${table(columnGrid(inspection))}`,
  ]);
}

/** A threshold is only a point on its model's curves. Remedies with the same curves share one, or it would hide the rest. */
function distinctCurves(remedies: Comparison['remedies']): NamedCurves[] {
  const distinct = new Map<string, NamedCurves>();
  for (const { name, curves } of remedies) {
    for (const own of curves) {
      const key = JSON.stringify([own.precisionRecall.precision, own.precisionRecall.recall]);
      const earlier = distinct.get(key);
      distinct.set(key, { ...own, name: earlier === undefined ? name : `${earlier.name} = ${name}` });
    }
  }
  return [...distinct.values()];
}

/** `best` is from the remedy that the comparison chose. */
export function comparisonPage(topic: Topic, comparison: Comparison, best: Predictions): string {
  const { remedies, verdict, notes, folds, repeats, split, seed, positive } = comparison;
  const chosen = remedies.findIndex(({ name }) => name === comparison.best);
  const curves = distinctCurves([...new Set([remedies[chosen], ...remedies])]).slice(0, 4);
  const protocol = `Means of ${count(folds, `${split} fold`)}, drawn ${repeats === 1 ? 'once' : `${repeats} times`}, with seed ${seed}.`;
  return page(`Remedies for ${topic.file}`, `${leadOf(topic, comparison)} ${protocol}`, [
    html`<div class="verdict"><p>${verdict}</p>${list(notes)}</div>`,
    shares(comparison),
    html`<h2>Remedies</h2>
<p>A remedy surely helps only if its whole interval lies to the right of zero.</p>
${gainChart(comparison)}${table(remedyGrid(comparison), chosen)}
<h2>${comparison.best === NONE ? 'With no remedy' : `With ${comparison.best}`}</h2>
<p>Each row is scored by a model that never saw it. ${inPlainWords(best)}</p>
${predictionFigures(best, topic.missCost, positive === undefined ? undefined : curves)}`,
  ]);
}

export function evaluationPage(
  topic: Topic,
  scores: Readonly<Record<string, number>>,
  predictions: Predictions,
): string {
  return page(`Evaluation on ${topic.file}`, leadOf(topic, predictions), [
    html`<div class="verdict"><p>${inPlainWords(predictions)}</p></div>`,
    shares(predictions),
    html`<h2>Predictions</h2>${predictionFigures(predictions, topic.missCost)}<h2>Scores</h2>${table(scoreGrid(scores))}`,
  ]);
}
