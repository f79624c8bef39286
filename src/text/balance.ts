import { checkResultSize, type RunOptions, runOptions, startRun } from '../backend/run.js';
import { sequence } from '../core/allocate.js';
import { count, fail, show, within } from '../core/errors.js';
import { isPlainObject, readOptions, structured } from '../core/options.js';
import { type Data, readDataset } from '../data/dataset.js';
import type { LabelArray } from '../data/labels.js';
import type { Matrix } from '../data/matrix.js';
import { buildOutput, type Resampled } from '../samplers/output.js';
import { copyEvenly } from '../samplers/over/copies.js';
import { growClasses } from '../samplers/per-class.js';
import { checkClasses } from '../samplers/sampler.js';
import { type Target, targetOption } from '../samplers/target.js';
import { checkStrings, isTextOperation, type TextOperation } from './operation.js';

export type Corpus<Y extends LabelArray = LabelArray> = { readonly x: readonly string[] } & Pick<
  Data<Matrix, Y>,
  'y' | 'weights' | 'groups'
>;

export type BalancedTexts<Y extends LabelArray = LabelArray> = { readonly x: string[] } & Omit<
  Resampled<Matrix, Y>,
  'x'
>;

const options = {
  augment: structured<TextOperation>({
    about: 'How a copy is changed.',
    required: true,
    expected: 'a text operation, such as replaceWords({ embeddings })',
    accepts: isTextOperation,
  }),
  target: targetOption,
};

/**
 * Grows the smaller classes with changed copies of their own texts, each used equally often. The result is laid out as
 * a sampler's: the given texts first, then the new ones, class by class.
 *
 * @example
 * const { x, y, origin } = balanceTexts({ x: messages, y: labels }, { augment: replaceWords({ embeddings }) }, { seed: 7 });
 */
export function balanceTexts<Y extends LabelArray>(
  corpus: Corpus<Y>,
  given: { readonly augment: TextOperation; readonly target?: Target },
  run?: RunOptions,
): BalancedTexts<Y> {
  return within('balanceTexts', () => {
    const { augment, target } = readOptions(options, given, runOptions);
    const started = startRun(run);
    if (!isPlainObject(corpus))
      fail('INVALID_DATA', `the corpus must be an object, { x, y }, but got ${show(corpus)}.`);
    const texts = corpus.x;
    checkStrings(texts, 'x');
    // The texts' own numbers stand in for them, so that counts, labels and origins are the samplers'.
    const dataset = readDataset({ ...corpus, x: { data: sequence(texts.length), rows: texts.length, columns: 1 } });
    checkClasses(dataset);
    const plan = growClasses(dataset, target, started, copyEvenly);
    const result = buildOutput(dataset, plan, started);

    const seeds = result.origin.row.subarray(texts.length);
    checkResultSize(
      started,
      result.y.length,
      0,
      seeds.reduce((bytes, row) => bytes + 64 + 2 * texts[row].length, 0),
    );
    const added = augment.change(
      Array.from(seeds, (row) => texts[row]),
      started,
    );
    const copies = added.filter((text, at) => text === texts[seeds[at]]).length;
    if (copies > 0)
      started.note(
        `No word could be changed in ${copies} of ${count(added.length, 'new text')}, so these are plain copies.`,
      );
    return {
      ...result,
      x: texts.concat(added),
      report: { ...result.report, notes: started.notes },
    } as BalancedTexts<Y>;
  });
}
