import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';

const pages = ['README.md', 'CONTRIBUTING.md', ...readdirSync('docs').map((name) => `docs/${name}`)];

/** As GitHub makes them from headings. */
const anchorsOf = (file) =>
  [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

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

  test('links to files and headings that exist', () => {
    const links = [...text.matchAll(/(?:\]\(|(?:href|src)=")(?!https?:)([^)"\s]+)/g)].map(([, link]) => link);
    const isBroken = (link) => {
      const [path, anchor] = link.split('#');
      const file = path === '' ? page : join(dirname(page), path);
      return !existsSync(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
    };
    expect(links.filter(isBroken)).toEqual([]);
  });
});

test('the README links to every page', () => {
  const readme = readFileSync('README.md', 'utf8');
  expect(pages.filter((page) => /^docs.*md$/.test(page) && !readme.includes(`](${page})`))).toEqual([]);
});
