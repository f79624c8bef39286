import { spawnSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import sharp from 'sharp';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { noiseBatch } from '../support/images.js';

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'augment-'));
});
afterEach(() => rmSync(folder, { recursive: true }));

const augment = (line: string) =>
  spawnSync(process.execPath, [resolve('dist/cli/main.js'), 'augment', ...line.split(' ')], {
    cwd: folder,
    encoding: 'utf8',
  });

function put(name: string, contents) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), contents);
}

function contentsOf(name: string) {
  const files = readdirSync(join(folder, name), { recursive: true, encoding: 'utf8' }).filter((file) =>
    statSync(join(folder, name, file)).isFile(),
  );
  return Object.fromEntries(files.map((file) => [file.replaceAll('\\', '/'), readFileSync(join(folder, name, file))]));
}

const picture = (channels: 1 | 3 | 4) =>
  sharp(noiseBatch(1, 12, 20, channels).data, { raw: { height: 12, width: 20, channels } }).toColourspace(
    channels === 1 ? 'b-w' : 'srgb',
  );

describe('on a folder of images', () => {
  beforeEach(async () => {
    for (const name of ['a', 'b', 'c', 'deep/d']) put(`in/common/${name}.png`, await picture(3).png().toBuffer());
    put('in/gray/g.png', await picture(1).png().toBuffer());
    put('in/mixed/x.png', await picture(4).png().toBuffer());
    put('in/mixed/sideways.JPG', await picture(3).withMetadata({ orientation: 6 }).jpeg().toBuffer());
  });

  test('keeps every file, and adds changed copies of the same kind, upright', async () => {
    const before = contentsOf('in');
    put('in/gray/.DS_Store', 'x');
    expect(augment('in --out out --method horizontal-flip --probability 1').stdout).toMatch(
      /gray +1 +4[\s\S]*Wrote 12 images to out/,
    );
    const after = contentsOf('out');
    expect(after).toMatchObject(before);
    expect(contentsOf('in')).toMatchObject(before);
    expect(
      Object.keys(after)
        .filter((name) => !(name in before))
        .sort(),
    ).toEqual(['gray/g.aug1.png', 'gray/g.aug2.png', 'gray/g.aug3.png', 'mixed/sideways.aug1.JPG', 'mixed/x.aug1.png']);
    for (const [name, channels] of [
      ['gray/g', 1],
      ['mixed/x', 4],
    ] as const) {
      expect((await sharp(after[`${name}.aug1.png`]).metadata()).channels).toBe(channels);
      expect(await sharp(after[`${name}.aug1.png`]).raw().toBuffer()).toEqual(
        await sharp(before[`${name}.png`]).flop().raw().toBuffer(),
      );
    }
    expect(await sharp(after['mixed/sideways.aug1.JPG']).metadata()).toMatchObject({
      format: 'jpeg',
      width: 12,
      height: 20,
    });
  });

  test('gives the same files for a seed, and never reuses a name', () => {
    put('in/gray/g.aug1.png', readFileSync(join(folder, 'in/gray/g.png')));
    for (const out of ['one', 'two']) expect(augment(`in --out ${out} --seed 5`).status).toBe(0);
    expect(contentsOf('one')).toEqual(contentsOf('two'));
    expect(contentsOf('one')).toMatchObject(contentsOf('in'));
    expect(new Set(Object.values(contentsOf('one/gray')).map((bytes) => bytes.toString('hex'))).size).toBe(3);
  });

  test('names every file that it cannot read, and writes nothing unless told to go on', () => {
    put('in/common/cut.png', readFileSync(join(folder, 'in/common/a.png')).subarray(0, 300));
    put('in/gray/notes.txt', 'no image');
    const refused = augment('in --out out');
    expect([refused.status, readdirSync(folder)]).toEqual([1, ['in']]);
    const skipped = augment('in --out out --skip-unreadable');
    for (const said of [refused.stderr, skipped.stdout])
      expect(said).toMatch(/cannot read .*cut\.png[\s\S]*cannot read .*notes\.txt/);
    expect(Object.keys(contentsOf('out'))).toHaveLength(12);
  });

  test.each([
    ['in --out in', 'exists already'],
    ['in --out link/new', 'inside the input'],
    ['in', 'give --out'],
    ['in --out out --method swap-words', 'does not apply to a folder of images'],
    ['in --out out --method random-crop --height 50', 'does not fit'],
  ])('refuses "%s", and leaves nothing behind', (line, message) => {
    symlinkSync(join(folder, 'in'), join(folder, 'link'), 'junction');
    const before = contentsOf('in');
    expect(augment(line).stderr).toContain(message);
    expect([readdirSync(folder), contentsOf('in')]).toEqual([['in', 'link'], before]);
  });
});

describe('on a table', () => {
  const TABLE = 'id;text;kind\r\n1;hello;ham\r\n2;"Win; a ""prize""";spam\r\n3;see you;ham\r\n';
  beforeEach(() => {
    put('in.csv', TABLE);
    put('vectors.txt', 'win 1 0\nearn 1 0.1\nprize 0 1\naward 0.1 1\n');
  });

  test('keeps the rows as typed, and adds rows with words replaced', () => {
    const { stdout } = augment('in.csv --label kind --ignore id --embeddings vectors.txt --rate 1 --protect prize');
    expect(stdout).toBe(`${TABLE};"Earn; a ""prize""";spam\r\n`);
  });

  test('does not uncover a formula', () => {
    put('in.csv', 'text,kind\nhi,ham\nyo,ham\nsum =1+2 ok,spam\n');
    const line = 'in.csv --label kind --method delete-words --counts {"spam":20} --seed 1';
    expect(new Set(augment(line).stdout.trim().split('\n').slice(4))).toEqual(
      new Set(["'=1+2 ok,spam", 'sum =1+2,spam']),
    );
  });

  test.each([
    ['--out in.csv', 'never overwritten'],
    ['--embeddings vectors.txt --out vectors.txt', 'never overwritten'],
    ['--embeddings in.csv', 'cannot read in.csv'],
    ['--method replace-words', 'needs --embeddings'],
    ['--column id', 'It may be "text"'],
  ])('refuses %s', (flags, message) => {
    expect(augment(`in.csv --label kind ${flags}`).stderr).toContain(message);
    expect(readFileSync(join(folder, 'in.csv'), 'utf8')).toBe(TABLE);
  });
});
