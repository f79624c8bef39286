import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';

const pages = ['README.md', 'CONTRIBUTING.md', ...readdirSync('docs').map((name) => `docs/${name}`)];

describe.each(pages.filter((page) => page.endsWith('.md')))('%s', (page) => {
  const text = readFileSync(page, 'utf8');
  const examples = [...text.matchAll(/^```js\n([\s\S]*?)^```/gm)].map(([, code]) => code);

  // Each runs against the built package. A comment after a `console.log` is what it must print.
  test.concurrent.each(examples)('example %# runs, and prints what it says', async (code) => {
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', code], {
      env: { ...process.env, FORCE_COLOR: '0', NO_COLOR: undefined },
    });
    const flat = (printed) => printed.replace(/\s+/g, ' ');
    for (const [, promised] of code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)) {
      expect(flat(stdout)).toContain(flat(promised));
    }
  });

  test('links to files that exist', () => {
    const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#\s]+)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
  });
});
