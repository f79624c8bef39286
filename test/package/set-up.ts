/** Packs the package with its prebuilds, and installs it in a project outside the checkout, for all of these tests. */
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { shell } from './user.js';

export default async function setUp({ provide }) {
  const project = mkdtempSync(join(tmpdir(), 'counterweight-user-'));
  await shell('.', ['node', 'scripts/build.js', 'prebuilds']);
  const name = await shell('.', ['npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', project]);
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  // Without scripts nothing is compiled, so the addon can only be a prebuild.
  await shell(project, ['npm', 'install', '--ignore-scripts', '--prefer-offline', '--no-audit', `./${name}`]);
  cpSync('test/package/programs', project, { recursive: true });
  provide('project', project);
  provide('tarball', join(project, name));
  return () => rmSync(project, { recursive: true });
}
