/** The prebuilds on processors that this machine is not. They need qemu-user and mmdebstrap, on x64 Linux. */
import { existsSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import * as cw from '../../src/index.js';
import { smoteBytes } from './programs/answers.js';
import { shell } from './user.js';

const project = inject('project');
const armRoot = resolve('node_modules/.cache/counterweight/arm64');

beforeAll(async () => {
  const installed = {
    name: 'installed',
    setup: ({ onResolve }) =>
      onResolve({ filter: /^installed\// }, ({ path }) => ({
        path: path.replace('installed', './node_modules/counterweight/dist'),
        external: true,
      })),
  };
  const options = { bundle: true, format: 'esm', external: ['counterweight'], plugins: [installed] };
  await build({ entryPoints: ['test/package/kernels.ts'], outdir: project, ...options });

  if (existsSync(armRoot)) return;
  // Debian 13's Node for arm64, only unpacked.
  const partial = `${armRoot}.partial`;
  const unpack = ['--quiet', '--variant=extract', '--skip=check/qemu', '--architectures=arm64', '--include=nodejs'];
  rmSync(partial, { recursive: true, force: true });
  await shell('.', ['mmdebstrap', ...unpack, 'trixie', partial]);
  symlinkSync('usr/lib', join(partial, 'lib'));
  renameSync(partial, armRoot);
});

describe.each([
  ['arm64', ['neon', 'baseline'], ['qemu-aarch64', '-L', armRoot, join(armRoot, 'usr/bin/node')]],
  ['x64 without AVX', ['baseline'], ['qemu-x86_64', '-cpu', 'Nehalem', process.execPath]],
])('on %s', (_, instructionSets, node) => {
  const printed = async (program) => JSON.parse(await shell(project, [...node, program]));

  test.concurrent('SMOTE gives the bytes that it gives here', async () => {
    expect(await printed('import.js')).toEqual({
      name: 'native',
      simd: instructionSets[0],
      smote: await smoteBytes(cw),
    });
  });

  test.concurrent("every kernel gives WASM's bytes", async () => {
    expect(await printed('kernels.js')).toEqual({ instructionSets, differing: [] });
  });
});
