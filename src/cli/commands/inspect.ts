import { count } from '../../core/errors.js';
import { inspect as inspectData } from '../../evaluate/inspect/inspect.js';
import { gradientBoosting } from '../../models/trees/gradient-boosting.js';
import { classGrid, columnGrid } from '../../report/grids.js';
import { addReportFlags, heldOutOf, writeReport } from '../reports.js';
import { readCallData, type TableCommand } from '../table-command.js';
import { bullets, gridText, paragraphs } from '../text.js';
import { inFileTerms, inFlagTerms } from '../wording.js';

export const inspect: TableCommand = {
  name: 'inspect',
  about: 'Describes the classes and the columns, and says what to try.',
  examples: ['churn.csv --label Churn', 'churn.csv --label Churn --ignore customerID --html report.html'],
  flags: addReportFlags,
  async run(call) {
    const data = await readCallData(call);
    const found = inspectData(data, call.run);
    const inspection = { ...found, advice: found.advice.map((line) => inFlagTerms(inFileTerms(line))) };
    await writeReport(call, ({ inspectionPage }, subject) => {
      // The advice is to ignore them, and a model that learned from them would flatter the curves.
      const left = inspection.columns
        .filter(({ suspect }) => suspect === 'id' || suspect === 'leak')
        .map(({ name }) => name);
      const usable = left.length < inspection.columns.length ? left : [];
      const fair = { ...data, ignore: [...(data.ignore ?? []), ...usable] };
      const heldOut =
        inspection.classes.length > 1 ? heldOutOf(gradientBoosting(), fair, { seed: 0, ...call.run }) : undefined;
      return inspectionPage({ ...subject, label: data.y }, inspection, heldOut, usable);
    });
    const { rows, columns, classes, advice } = inspection;
    call.show(inspection, () =>
      paragraphs(
        `${count(rows, 'row')}, ${count(columns.length, 'column')} and ${count(classes.length, 'class', 'classes')}.`,
        gridText(classGrid(data.y, inspection)),
        gridText(columnGrid(inspection)),
        bullets(advice),
        call.flags.html && `The report is in ${call.flags.html}.`,
      ),
    );
  },
};
