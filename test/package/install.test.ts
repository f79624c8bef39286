/** Installs the package outside the checkout, as users do. Each case builds from scratch: `npm run test:package`. */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { smote } from '../../src/index.js';
import { userEnvironment } from './user.js';

const data = {
  x: Array.from({ length: 40 }, (_, row) => [row, row % 7]),
  y: Array.from({ length: 40 }, (_, row) => row < 9),
};
const program = `
  import { backendInfo, smote } from 'counterweight';
  console.log(JSON.stringify({ ...backendInfo(), x: smote().resample(${JSON.stringify(data)}, { seed: 7 }).x }));
`;

const run = (cwd, [command, ...rest], env = {}) =>
  execFileSync(command, rest, { cwd, encoding: 'utf8', env: { ...userEnvironment, ...env }, stdio: 'pipe' });

const scratch = mkdtempSync(join(tmpdir(), 'counterweight-'));
const repository = join(scratch, 'repository');
let tarball: string;

beforeAll(() => {
  // A copy of the working tree's sources, which has no prebuilds.
  for (const file of run('.', ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0')) {
    if (file !== '' && existsSync(file)) cpSync(file, join(repository, file));
  }
  run(repository, ['git', 'init']);
  run(repository, ['git', 'add', '.']);
  run(repository, ['git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Copy']);
  run(repository, ['npm', 'ci', '--ignore-scripts']);
  tarball = join(repository, run(repository, ['npm', 'pack', '--silent']).trim());
});

afterAll(() => rmSync(scratch, { recursive: true }));

function installAndRun(name, source, env) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true }');
  run(project, ['npm', 'install', source], env);
  const { x, ...info } = JSON.parse(run(project, [process.execPath, '--input-type=module', '--eval', program]));
  expect(x).toEqual(smote().resample(data, { seed: 7 }).x);
  return info;
}

test('a tarball compiles the addon and runs SMOTE on it', () => {
  expect(installAndRun('tarball', tarball)).toMatchObject({ name: 'native' });
});

test('a git URL builds everything and runs SMOTE on the addon', () => {
  expect(installAndRun('git', `git+${pathToFileURL(repository)}`)).toMatchObject({ name: 'native' });
});

test('with no compiler and no prebuild, the install succeeds and SMOTE runs on WASM', () => {
  const info = installAndRun('no-compiler', tarball, { CXX: '/bin/false' });
  expect(info).toMatchObject({ name: 'wasm', nativeError: expect.stringContaining('install.log') });
});
