/** The install script's choices, with stand-ins for the addon and the compiler. test/package has real installs. */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const contract = Number(/CONTRACT = (\d+)/.exec(readFileSync('src/backend/addon.ts', 'utf8'))[1]);

test.skipIf(process.platform === 'win32').each([
  ['is current', `return { contract: ${contract} }`, false],
  ['is of an older release', `return { contract: ${contract - 1} }`, true],
  ['does not load', 'throw new Error()', true],
])('where the addon %s', (_, loading, compiles) => {
  const cwd = mkdtempSync(join(tmpdir(), 'counterweight-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  cpSync('native/binding/module.cc', join(cwd, 'native/binding/module.cc'));
  mkdirSync(join(cwd, 'node_modules'));
  writeFileSync(join(cwd, 'node_modules/node-gyp-build.js'), `module.exports = () => { ${loading}; };`);
  writeFileSync(join(cwd, 'node-gyp'), '#!/bin/sh\ntouch compiled\n', { mode: 0o755 });
  const env = { PATH: `${cwd}${delimiter}${process.env.PATH}` };
  execFileSync(process.execPath, [resolve('scripts/install.js')], { cwd, env });
  expect(existsSync(join(cwd, 'compiled'))).toBe(compiles);
});
