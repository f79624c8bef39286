import { createReadStream } from 'node:fs';
import { count, fail } from '../../core/errors.js';
import type { Option } from '../../core/options.js';
import * as image from '../../image/index.js';
import { isOperation } from '../../image/operation.js';
import { checkOutput } from '../../io/atomic.js';
import { augmentFolder, checkOutputFolder, isFolder } from '../../io/augment-folder.js';
import { augmentTable } from '../../io/augment-table.js';
import { fileFailure } from '../../io/failures.js';
import { roleOptions } from '../../io/roles.js';
import { writeTable } from '../../io/write.js';
import { resampledGrid } from '../../report/grids.js';
import type { Report } from '../../samplers/output.js';
import { type Target, targetFields } from '../../samplers/target.js';
import { loadOptions } from '../../text/embeddings.js';
import * as text from '../../text/index.js';
import { isTextOperation } from '../../text/operation.js';
import { addFlags, type Flags, kebab, readFlags } from '../flags.js';
import { addMethodFlags, buildMethods, type Factories, listed } from '../methods.js';
import { type Call, readCallData, type TableCommand } from '../table-command.js';
import { onProgress } from '../terminal.js';
import { bullets, gridText, paragraphs, secondsSince, wrote } from '../text.js';

// A folder is one label, so the methods that mix images have no place here.
const { compose, imageLoader, mixup, cutmix, remix, mosaic, stylize, ...imageMethods } = image;
const { replaceWords, insertWords, swapWords, deleteWords } = text;

/** Only the smaller classes are changed, so a model could tell them by black corners. Hence the mirrored border. */
function methodsWith(embeddings?: text.Embeddings): Factories {
  const all = Object.entries({ ...imageMethods, replaceWords, insertWords, swapWords, deleteWords });
  const adapted = all.map(([name, factory]) => {
    const { embeddings: vectors, ...options }: Record<string, Option<unknown>> = factory.definition.options;
    if (options.border) options.border = { ...options.border, default: 'reflect' };
    const create = (given: object) => {
      if (vectors?.required && embeddings === undefined)
        fail('INVALID_OPTION', `${kebab(name)} needs the option "embeddings", a file of word vectors.`);
      return factory({
        ...(options.border && { border: 'reflect' }),
        ...(vectors && { embeddings }),
        ...given,
      } as never);
    };
    return [name, Object.assign(create, { definition: { options } })];
  });
  return Object.fromEntries(adapted);
}

const holdsImages = (paths: readonly string[], flags: Flags) =>
  paths.length === 1 && flags.label === undefined && isFolder(paths[0]);

function methodNames(paths: readonly string[], flags: Flags): string[] {
  const forText = flags.embeddings === undefined ? 'swap-words,delete-words' : 'replace-words';
  return listed(flags.method ?? (holdsImages(paths, flags) ? 'affine,brightness,contrast' : forText));
}

function operationsOf<Operation>(
  { command, paths, flags }: Call,
  fits: (value: unknown) => value is Operation,
  embeddings?: text.Embeddings,
): Operation[] {
  const names = methodNames(paths, flags);
  return buildMethods(command, methodsWith(embeddings), names).map((operation: unknown, at) => {
    if (fits(operation)) return operation;
    return fail(
      'INVALID_OPTION',
      `${names[at]} does not apply to ${holdsImages(paths, flags) ? 'a folder of images' : 'a table of texts'}.`,
    );
  });
}

async function balanceFolder(call: Call, target: Target): Promise<Report & { label: string }> {
  const { paths, flags, run } = call;
  const augment = compose(...operationsOf(call, isOperation));
  const job = { input: paths[0], output: flags.out as string, skipUnreadable: flags.skipUnreadable === true };
  return { label: 'Folder', ...(await augmentFolder({ ...job, augment, target, onProgress }, run)) };
}

async function loadEmbeddings(path: string, out: string, limit?: number): Promise<text.Embeddings> {
  checkOutput(out, [path]);
  return text
    .readEmbeddings(createReadStream(path), { limit })
    .catch((error) => Promise.reject(fileFailure('read', path, error)));
}

async function balanceTable(call: Call, target: Target): Promise<Report & { label: string }> {
  const { out = '-', column, embeddings: path } = call.flags as Record<string, string | undefined>;
  const data = await readCallData(call);
  const embeddings =
    path === undefined ? undefined : await loadEmbeddings(path, out, readFlags(loadOptions, call.flags).limit);
  const augment = text.compose(...operationsOf(call, isTextOperation, embeddings));
  const { table, report } = augmentTable(data, { column, augment, target }, call.run);
  await writeTable(out, table);
  return { label: data.y, ...report };
}

export const augment: TableCommand = {
  name: 'augment',
  about: 'Balances a folder of class folders of images, or a table of texts, with changed copies.',
  examples: [
    'photos --out balanced --seed 1',
    "photos --out balanced --method horizontal-flip,rotate --degrees '[-30,30]'",
    'messages.csv --label spam --column text --embeddings glove.txt --protect not --out balanced.csv',
  ],
  roles: { label: roleOptions.label, ignore: roleOptions.ignore },
  flags(command) {
    command.registeredArguments[0].description = 'A folder with a folder of images for each class, or a table.';
    command
      .option(
        '--method <names>',
        'Operations, with commas between. Default: affine,brightness,contrast for images; for text, replace-words with --embeddings, or else swap-words,delete-words.',
      )
      .option('-o, --out <path>', 'A new folder for images. For a table, a file, or "-" for standard output.', '-')
      .option('--column <name>', 'The column of text to change, if there are several.')
      .option('--embeddings <file>', 'Word vectors from GloVe, word2vec or fastText.')
      .option('--skip-unreadable', 'Names the files that are not sound images, and goes on without them.')
      // Before the checks that every table's output gets, whose remedies do not suit a folder.
      .hook('preAction', () => {
        const flags = command.opts();
        if (!holdsImages(command.args, flags)) return;
        if (flags.out === '-') fail('INVALID_OPTION', 'give the option "out", a new folder for the images.');
        checkOutputFolder(command.args[0], flags.out);
      });
    addFlags(command, { ...loadOptions, ...targetFields }, 'Options:');
  },
  methods: (command) => addMethodFlags(command, methodsWith(), ({ method }) => listed(method)),
  async run(call) {
    const start = performance.now();
    const { paths, flags } = call;
    const isImages = holdsImages(paths, flags);
    const report = await (isImages ? balanceFolder : balanceTable)(call, readFlags(targetFields, flags));
    const { label, classes, notes, seed } = report;
    const total = classes.reduce((sum, { after }) => sum + after, 0);
    const written = isImages ? `Wrote ${count(total, 'image')} to ${flags.out}` : wrote(total, flags.out ?? '-');
    const ending = `${written} in ${secondsSince(start)} (${methodNames(paths, flags)}, seed ${seed}).`;
    call.show(report, () => paragraphs(gridText(resampledGrid(label, classes)), bullets(notes), ending));
  },
};
