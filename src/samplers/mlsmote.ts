import { fail, show } from '../core/errors.js';
import { choice, integer } from '../core/options.js';
import type { Observations } from '../data/dataset.js';
import { compareLabels, type Label } from '../data/labels.js';
import { scaleOption } from '../neighbors/space.js';
import { checkOutputSize } from './output.js';
import { chooseSeeds, classNeighbors, copyLoneRow, drawBlends, kOption, voteOnCategories } from './over/blends.js';
import type { Addition } from './plan.js';
import { defineSampler } from './sampler.js';

type LabelSet = readonly Label[];

/** Checks the label sets, and gives each label's rows, in ascending order of label. */
function rowsByLabel({ y }: Observations): [Label, number[]][] {
  const bags = new Map<Label, number[]>();
  let type: string | undefined;
  for (let row = 0; row < y.length; row++) {
    const labels = y[row];
    if (!Array.isArray(labels)) {
      fail(
        'INVALID_LABELS',
        `y[${row}] is ${show(labels)}, but each row needs an array of its labels, such as ["a", "b"].`,
      );
    }
    for (const label of labels) {
      type ??= typeof label;
      if (typeof label !== type || !(type === 'string' || Number.isInteger(label))) {
        fail('INVALID_LABELS', `y[${row}] holds ${show(label)}, but labels must be all strings or all whole numbers.`);
      }
      const bag = bags.get(label) ?? (bags.set(label, []).get(label) as number[]);
      if (bag.at(-1) === row) {
        fail(
          'INVALID_LABELS',
          `y[${row}] holds ${show(label)} twice. List the labels that a row has, not a flag for each.`,
        );
      }
      bag.push(row);
    }
  }
  return [...bags].sort(([a], [b]) => compareLabels(a, b));
}

function tallyLabels(sets: readonly LabelSet[]): Map<Label, number> {
  const tally = new Map<Label, number>();
  for (const labels of sets) for (const label of labels) tally.set(label, (tally.get(label) ?? 0) + 1);
  return tally;
}

/** The labels that enough of a seed and its neighbors have. */
function agreedLabels(voters: readonly LabelSet[], rule: 'ranking' | 'union' | 'intersection'): Label[] {
  const needed = { ranking: Math.floor(voters.length / 2) + 1, union: 1, intersection: voters.length }[rule];
  return [...tallyLabels(voters)].flatMap(([label, votes]) => (votes >= needed ? [label] : [])).sort(compareLabels);
}

/**
 * SMOTE for rows that have several labels each. A label is rare if its imbalance ratio, the commonest label's count
 * over its own, is above the mean of those ratios. Each row with a rare label seeds a blend with a neighbor that has
 * it too. Charte, Rivera, del Jesus and Herrera 2015, "MLSMOTE: Approaching imbalanced multilabel learning through
 * synthetic instance generation".
 *
 * The paper lets the new rows of one label count toward the next. Here every label sees only the input, so their order
 * does not matter. `report.classes` counts the rows that have each label.
 *
 * @example
 * mlsmote().resample({ x, y: [['news'], ['news', 'sport'], []] }, { seed: 7 });
 */
export const mlsmote = /* @__PURE__ */ defineSampler({
  method: 'mlsmote',
  task: 'multilabel',
  options: {
    k: kOption,
    labels: choice(['ranking', 'union', 'intersection'], {
      about: 'A new row gets the labels that most, any or all of its seed and the neighbors have.',
      default: 'ranking',
    }),
    perRow: integer({ about: 'The new rows that a row seeds for each of its rare labels.', default: 1, min: 1 }),
    scale: scaleOption,
  },
  plan(observations, settings, run) {
    const { features } = observations;
    const sets = observations.y as unknown as readonly LabelSet[];
    const bags = rowsByLabel(observations);
    // The commonest label's count is a factor of every ratio, so it drops out. The margin is for the sum's rounding.
    const meanRatio = bags.reduce((sum, [, rows]) => sum + 1 / rows.length, 0) / bags.length;
    const rare = bags.filter(([, rows]) => 1 / rows.length > meanRatio * (1 + 1e-9));
    if (rare.length === 0) run.note('no label is rarer than the others, so no row is added.');
    checkOutputSize(
      observations,
      rare.reduce((sum, [, rows]) => sum + settings.perRow * rows.length, sets.length),
      run,
    );

    const y: LabelSet[] = [];
    const additions = rare.map(([label, bag], code): Addition => {
      const [rows, amount] = [Int32Array.from(bag), settings.perRow * bag.length];
      const job = { code, name: `label ${show(label)}`, rows, amount, random: run.random.fork('label', code) };
      const seeds = chooseSeeds(job);
      const neighbors = rows.length > 1 ? classNeighbors(features, job, seeds, settings, run) : new Int32Array();
      const k = neighbors.length / rows.length;
      for (const [at, row] of rows.entries()) {
        const voters = [row, ...neighbors.subarray(at * k, (at + 1) * k)].map((voter) => sets[voter]);
        const agreed = agreedLabels(voters, settings.labels);
        for (let made = 0; made < settings.perRow; made++) y.push([...agreed]);
      }
      if (k === 0) return { ...copyLoneRow(job, run), code };
      return {
        ...drawBlends(job, seeds, neighbors),
        votes: voteOnCategories(features, rows, neighbors, job.random),
        code,
      };
    });
    const added = tallyLabels(y);
    const classes = bags.map(([label, { length }]) => ({
      label,
      before: length,
      after: length + (added.get(label) ?? 0),
    }));
    return { additions, relabeled: { y, classes } };
  },
});
