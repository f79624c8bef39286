import { count } from '../../core/errors.js';
import { resampleFiles, resampleOptions } from '../../io/resample-files.js';
import { resampledGrid } from '../../report/grids.js';
import { chain } from '../../samplers/chain.js';
import type { Sampler } from '../../samplers/sampler.js';
import { addFlags, readFlags } from '../flags.js';
import { addMethodFlags, buildMethods, listed, samplerMethods } from '../methods.js';
import { noteNoHeader, type TableCommand } from '../table-command.js';
import { bullets, gridText, paragraphs, secondsSince, wrote } from '../text.js';

export const resample: TableCommand = {
  name: 'resample',
  about: 'Writes a table with its classes balanced.',
  examples: [
    'churn.csv --label Churn --method smote --ignore customerID --seed 1 --out balanced.csv',
    'churn.csv --label Churn --method smote,tomek-links --ratio 0.5 --k 3 > balanced.csv',
    'payments/ --label fraud --seed 1 --shard 2/8 --out part-2.parquet',
  ],
  flags(command) {
    command
      .option('--method <names>', 'A sampler, or several in a row, with commas between.', 'smote')
      .option('-o, --out <file>', 'Where to write the table. "-" is standard output.', '-');
    addFlags(command, resampleOptions, 'Options:');
  },
  methods: (command) => addMethodFlags(command, samplerMethods, ({ method }) => listed(method)),
  async run({ command, paths, flags, reading, run, show }) {
    const start = performance.now();
    const { out = '-', method } = flags;
    const steps = buildMethods(command, samplerMethods, listed(method)) as Sampler[];
    const options = { ...reading, ...readFlags(resampleOptions, flags), ...run };
    const report = await resampleFiles(steps.length === 1 ? steps[0] : chain(...steps), paths, out, options);
    const { label, classes, rows, backend, seed, missing, notes } = report;
    if (report.headerless) noteNoHeader(label);
    show(report, () =>
      paragraphs(
        gridText(resampledGrid(label, classes)),
        bullets([...notes, ...(missing > 0 ? [`The input has ${count(missing, 'missing cell')}.`] : [])]),
        `${wrote(rows, out)} in ${secondsSince(start)} (${method}, seed ${seed}, ${backend} backend).`,
      ),
    );
  },
};
