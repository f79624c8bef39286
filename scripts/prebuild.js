/**
 * Compiles the addon into prebuilds/, for this machine or for the architectures named: `npm run prebuilds -- x64
 * arm64`. On Linux, another architecture needs Debian's cross compiler, such as g++-aarch64-linux-gnu.
 */
import { cpSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import prebuildify from 'prebuildify';

const CROSS_PREFIXES = { arm64: 'aarch64-linux-gnu-', x64: 'x86_64-linux-gnu-' };

const isLinux = process.platform === 'linux';
const targets = [`node@${process.versions.node}`];
const own = { ...process.env };

for (const arch of process.argv.length > 2 ? process.argv.slice(2) : [process.arch]) {
  if (!Object.hasOwn(CROSS_PREFIXES, arch)) throw new Error(`There is no prebuild for "${arch}". Name x64 or arm64.`);
  const prefix = isLinux && arch !== process.arch ? CROSS_PREFIXES[arch] : '';
  const tools = prefix && { CC: `${prefix}gcc`, CXX: `${prefix}g++`, AR: `${prefix}ar` };
  process.env = { JOBS: 'max', npm_config_loglevel: 'error', ...own, ...tools };

  // In the checkout, node-gyp would replace the addon in build/ with one that may not load here.
  const cwd = mkdtempSync(join(tmpdir(), 'counterweight-'));
  try {
    for (const path of ['native', 'binding.gyp', 'package.json']) cpSync(path, join(cwd, path), { recursive: true });
    symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'), 'junction');
    const strip = { strip: true, stripBin: `${prefix}strip` };
    await promisify(prebuildify)({ cwd, arch, napi: true, tagLibc: isLinux, targets, ...strip });
    // prebuildify renames its result into place, which fails if the checkout is on another volume.
    cpSync(join(cwd, 'prebuilds'), 'prebuilds', { recursive: true });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
