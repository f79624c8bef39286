import { basename } from 'node:path';
import type { Command } from 'commander';
import { type Given, real } from '../core/options.js';
import type { Data } from '../data/dataset.js';
import type { FileTable } from '../data/text/table.js';
import { type CrossValidateOptions, crossValidate } from '../evaluate/cross-validate.js';
import { writeAtomically } from '../io/atomic.js';
import type { Learner } from '../models/learner.js';
import type { Predictions } from '../report/predictions.js';
import { addFlags, readFlags } from './flags.js';
import { type Call, weightsOf } from './table-command.js';
import { onProgress } from './terminal.js';

const reportOptions = {
  missCost: real({
    about: 'For the report: what missing a rare row costs, in false alarms. By default, the ratio of the classes.',
    above: 0,
  }),
};

export function addReportFlags(command: Command): void {
  addFlags(command.option('--html <file>', 'Writes a report, as one self-contained page.'), reportOptions, 'Options:');
}

/** Each row's probabilities from a model that never saw it. */
export function heldOutOf(learner: Learner, data: Data<FileTable, string>, options: CrossValidateOptions): Predictions {
  onProgress({ stage: 'Drawing the report', done: 0, total: 1 });
  const result = crossValidate(learner, data, options);
  const all = weightsOf(data);
  return {
    ...result,
    heldOut: { ...result.heldOut, weights: all && result.heldOut.rows.map((row) => all[row]) },
  };
}

type Pages = typeof import('../report/pages.js');

/** Does nothing without --html. The plotting library is slow to load, so it is loaded only here. */
export async function writeReport(
  { flags, paths }: Call,
  draw: (pages: Pages, subject: { file: string } & Given<typeof reportOptions>) => string,
): Promise<void> {
  if (flags.html === undefined) return;
  const first = paths[0] === '-' ? 'standard input' : basename(paths[0]);
  const file = paths.length > 1 ? `${first} and ${paths.length - 1} more` : first;
  await writeAtomically(flags.html, [
    draw(await import('../report/pages.js'), { file, ...readFlags(reportOptions, flags) }),
  ]);
}
