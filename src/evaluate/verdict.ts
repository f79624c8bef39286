import type { Estimate } from './interval.js';
import { decisionMeasures, type Estimates } from './measures.js';
import { NONE } from './remedies.js';

export type Metric = keyof typeof decisionMeasures;

export interface Standing {
  readonly name: string;
  readonly scores: Estimates<typeof decisionMeasures>;
  /** Its score less that of doing nothing, fold by fold. The intervals of all the remedies hold together. */
  readonly gains: Estimates<typeof decisionMeasures>;
}

/** A steady gain below this comes from rounding, and is worth nothing. */
const LEAST_GAIN = 0.001;

const digits = (value: number | null) => value?.toFixed(3) ?? 'unknown';

const interval = ({ low, high }: Estimate) => `95% interval ${digits(low)} to ${digits(high)}`;

/** Highest mean first. */
export function ranked<Item extends Standing>(remedies: readonly Item[], metric: Metric): Item[] {
  return remedies.toSorted((a, b) => (b.scores[metric].mean ?? -1) - (a.scores[metric].mean ?? -1));
}

/** The remedy with the highest score among those that surely beat doing nothing. */
function winnerOn(remedies: readonly Standing[], metric: Metric): Standing | undefined {
  return ranked(remedies, metric).find(
    ({ gains: { [metric]: gain } }) => (gain.low ?? 0) > 0 && (gain.mean ?? 0) >= LEAST_GAIN,
  );
}

function describeWin(none: Standing, { name, scores, gains }: Standing, metric: Metric): string {
  const change = `${digits(scores[metric].mean)} against ${digits(none.scores[metric].mean)}`;
  const gain = `a gain of ${digits(gains[metric].mean)} (${interval(gains[metric])})`;
  return `"${name}" beats doing nothing on ${decisionMeasures[metric].title}: ${change}, ${gain}.`;
}

/** Says in plain words whether any remedy helps. */
export function verdictOf(
  none: Standing,
  remedies: readonly Standing[],
  metric: Metric,
): { best: string; verdict: string } {
  const { title } = decisionMeasures[metric];
  const nothing = (verdict: string) => ({ best: NONE, verdict });
  if (none.scores[metric].low === null) {
    return nothing(
      `Too few folds test more than one class to judge by ${title}. Use fewer folds, or collect more rare rows.`,
    );
  }
  const lead = `No remedy beats doing nothing on ${title} (${digits(none.scores[metric].mean)}).`;
  // On noise, flagging more rows raises F1 and recall all the same.
  const learned = (none.scores.rocAuc.low ?? 0) > 0.5 || winnerOn(remedies, 'rocAuc') !== undefined;
  const winner = winnerOn(remedies, metric);
  if (!learned && !(winner !== undefined && (winner.scores.rocAuc.low ?? 0) > 0.5)) {
    const chance = `ROC AUC is ${digits(none.scores.rocAuc.mean)} (${interval(none.scores.rocAuc)})`;
    return nothing(
      `${lead} The learner is not clearly better than chance: its ${chance}. It needs more rows or better columns.`,
    );
  }
  if (winner !== undefined) return { best: winner.name, verdict: describeWin(none, winner, metric) };

  const [{ name, gains }] = ranked(remedies, metric);
  const gain = gains[metric];
  const nearest =
    (gain.mean ?? 0) >= LEAST_GAIN
      ? ` "${name}" is ahead by ${digits(gain.mean)}, which may be chance (${interval(gain)}).`
      : '';
  const labeler = metric === 'averagePrecision' || metric === 'rocAuc' ? winnerOn(remedies, 'f1') : undefined;
  return nothing(
    `${lead}${nearest}${labeler ? ` If you need labels and not a ranking, ${describeWin(none, labeler, 'f1')}` : ''}`,
  );
}
