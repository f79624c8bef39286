import { count, show } from '../../core/errors.js';
import { showClasses } from '../../data/labels.js';
import type { ColumnSummary } from './columns.js';
import type { Findings } from './inspect.js';

/** Below this ratio of the largest class to the smallest, remedies have little to do. */
const MILD_IMBALANCE = 1.5;
const FEW_ROWS = 30;
const MANY_ROWS = 20_000;

/** A lone column this strong is worth a second look, though it may well be honest. */
const STRONG_AUC = 0.8;

const percent = (share: number) => `${Number((100 * share).toPrecision(share > 0.99 ? 4 : 2))}%`;

const SUSPECTS = {
  leak: 'almost gives the label away. Unless it is known before the label is, list it in ignore.',
  id: 'looks like an ID. List it in ignore, or a model may learn rows by heart.',
  group: 'looks like an ID that rows share. Pass it as groups, so that no split parts them.',
  empty: 'has no values. Check that it was read rightly, or list it in ignore.',
  constant: 'has only one value, and can be ignored.',
};

function onColumns(columns: readonly ColumnSummary[]): string[] {
  const advice = Object.entries(SUSPECTS).flatMap(([suspect, text]) => {
    const names = columns
      .filter((column) => (column.kind === 'empty' ? 'empty' : column.suspect) === suspect)
      .map(({ name }) => name);
    return names.length === 0
      ? []
      : [`${names.length > 1 ? 'Each of the columns' : 'Column'} ${showClasses(names)} ${text}`];
  });
  const top = columns.reduce((best, column) => ((column.strength ?? 0) > (best.strength ?? 0) ? column : best));
  if (top.suspect === null && top.strength !== null && top.strength >= STRONG_AUC) {
    const alone = `with a ROC AUC of ${top.strength.toFixed(2)} by itself`;
    advice.push(`Column ${show(top.name)} is the strongest, ${alone}. Check that it is known before the label is.`);
  }
  return advice;
}

function onRows({ rows, missing, duplicates }: Findings): string[] {
  const advice: string[] = [];
  if (duplicates.contradictory > 0) {
    const [first, second] = duplicates.examples[0];
    const found = `${count(duplicates.contradictory, 'row')} have a copy with another label, such as rows ${first} and ${second}`;
    advice.push(`${found}. No model can tell them apart: check the labels, or add a column that does.`);
  }
  if (duplicates.rows >= 0.01 * rows) {
    const found = `${percent(duplicates.rows / rows)} of the rows repeat an earlier one`;
    advice.push(`${found}. If they are copies of one record, drop them, or held-out scores will be too high.`);
  }
  if (missing.rows > 0) {
    advice.push(
      `Cells are missing in ${count(missing.rows, 'row')}. Every sampler and learner takes them as they are.`,
    );
  }
  return advice;
}

function onClasses({ rows, classes, imbalance }: Findings): string[] {
  if (classes.length === 1) return [`Every label is ${show(classes[0].label)}, so there is nothing to learn.`];
  const advice: string[] = [];
  const bySize = classes.toSorted((a, b) => b.rows - a.rows);
  const tiny = bySize.filter((each) => each.rows < FEW_ROWS).map(({ label }) => label);
  if (tiny.length > 0) {
    const which = `${tiny.length > 1 ? 'Each of the classes' : 'Class'} ${showClasses(tiny)}`;
    advice.push(`${which} has fewer than ${FEW_ROWS} rows, so its scores will be unsteady. More rows would help most.`);
  }
  if (imbalance < MILD_IMBALANCE) return [...advice, 'The classes are near balance, so no remedy should be needed.'];

  const guess = `Always answering ${show(bySize[0].label)} is right ${percent(bySize[0].share)} of the time`;
  advice.push(`${guess}, so judge by average precision, ROC AUC or F1, and never by accuracy.`);
  const { label, overlap } = bySize.findLast((each) => each.rows >= FEW_ROWS) ?? bySize[0];
  const [scattered, name] = [overlap.rare + overlap.outlying, `class ${show(label)}`];
  if (scattered >= 0.4) {
    advice.push(
      `${percent(scattered)} of ${name} lies among other classes, where SMOTE would blend noise. Prefer weights or an ensemble.`,
    );
  } else if (overlap.borderline >= 0.3) {
    advice.push(
      `${percent(overlap.borderline)} of ${name} lies on a border. Try borderlineSmote, or cleaning with smoteEnn.`,
    );
  }
  const sampler = `With ${count(rows, 'row')}, try ${rows >= MANY_ROWS ? 'under' : 'over'}-sampling`;
  return [
    ...advice,
    `Tune the threshold first. ${sampler} next, at several ratios. compare shows whether any of it helps.`,
  ];
}

/** What to do about the findings, most urgent first. */
export function adviceOn(findings: Findings): string[] {
  return [...onColumns(findings.columns), ...onRows(findings), ...onClasses(findings)];
}
