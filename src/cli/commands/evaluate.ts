import { count, fail, show } from '../../core/errors.js';
import { type Label, labelsFromCodes, showClasses } from '../../data/labels.js';
import { checkWeights } from '../../data/per-row.js';
import { rowsOf } from '../../data/scores.js';
import { classMeasures, type Judged, regressionMeasures } from '../../evaluate/measures.js';
import { confusionOf, curvesOf } from '../../evaluate/pooled.js';
import { choosePositive, rarePositiveOption } from '../../evaluate/positive.js';
import { roleOptions } from '../../io/roles.js';
import { classificationReport } from '../../metrics/report.js';
import type { Model } from '../../models/model.js';
import { confusionGrid, scoreGrid } from '../../report/grids.js';
import { addFlags, readFlags } from '../flags.js';
import { namedFor, readModel, scoreTable, UnseenCategories } from '../model-file.js';
import { addReportFlags, writeReport } from '../reports.js';
import { readCallData, type TableCommand, weightsOf } from '../table-command.js';
import { bullets, gridText, paragraphs } from '../text.js';

const options = { positive: rarePositiveOption };

function codesOf({ classes }: Model, labels: readonly unknown[]): Int32Array {
  const codes = new Map(classes.map((label, code) => [label, code]));
  const refuse = (label: unknown) =>
    `the table has the label ${show(label)}, but the model's classes are ${showClasses(classes)}.`;
  return Int32Array.from(labels, (label) => codes.get(label as Label) ?? fail('INVALID_LABELS', refuse(label)));
}

const measure = (measures: Record<string, { of(rows: Judged): number }>, rows: Judged) =>
  Object.fromEntries(Object.entries(measures).map(([name, { of }]) => [name, of(rows)]));

export const evaluate: TableCommand = {
  name: 'evaluate',
  about: 'Scores a model on labeled rows that it was not trained on.',
  examples: ['held-out.csv --model model.json', 'held-out.csv --model model.json --label Churn --html report.html'],
  roles: {
    label: { ...roleOptions.label, about: 'The column of classes. By default, the one that the model was trained on.' },
    weights: roleOptions.weights,
  },
  flags: (command) =>
    addReportFlags(
      addFlags(command.requiredOption('--model <file>', 'A model that train wrote.'), options, 'Options:'),
    ),
  async run(call) {
    const { flags, run } = call;
    const saved = await readModel(flags.model as string);
    const { model, label, missing } = saved;
    const { classes, decision } = model;
    const data = await readCallData({ ...call, reading: { label, missing, ...call.reading } }, saved.spelling);
    const x = namedFor(saved, data.x);
    const rows = x.rows.length;
    const truth = x.values(data.x.names.indexOf(data.y), {
      levels: classes.length > 0 ? classes : undefined,
    }) as Label[];
    const weights = weightsOf(data);
    if (weights !== undefined) checkWeights(weights, rows);
    const { predicted, scores: probabilities } = scoreTable(model, x, run);
    const unseen = new UnseenCategories(model);
    unseen.add(x);
    const { notes } = unseen;
    const common = { options: { classes: [...classes.keys()], weights } };

    if (probabilities === undefined) {
      if (flags.html !== undefined) fail('INVALID_OPTION', 'option "html" needs a model of classes.');
      const scored = { data: Float64Array.from(predicted as number[]), rows, columns: 1 };
      const scores = measure(regressionMeasures, {
        ...common,
        y: truth as number[],
        predicted: new Int32Array(),
        scores: scored,
      });
      return call.show({ rows, scores, notes }, () => paragraphs(gridText(scoreGrid(scores)), bullets(notes)));
    }

    const labels = labelsFromCodes(classes, codesOf(model, truth));
    const tuned = decision && 'positive' in decision ? classes[decision.positive] : undefined;
    const positive = choosePositive(labels, readFlags(options, flags).positive ?? tuned);
    const judged = {
      ...common,
      y: labels.codes,
      predicted: codesOf(model, predicted),
      scores: probabilities,
      positive,
    };
    const report = classificationReport(truth, predicted, { classes, weights });
    const result = {
      rows,
      classes: classes.map((label, code) => ({ label, rows: labels.counts[code] })),
      positive: positive === undefined ? undefined : classes[positive],
      scores: measure(classMeasures, judged),
      confusion: confusionOf(classes, judged),
    };
    await writeReport(call, ({ evaluationPage }, subject) => {
      const heldOut = { truth, probabilities: rowsOf(judged.scores), weights };
      return evaluationPage({ ...subject, label: data.y }, result.scores, {
        ...result,
        curves: curvesOf(classes, judged),
        heldOut,
      });
    });
    call.show({ ...result, report, notes }, () =>
      paragraphs(
        `${count(rows, 'row')}. ${positive === undefined ? 'Scores are means over the classes' : `The class to detect is ${show(result.positive)}`}.`,
        gridText(scoreGrid(result.scores)),
        gridText(confusionGrid(result.confusion)),
        `${report}`,
        bullets(notes),
        flags.html && `The report is in ${flags.html}.`,
      ),
    );
  },
};
