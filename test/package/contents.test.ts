import { readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build as esbuild } from 'esbuild';
import { build as vite } from 'vite';
import { describe, expect, inject, test } from 'vitest';
import { shell } from './user.js';

const [project, tarball] = [inject('project'), inject('tarball')];
const tool = (name) => resolve('node_modules/.bin', name);

test('publint finds nothing', async () => {
  expect(await shell(project, [tool('publint'), 'run', tarball, '--strict'])).toContain('All good');
});

test('the types resolve in every mode that an ES module supports', async () => {
  const report = await shell(project, [tool('attw'), tarball, '--profile', 'esm-only', '--no-definitely-typed']);
  expect(report).toContain('node16 (from ESM): 🟢');
  expect(report).not.toMatch(/^(node16 \(from ESM\)|bundler): [^🟢]/mu);
});

test('the package holds the Linux prebuilds', () => {
  const files = readdirSync(join(project, 'node_modules/counterweight/prebuilds'), { recursive: true });
  expect(files).toEqual(
    expect.arrayContaining(['x64', 'arm64'].map((arch) => `linux-${arch}/counterweight.glibc.node`)),
  );
});

/** Each gives the text of the files that it makes of `input`: the page's own, and any worker's. */
const bundlers = {
  async esbuild(input) {
    const { outputFiles } = await esbuild({
      entryPoints: [input],
      bundle: true,
      minify: true,
      format: 'esm',
      write: false,
    });
    return { page: outputFiles[0].text, workers: [] };
  },
  async vite(input) {
    const options = { write: false, rollupOptions: { input } };
    const { output } = await vite({ root: project, configFile: false, logLevel: 'error', build: options });
    const texts = (type) => output.filter((file) => file.type === type).map((file) => `${file.code ?? file.source}`);
    return { page: texts('chunk').join(''), workers: texts('asset') };
  },
};

/** How every WASM module starts, in base64. */
const WASM = 'AGFzbQ';

describe.each(Object.keys(bundlers))('a browser bundle by %s', (name) => {
  const bundle = (method) => {
    const input = join(project, `only-${method}.js`);
    writeFileSync(input, `import { ${method} } from 'counterweight'; globalThis.kept = ${method};`);
    return bundlers[name](input);
  };

  test('of smote is under 50 kB gzipped, the worker aside', async () => {
    const { page } = await bundle('smote');
    console.log(`smote by ${name}: ${gzipSync(page).length} bytes gzipped`);
    expect(page).toContain(WASM);
    expect(gzipSync(page).length).toBeLessThan(50_000);
  });

  test('of rocAuc holds no WASM', async () => {
    const { page, workers } = await bundle('rocAuc');
    expect(page).toContain('rocAuc');
    expect([page, ...workers].filter((text) => text.includes(WASM))).toHaveLength(0);
  });
});
