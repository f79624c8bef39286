/**
 * Runs when the package is installed: uses a prebuild if one loads, and otherwise tries to compile the addon.
 * It always succeeds, because the package works on WASM without the addon. npm hides its output, so a failed build
 * leaves install.log, which `backendInfo()` points to.
 */
import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';

const loads = () => spawnSync(process.execPath, ['-e', "require('node-gyp-build')('.')"]).status === 0;

rmSync('install.log', { force: true });
if (!loads()) {
  const build = spawnSync('node-gyp rebuild --jobs max', { shell: true, encoding: 'utf8', maxBuffer: 2 ** 26 });
  if (build.status !== 0) writeFileSync('install.log', `${build.stdout}${build.stderr}`);
}
