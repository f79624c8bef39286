/**
 * Runs when the package is installed: uses an addon that loads and matches the sources, and otherwise tries to compile the addon.
 * It always succeeds, because the package works on WASM without the addon. npm hides its output, so a failed build
 * leaves install.log, which `backendInfo()` points to.
 */
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';

/** The addon is loaded in a process of its own, since a foreign one may crash it. */
function isCurrent() {
  const [, contract] = /kContract = (\d+);/.exec(readFileSync('native/binding/module.cc', 'utf8'));
  const check = `process.exitCode = Number(require('node-gyp-build')('.').contract !== ${contract})`;
  return spawnSync(process.execPath, ['-e', check]).status === 0;
}

rmSync('install.log', { force: true });
if (!isCurrent()) {
  const build = spawnSync('node-gyp rebuild --jobs max', { shell: true, encoding: 'utf8', maxBuffer: 2 ** 26 });
  if (build.status !== 0) writeFileSync('install.log', `${build.stdout}${build.stderr}`);
}
