/** Results as tables of text, for a terminal or a page. */
import type { Comparison } from '../evaluate/compare.js';
import type { Inspection } from '../evaluate/inspect/inspect.js';
import { classMeasures, regressionMeasures } from '../evaluate/measures.js';
import type { ClassCount } from '../samplers/plan.js';
import type { ClassMatrix } from '../weights/costs.js';

export interface Grid {
  readonly header: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

export const whole = (value: number) => `${Math.round(value)}`.replace(/\B(?=(\d{3})+$)/g, ',');

export const percent = (share: number) =>
  `${share < 0.01 ? Number((100 * share).toPrecision(2)) : (100 * share).toFixed(1)}%`;

export const score = (value: number | null | undefined) =>
  Number.isFinite(value) ? (value as number).toFixed(3) : '–';

const signed = (value: number | null) => score(value).replace(/^-?(0\.000)$|^(?=\d)/, (_, zero) => zero ?? '+');

export function titleOf(measure: string): string {
  const { title } = { ...classMeasures, ...regressionMeasures }[measure as keyof typeof classMeasures];
  return title[0].toUpperCase() + title.slice(1);
}

export function resampledGrid(label: string, classes: readonly ClassCount[]): Grid {
  return {
    header: [label, 'Before', 'After'],
    rows: classes.map(({ label, before, after }) => [`${label}`, whole(before), whole(after)]),
  };
}

export function classGrid(label: string, { classes }: Inspection): Grid {
  return {
    header: [label, 'Rows', 'Share'],
    rows: classes.map(({ label, rows, share }) => [`${label}`, whole(rows), percent(share)]),
  };
}

const SUSPECTS = { constant: 'a constant', id: 'an ID', group: 'a group', leak: 'a leak' };

export function columnGrid({ columns }: Inspection): Grid {
  return {
    header: ['Column', 'Kind', 'Distinct', 'Missing', 'AUC alone', 'Looks like'],
    rows: columns.map(({ name, kind, distinct, missing, strength, suspect }) => {
      return [`${name}`, kind, whole(distinct), whole(missing), score(strength), suspect ? SUSPECTS[suspect] : ''];
    }),
  };
}

export function remedyGrid({ remedies, metric }: Comparison): Grid {
  const others = (['averagePrecision', 'rocAuc', 'f1', 'precision', 'recall'] as const).filter(
    (name) => name !== metric,
  );
  return {
    header: ['Remedy', titleOf(metric), 'Gain (95% interval)', ...others.map(titleOf)],
    rows: remedies.map(({ name, scores, gains: { [metric]: gain } }, at) => [
      name,
      score(scores[metric].mean),
      at === 0 ? '' : `${signed(gain.mean)} (${signed(gain.low)} to ${signed(gain.high)})`,
      ...others.map((other) => score(scores[other].mean)),
    ]),
  };
}

export function scoreGrid(scores: Readonly<Record<string, number>>): Grid {
  return {
    header: ['Measure', 'Score'],
    rows: Object.entries(scores).map(([name, value]) => [titleOf(name), score(value)]),
  };
}

/** Past this many classes, nobody could read the matrix. */
const MOST_COLUMNS = 30;

/** The matrix or, with many classes, its commonest mistakes. */
export function confusionGrid({ classes, values }: ClassMatrix): Grid {
  if (classes.length <= MOST_COLUMNS) {
    return {
      header: ['True ↓  Predicted →', ...classes.map(String)],
      rows: values.map((row, at) => [`${classes[at]}`, ...row.map(whole)]),
    };
  }
  const mistakes: { truth: number; guess: number; rows: number }[] = [];
  for (const [truth, row] of values.entries()) {
    for (const [guess, rows] of row.entries()) if (rows > 0 && guess !== truth) mistakes.push({ truth, guess, rows });
  }
  const commonest = mistakes.sort((a, b) => b.rows - a.rows).slice(0, MOST_COLUMNS);
  return {
    header: ['Commonest mistakes: true', 'Predicted', 'Rows'],
    rows: commonest.map(({ truth, guess, rows }) => [`${classes[truth]}`, `${classes[guess]}`, whole(rows)]),
  };
}
