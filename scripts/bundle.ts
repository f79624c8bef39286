/**
 * Finishes dist/ after tsc. A module script in a browser cannot import a package by name, and a worker has no import
 * map, so the portable files get their libraries inlined. The worker becomes one file, which also starts faster.
 */
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';

const NODE_ONLY = /^(cli|io|report)[\\/]/;
const BARE_IMPORT = /^(?:import|export) [^;]* from '([^.'][^']*)';$/gm;

const librariesOf = (file: string) => [...readFileSync(file, 'utf8').matchAll(BARE_IMPORT)].map(([, name]) => name);

function notices(libraries: string[]): string {
  const notice = (name: string) => {
    const folder = join('node_modules', name);
    const license = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file)) ?? 'LICENSE';
    return `/*! ${name}\n${readFileSync(join(folder, license), 'utf8')}*/`;
  };
  return [...new Set(libraries)].map(notice).join('\n');
}

const ownFilesStayApart: Plugin = {
  name: 'own files stay apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\./ }, ({ path, importer, kind }) => {
      const isOwn = kind !== 'entry-point' && !join(importer).includes(join(process.cwd(), 'node_modules'));
      return isOwn ? { path, external: true } : undefined;
    }),
};

const inPlace = (file: string, more: BuildOptions) =>
  build({ entryPoints: [file], outfile: file, allowOverwrite: true, bundle: true, format: 'esm', ...more });

const portable = readdirSync('dist', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.js') && !NODE_ONLY.test(file))
  .map((file) => join('dist', file));
for (const file of portable) {
  const libraries = librariesOf(file);
  if (libraries.length > 0) await inPlace(file, { banner: { js: notices(libraries) }, plugins: [ownFilesStayApart] });
}
await inPlace('dist/worker/main.js', {});

// Loading hundreds of modules one by one would be most of a short command's time. The chunks stay two folders below the
// package's root, as the modules that look for the addon and the worker expect.
const command = await build({
  entryPoints: ['dist/cli/program.js'],
  outdir: 'dist/cli',
  allowOverwrite: true,
  write: false,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});
for (const name of readdirSync('dist/cli')) if (name !== 'main.js') rmSync(join('dist/cli', name), { recursive: true });
for (const { path, contents } of command.outputFiles) writeFileSync(path, contents);
