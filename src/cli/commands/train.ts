import { count, show } from '../../core/errors.js';
import { isHeaderless } from '../../data/text/sheet.js';
import { isTuning, type PipelineStep, pipeline } from '../../evaluate/pipeline.js';
import { isLearner } from '../../models/learner.js';
import { learners } from '../../registry/learners.js';
import { camel, type Flags, kebab } from '../flags.js';
import { addMethodFlags, allMethods, buildMethods, listed } from '../methods.js';
import { type TableNotes, writeModel } from '../model-file.js';
import { readCallData, type TableCommand } from '../table-command.js';
import { onProgress } from '../terminal.js';
import { bullets, paragraphs, secondsSince, wrap } from '../text.js';

/** These flags are remedies in themselves. */
const isRemedied = ({ method, classWeights }: Flags) => (method ?? classWeights) !== undefined;

function methodsOf(flags: Flags): string[] {
  const named = isRemedied(flags) ? listed(flags.method).filter((name) => name !== 'none') : ['tune-threshold'];
  const hasLearner = named.some((name) => Object.hasOwn(learners, camel(name)));
  return [...named, ...listed(flags.learner ?? (hasLearner ? undefined : 'gradient-boosting'))];
}

const placeOf = (step: PipelineStep) => (isTuning(step) ? 2 : Number(isLearner(step)));

export const train: TableCommand = {
  name: 'train',
  about: 'Fits a model and saves it. With no remedy named: boosted trees, with a tuned threshold.',
  examples: [
    'churn.csv --label Churn --ignore customerID --out model.json',
    'churn.csv --label Churn --min-recall 0.9 --out model.json',
    'churn.csv --label Churn --method smote --learner random-forest --trees 300 --out model.json',
  ],
  flags: (command) =>
    command
      .option('--method <names>', 'The remedies, with commas between, or "none". By default, tune-threshold.')
      .option('--learner <name>', 'The learner. By default, gradient-boosting.')
      .requiredOption('-o, --out <file>', 'Where to write the model, as JSON. "-" is standard output.'),
  methods: (command) => addMethodFlags(command, allMethods, methodsOf),
  async run(call) {
    const start = performance.now();
    const { flags } = call;
    const built = buildMethods(call.command, allMethods, methodsOf(flags), ['learner']) as PipelineStep[];
    // A number has no threshold to tune.
    const regression = !isRemedied(flags) && built.find((step) => isLearner(step) && step.regression);
    const steps = regression ? [regression] : built.toSorted((a, b) => placeOf(a) - placeOf(b));
    const learner = pipeline(...steps);
    const data = await readCallData(call);
    onProgress({ stage: 'Training', done: 0, total: 1 });
    const model = learner.fit(data, call.run);
    const { sheet, spelling } = data.x.schema;
    const table: TableNotes = {
      label: data.y,
      missing: call.reading.missing,
      spelling: { separator: sheet.dialect?.separator, ...spelling },
      unnamedColumns: isHeaderless(sheet) ? data.x.names.length : undefined,
    };
    await writeModel(flags.out as string, model, table);
    const { classes, decision, report } = model;
    const methods = steps.map(({ method }) => kebab(method));
    const columns = model.columns.map(({ name }) => name);
    call.show({ methods, label: data.y, classes, columns, decision, ...report }, () =>
      paragraphs(
        wrap(
          `Trained ${methods.join(' + ')} on ${count(report.rows, 'row')} and ${count(columns.length, 'column')} in ${secondsSince(start)} (seed ${report.seed}).`,
        ),
        decision &&
          'threshold' in decision &&
          `It predicts ${show(classes[decision.positive])} from a probability of ${Number(decision.threshold.toPrecision(3))} up.`,
        bullets(report.notes),
        flags.out !== '-' && `The model is in ${flags.out}.`,
      ),
    );
  },
};
