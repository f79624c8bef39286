import type { Label } from '../data/labels.js';
import { definedMean } from './average.js';
import { accuracyOf, balancedAccuracyOf, labelMetric, overallGeometricMeanOf } from './label-metrics.js';
import {
  type Formula,
  fBetaOf,
  geometricMeanOf,
  matthewsOf,
  precisionOf,
  recallOf,
  specificityOf,
  supportOf,
} from './outcomes.js';
import type { Tally } from './tally.js';

export interface ReportRow {
  readonly precision: number;
  readonly recall: number;
  readonly specificity: number;
  readonly f1: number;
  readonly geometricMean: number;
  /** The true rows, or their summed weights. */
  readonly support: number;
}

export interface ClassificationReport {
  /** Each class against the rest. */
  readonly classes: readonly (ReportRow & { readonly label: Label })[];
  readonly macro: ReportRow;
  readonly weighted: ReportRow;
  readonly accuracy: number;
  readonly balancedAccuracy: number;
  readonly geometricMean: number;
  readonly matthews: number;
  /** The report as a table of plain text. */
  toString(): string;
}

function rowOf(value: (formula: Formula) => number, support: number): ReportRow {
  return {
    precision: value(precisionOf),
    recall: value(recallOf),
    specificity: value(specificityOf),
    f1: value((outcomes) => fBetaOf(outcomes, 1)),
    geometricMean: value(geometricMeanOf),
    support,
  };
}

const showValue = (value: number) => (Number.isNaN(value) ? '–' : value.toFixed(3));

/** Control characters are spelled out, so that a label cannot break the table or drive a terminal. */
const showLabel = (label: Label) =>
  String(label).replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);

function showReport(report: ClassificationReport): string {
  const cells = (name: string, row: ReportRow) => [
    name,
    ...[row.precision, row.recall, row.specificity, row.f1, row.geometricMean].map(showValue),
    String(Number.isInteger(row.support) ? row.support : Number(row.support.toPrecision(6))),
  ];
  const header = ['', 'precision', 'recall', 'specificity', 'F1', 'G-mean', 'support'];
  const lines = [
    header,
    ...report.classes.map((row) => cells(showLabel(row.label), row)),
    [],
    cells('macro average', report.macro),
    cells('weighted average', report.weighted),
    [],
    ['accuracy', showValue(report.accuracy)],
    ['balanced accuracy', showValue(report.balancedAccuracy)],
    ['G-mean', showValue(report.geometricMean)],
    ['Matthews', showValue(report.matthews)],
  ];
  const widths = header.map((_, i) => lines.reduce((widest, line) => Math.max(widest, line[i]?.length ?? 0), 0));
  return lines
    .map((line) => line.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))).join('  '))
    .join('\n');
}

function reportOf(tally: Tally): ClassificationReport {
  const { classes, outcomes, total } = tally;
  const supports = outcomes.map(supportOf);
  const report: ClassificationReport = {
    classes: classes.map((label, code) => ({ label, ...rowOf((formula) => formula(outcomes[code]), supports[code]) })),
    macro: rowOf((formula) => definedMean(outcomes.map(formula)), total),
    weighted: rowOf((formula) => definedMean(outcomes.map(formula), supports), total),
    accuracy: accuracyOf(tally),
    balancedAccuracy: balancedAccuracyOf(tally),
    geometricMean: overallGeometricMeanOf(tally),
    matthews: matthewsOf(outcomes),
  };
  // Not enumerable, so that the report stays plain data to `structuredClone` and its kin.
  return Object.defineProperty(report, 'toString', { value: () => showReport(report) });
}

/**
 * Every class's precision, recall, specificity, F1 and G-mean, with their averages. As a string, it is a table.
 *
 * @example
 * console.log(String(classificationReport(y, predicted)));
 */
export const classificationReport = /* @__PURE__ */ labelMetric('classificationReport', {}, reportOf);
