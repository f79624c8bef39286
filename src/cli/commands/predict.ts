import { readOptions } from '../../core/options.js';
import type { Label } from '../../data/labels.js';
import type { Row } from '../../data/text/sheet.js';
import { FileTable } from '../../data/text/table.js';
import { addColumns } from '../../io/added-columns.js';
import { fileOptions, TableFiles } from '../../io/files.js';
import { surveyFiles } from '../../io/read.js';
import { checkTableOutput, writeOptions, writeRows } from '../../io/write.js';
import type { Model } from '../../models/model.js';
import { whole } from '../../report/grids.js';
import { addFlags, readFlags } from '../flags.js';
import { namedFor, readModel, scoreTable, UnseenCategories } from '../model-file.js';
import type { TableCommand } from '../table-command.js';
import { onProgress } from '../terminal.js';
import { bullets, gridText, paragraphs, wrote } from '../text.js';
import { afterRows } from '../wording.js';

/** Rows are scored about this many cells at a time, those of the result included, so that a file of any size fits. */
const SCORED_TOGETHER = 400_000;

function columnsFor({ classes }: Model) {
  const kind = typeof classes[0];
  const type = kind === 'string' ? 'text' : kind === 'boolean' ? kind : kind === 'number' ? 'integer' : 'number';
  const probabilities = classes.map((label) => ({ name: `probability_${label}`, type: 'number' }) as const);
  return [{ name: 'prediction', type } as const, ...probabilities];
}

export const predict: TableCommand = {
  name: 'predict',
  about: "Writes a table with a model's prediction and probabilities added to each row.",
  examples: ['customers.csv --model model.json --out scored.csv', '--model model.json --format jsonl < customers.csv'],
  roles: {},
  flags(command) {
    command
      .requiredOption('--model <file>', 'A model that train wrote.')
      .option('-o, --out <file>', 'Where to write the table. "-" is standard output.', '-');
    addFlags(command, writeOptions, 'Options:');
  },
  async run({ paths, flags, run, show }) {
    const { out = '-' } = flags;
    const saved = await readModel(flags.model as string);
    const { model, missing } = saved;
    const unseen = new UnseenCategories(model);
    await checkTableOutput(out, paths);
    const { classes } = model;
    const tally = new Map<Label, number>(classes.map((label) => [label, 0]));
    let done = 0;
    const settings = {
      ...readOptions(fileOptions, { missing, ...readFlags(fileOptions, flags) }),
      like: saved.spelling,
    };
    const known = model.columns.map(({ name }) => `${name}`);
    await TableFiles.use(paths, settings, known, async (files) => {
      const { schema, rows: total } = await surveyFiles(files, undefined, () => {}, onProgress);
      const added = addColumns(schema, columnsFor(model));
      const score = (rows: Row[]) => {
        const x = namedFor(saved, new FileTable(schema, rows));
        const { predicted, scores } = afterRows(done, () => scoreTable(model, x, run));
        for (const label of classes.length > 0 ? predicted : []) tally.set(label, (tally.get(label) ?? 0) + 1);
        unseen.add(x);
        done += rows.length;
        onProgress({ stage: 'Predicting', done, total });
        return rows.map((row, at) =>
          added.extend(row, [
            predicted[at],
            ...(scores?.data.subarray(at * classes.length, (at + 1) * classes.length) ?? []),
          ]),
        );
      };
      // Any fault of the columns shows before a header is written.
      score([]);
      const together = Math.max(100, Math.ceil(SCORED_TOGETHER / added.schema.columns.length));
      async function* batches() {
        let waiting: Row[] = [];
        for await (const rows of files.scan((batch) => batch.rows)) {
          waiting = waiting.concat(rows);
          let at = 0;
          for (; at + together <= waiting.length; at += together) yield score(waiting.slice(at, at + together));
          waiting = waiting.slice(at);
        }
        yield score(waiting);
      }
      await writeRows(out, added.schema, batches(), readFlags(writeOptions, flags));
    });
    const predicted = Array.from(tally, ([label, rows]) => ({ label, rows }));
    const grid = {
      header: ['Prediction', 'Rows'],
      rows: predicted.map(({ label, rows }) => [`${label}`, whole(rows)]),
    };
    const { notes } = unseen;
    show({ rows: done, predicted, notes }, () =>
      paragraphs(classes.length > 0 && gridText(grid), bullets(notes), `${wrote(done, out)}.`),
    );
  },
};
