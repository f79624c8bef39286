/** `counterweight/io` in this process, and each command as a whole process, whose CPU time and memory are not seen. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { smote } from 'counterweight';
import { parseCsv, readData, readTable, resampleFiles, writeTable } from 'counterweight/io';
import type { KindName, Sample } from '../surveyor/data.js';
import type { Subject } from '../surveyor/subject.js';

const CLI = join(import.meta.dirname, '../../dist/cli/main.js');
const FORMATS = ['csv', 'jsonl', 'parquet', 'arrow'];
const KINDS: KindName[] = ['plain', 'wide', 'categorical', '1000-classes'];

let folder: string | undefined;

function scratch(name: string): string {
  if (folder === undefined) {
    const made = mkdtempSync(join(tmpdir(), 'counterweight-survey-'));
    process.on('exit', () => rmSync(made, { recursive: true }));
    folder = made;
  }
  return join(folder, name);
}

const WORDS = ['win', 'a', '""free""', 'prize,', 'call', 'me\n', 'later', 'at', 'home', 'größer', 'now'];

/** With `hasText`, the last column before the label is a quoted message, with quotes and line breaks in it. */
async function fileOf({ x, y, categorical }: Sample, format = 'csv', hasText = false): Promise<string> {
  const columns = Array.from({ length: x.columns }, (_, at) => at);
  const lines = Array.from(y, (label, row) => {
    const own = x.data.subarray(row * x.columns, (row + 1) * x.columns);
    const cells = columns.map((at) =>
      categorical.includes(at) ? `level ${own[at]}` : Math.round(1e4 * own[at]) / 1e4,
    );
    if (hasText)
      cells.push(`"${Array.from(own, (cell) => WORDS[Math.floor(1e4 * Math.abs(cell)) % WORDS.length]).join(' ')}"`);
    return `${cells},${label}\n`;
  });
  writeFileSync(
    scratch('in.csv'),
    `${columns.map((at) => `c${at}`)}${hasText ? ',text' : ''},label\n${lines.join('')}`,
  );
  if (format !== 'csv') await writeTable(scratch(`in.${format}`), await readTable(scratch('in.csv')));
  return scratch(`in.${format}`);
}

const shared = { usual: 3000, kinds: ['plain'], forms: ['matrix'], backends: ['native'] } as const;

function inFormat(format: string): Subject[] {
  const peer = (name: string) =>
    FORMATS.indexOf(format) < 2 ? { call: `files.${name}`, options: { format } } : undefined;
  return [
    {
      ...shared,
      name: `readData(${format})`,
      kinds: format === 'csv' ? KINDS : shared.kinds,
      peer: peer('read'),
      async prepare(_data, _run, sample) {
        const path = await fileOf(sample, format);
        return async () => (await readData(path, { label: 'label' })).x.values(0);
      },
    },
    {
      ...shared,
      name: `writeTable(${format})`,
      peer: peer('write'),
      async prepare(_data, _run, sample) {
        const table = await readTable(await fileOf(sample));
        return () => writeTable(scratch(`out.${format}`), table);
      },
    },
    {
      ...shared,
      name: `resampleFiles(${format})`,
      peer: peer('resample'),
      async prepare(_data, run, sample) {
        const path = await fileOf(sample, format);
        return () => resampleFiles(smote(), path, scratch(`out.${format}`), { label: 'label', ...run });
      },
    },
  ];
}

function launch(line: string): void {
  const flags = line.split(' ');
  execFileSync(process.execPath, [CLI, ...flags, '--seed', '1'], { cwd: scratch('.'), stdio: 'pipe', maxBuffer: 1e8 });
}

const QUICK_MODEL = 'train in.csv --label label --method none --learner decision-tree --max-depth 8 --out model.json';

function command(name: string, flags: string, more: Partial<Subject> = {}): Subject {
  return {
    ...shared,
    name: `counterweight ${name}`,
    usual: 1000,
    kinds: KINDS,
    async prepare(_data, _run, sample) {
      await fileOf(sample, 'csv', name === 'augment');
      if (flags.includes('--model')) launch(QUICK_MODEL);
      return () => launch(`${name} in.csv ${flags}`);
    },
    ...more,
  };
}

export default [
  ...FORMATS.flatMap(inFormat),
  {
    ...shared,
    name: 'parseCsv(quoted text).records',
    async prepare(_data, _run, sample) {
      const text = readFileSync(await fileOf(sample, 'csv', true), 'utf8');
      return () => parseCsv(text).records();
    },
  },
  command('inspect', '--label label'),
  command('resample', '--label label --out out.csv'),
  command('compare', '--label label --method smote,reweight --folds 3', {
    usual: 300,
    kinds: ['plain', 'categorical'],
  }),
  command('train', '--label label --out model.json', { kinds: ['plain', 'categorical'] }),
  command('predict', '--model model.json --out out.csv'),
  command('evaluate', '--model model.json'),
  command('augment', '--label label --column text --out out.csv', { kinds: ['plain'] }),
  {
    ...shared,
    name: 'counterweight augment FOLDER',
    usual: 200,
    async prepare(_data, _run, { y }) {
      const { default: sharp } = await import('sharp');
      const noise = { type: 'gaussian', mean: 128, sigma: 30 } as const;
      const image = await sharp({ create: { width: 64, height: 64, channels: 3, background: 'gray', noise } })
        .jpeg()
        .toBuffer();
      for (const [row, label] of y.entries()) {
        mkdirSync(scratch(`photos/${label}`), { recursive: true });
        writeFileSync(scratch(`photos/${label}/${row}.jpg`), image);
      }
      let runs = 0;
      return () => launch(`augment photos --out balanced-${y.length}-${runs++}`);
    },
  },
] satisfies Subject[];
