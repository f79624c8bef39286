import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { randomUndersample, smote } from '../../src/index.js';
import { resampleFiles } from '../../src/io/index.js';
import { range } from '../support/resampled.js';
import { drawsFrom } from '../support/shapes.js';

const { uniform } = drawsFrom(2);
const level = (name, levels) => `${name} ${Math.floor(levels * uniform() ** 2)}`;

/** The rare rows, the first among them, leave the column of booleans blank. */
const records = range(400).map((row) => ({
  amount: Math.round(1000 * uniform()),
  town: level('town', 7),
  trade: level('trade', 5),
  member: row % 8 === 0 ? null : uniform() < 0.5,
  label: row % 8 === 0 ? 'rare' : 'usual',
}));

const textOf = (rows) => `${[Object.keys(rows[0]), ...rows.map(Object.values)].join('\n')}\n`;

test.each([
  ['SMOTE-N', smote(), ['amount'], false],
  ['SMOTE-N by mismatches', smote({ categoryDistance: 'mismatch' }), ['amount'], true],
  ['SMOTE-NC', smote(), [], true],
  ['under-sampling with replacement', randomUndersample({ replacement: true }), [], false],
])('%s gives a file the rows that it gives records', async (_, sampler, ignore, streams) => {
  const folder = mkdtempSync(join(tmpdir(), 'counterweight-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [input, output] = [join(folder, 'in.csv'), join(folder, 'out.csv')];
  writeFileSync(input, textOf(records));
  const { streamed } = await resampleFiles(sampler, input, output, { label: 'label', ignore, seed: 3 });
  const { x } = sampler.resample({ x: records, y: 'label', ignore }, { seed: 3 });
  expect([readFileSync(output, 'utf8'), streamed]).toEqual([textOf(x), streams]);
});
