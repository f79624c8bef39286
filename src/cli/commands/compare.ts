import { fail } from '../../core/errors.js';
import { compareOptions, prepareContest, runContestFold, summarizeContest } from '../../evaluate/compare.js';
import type { PipelineStep } from '../../evaluate/pipeline.js';
import { isLearner } from '../../models/learner.js';
import { remedyGrid } from '../../report/grids.js';
import { addFlags, type Flags, readFlags } from '../flags.js';
import { addMethodFlags, allMethods, buildMethods, listed } from '../methods.js';
import { addReportFlags, heldOutOf, writeReport } from '../reports.js';
import { readCallData, type TableCommand } from '../table-command.js';
import { onProgress } from '../terminal.js';
import { bullets, gridText, paragraphs, wrap } from '../text.js';

const { learner, remedies, ...protocol } = compareOptions;

const methodsOf = ({ learner, method }: Flags) => [learner as string, ...listed(method)];

export const compare: TableCommand = {
  name: 'compare',
  about: 'Cross-validates remedies beside doing nothing, and says whether any helps.',
  examples: [
    'churn.csv --label Churn --ignore customerID --html report.html',
    'churn.csv --label Churn --learner logistic-regression --method smote,adasyn,reweight --metric f1',
  ],
  flags(command) {
    command
      .option(
        '--method <names>',
        'The remedies to try, each on its own, with commas between. By default, the usual ones.',
      )
      .option('--learner <name>', 'The learner that they are applied to.', 'gradient-boosting');
    addReportFlags(addFlags(command, protocol, 'Options:'));
  },
  methods: (command) => addMethodFlags(command, allMethods, methodsOf),
  async run(call) {
    const names = methodsOf(call.flags);
    const [learner, ...steps] = buildMethods(call.command, allMethods, names, ['learner', 'metric']) as PipelineStep[];
    if (!isLearner(learner)) fail('INVALID_OPTION', `option "learner" must be a learner, but ${names[0]} is none.`);
    const remedies = steps.length > 0 ? Object.fromEntries(steps.map((step, at) => [names[at + 1], step])) : undefined;
    const options = { ...readFlags(protocol, call.flags), ...call.run };
    const data = await readCallData(call);
    const contest = prepareContest(data, { ...options, learner, remedies });
    const length = contest.folds.folds * contest.folds.repeats;
    const results = contest.candidates.map((_, at, { length: candidates }) =>
      Array.from({ length }, (_, fold) => {
        onProgress({ stage: 'Comparing', done: at * length + fold, total: candidates * length });
        return runContestFold(contest, at, fold);
      }),
    );
    const comparison = summarizeContest(contest, results);
    await writeReport(call, ({ comparisonPage }, subject) => {
      const { metric, repeats, ...sameFolds } = { ...options, seed: comparison.seed };
      const best = contest.candidates.find(({ name }) => name === comparison.best)?.learner ?? learner;
      return comparisonPage({ ...subject, label: data.y }, comparison, heldOutOf(best, data, sameFolds));
    });
    call.show(comparison, () =>
      paragraphs(
        gridText(remedyGrid(comparison)),
        wrap(comparison.verdict),
        bullets(comparison.notes),
        `Means of ${comparison.folds} folds × ${comparison.repeats} (${names[0]}, seed ${comparison.seed}).`,
        call.flags.html && `The report is in ${call.flags.html}.`,
      ),
    );
  },
};
