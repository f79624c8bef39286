import { mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { crc32, deflateSync, gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { parseCsv, readTable } from '../../src/io/index.js';
import { CLI, workspace } from '../support/command.js';

const HEAP_MB = 96;

const REPORT_PEAK = `import { isMainThread } from 'node:worker_threads';
if (isMainThread) process.on('exit', () => console.log(process.resourceUsage().maxRSS / 1024));`;

/** A small gzip file that stands for `start` and then `megabytes` of `unit`, over and over. */
function repeated(start: string, unit: string, megabytes = 4000) {
  const block = gzipSync(unit.repeat(Math.ceil(4e6 / unit.length)));
  return Buffer.concat([gzipSync(start), ...Array(megabytes / 4).fill(block)]);
}

const many = (length: number, item) => Array.from({ length }, (_, at) => item(at));

/** A black image, in one bit to a pixel. */
function png(width: number, height: number) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer).swap32();
  const chunk = (name, body) => {
    const named = Buffer.concat([Buffer.from(name), body]);
    return Buffer.concat([words(body.length), named, words(crc32(named))]);
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([words(width, height), Buffer.of(1, 0, 0, 0, 0)])),
    chunk('IDAT', deflateSync(Buffer.alloc(height * (1 + width / 8)))),
    chunk('IEND', Buffer.of()),
  ]);
}

const file = (content) => (path) => writeFileSync(path('in'), content());
const rows = 'x,y\n1,a\n2,a\n3,a\n4,b\n';
const texts = 'augment texts.csv --label y --embeddings in';

const cases = {
  'a line that never ends': [file(() => repeated(rows, '1')), 'resample in', /line 6 is past the limit of 16,777,216/],
  'a first line that never ends': [file(() => repeated('', 'x')), 'resample in', /line 1 is past the limit/],
  'a quote that never closes': [
    file(() => repeated(`${rows}"`, '5,b\n')),
    'resample in',
    /line 6.*quote that is not closed/,
  ],
  'a line of JSON that never ends': [file(() => repeated('{"x":"', 'x')), 'resample in', /line 1 is past the limit/],
  'too many columns': [file(() => repeated('', `${'1,'.repeat(1e6)}1\n`)), 'resample in', /limit of 100,000 columns/],
  'too many keys': [
    file(() => `{"y":1,${many(100_000, (at) => `"k${at}":1`)}}`),
    'resample in',
    /limit of 100,000 columns/,
  ],
  'too deep a record': [file(() => `{"y":${'['.repeat(1e5)}${']'.repeat(1e5)}}`), 'resample in', /limit of 100 levels/],
  'too many classes': [
    file(() => `x,y\n${many(70_000, (at) => `1,${at}\n`).join('')}`),
    'resample in',
    /over 65,536 values/,
  ],
  'too many classes for trees': [
    file(() => `x,y\n${many(10_002, (at) => `1,${at >> 1}\n`).join('')}`),
    'train in --method none',
    /at most 5,?000/,
  ],
  'more rows than the heap holds': [file(() => repeated(rows, '5,b\n')), 'train in', /memory ran short after/],
  'too large a result': [file(() => rows), 'resample in --counts {"b":2000000000} --in-memory', /raise --max-rows/],
  'too large a row group': [
    file(() =>
      Buffer.from(parquetWriteBuffer({ columnData: [{ name: 'y', data: new Int32Array(2e6) }], rowGroupSize: 2e6 })),
    ),
    'resample in',
    /row group of 2,000,000 rows/,
  ],
  'too large a model': [
    (path) => [writeFileSync(path('in'), '{'), truncateSync(path('in'), 2 ** 29)],
    'predict texts.csv --model in',
    /limit of 537 MB/,
  ],
  'too many words': [file(() => '16000001 2\na 1 2\n'), texts, /limit of 16,000,000 words.*--limit/],
  'more words than the heap holds': [
    file(() => many(2e6, (at) => `w${at} 1 2\n`).join('')),
    texts,
    /more than there is room for/,
  ],
  'too many dimensions': [file(() => `a${' 1'.repeat(65_537)}\n`), texts, /limit of 65,536 dimensions/],
  'too large an image': [
    (path) => {
      for (const name of ['a', 'b']) mkdirSync(path(`in/${name}`), { recursive: true });
      writeFileSync(path('in/a/large.png'), png(16_000, 16_000));
    },
    'augment in',
    /large\.png.*past the limit/,
  ],
};

test.each(Object.entries(cases))(
  '%s: refused within a small heap, and nothing is written',
  async (_, [make, line, message]) => {
    const { path, start, list } = workspace({ 'texts.csv': 'x,y\na b,1\nb c,1\nc d,0\n' });
    make(path);
    const { status, stdout, stderr } = await start(process.execPath, [
      `--max-old-space-size=${HEAP_MB}`,
      `--import=data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`,
      CLI,
      ...`${line}${/^(resample|train)/.test(line) ? ' --label y' : ''} --out out`.split(' '),
    ]);
    expect(stderr).toMatch(message);
    expect([status, list()]).toEqual([1, ['in', 'texts.csv']]);
    expect(Number.parseFloat(stdout)).toBeLessThan(400);
  },
);

test('a table at the limit of columns is read, though its header is longer than the usual sample', async () => {
  const names = many(100_000, (at) => `measurement ${at}`);
  const text = [names, many(100_000, (at) => at + 0.5), many(100_000, (at) => -at)].join('\n');
  for (const table of [parseCsv(text), await readTable(workspace({ 'in.csv': text }).path('in.csv'))]) {
    expect([table.names.at(-1), table.values(99_999)]).toEqual([names.at(-1), [99_999.5, -99_999]]);
  }
});
