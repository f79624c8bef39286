import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { build, createServer, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import * as cw from '../../src/index.js';
import { launch, visit } from './browser.js';
import { smoteBytes } from './programs/answers.js';
import { shell } from './user.js';

const project = inject('project');
const forms = ['abort', 'resample', 'neighbors', 'fit', 'crossValidate', 'compare'];
const expected = { smote: await smoteBytes(cw), async: Object.fromEntries(forms.map((form) => [form, true])) };

describe('on a server', () => {
  const runtimes = join(project, 'runtimes');
  const [deno, bun] = ['deno', 'bun'].map((name) => join(runtimes, 'node_modules', '.bin', name));
  const quietly = { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };

  // They are large, and nothing else needs them, so they are not among the checkout's dependencies.
  beforeAll(async () => {
    mkdirSync(runtimes);
    writeFileSync(join(runtimes, 'package.json'), '{ "private": true }');
    await shell(runtimes, ['npm', 'install', '--prefer-offline', '--no-audit', 'deno@2.9.6', 'bun@1.5.0']);
  });

  test.each([
    ['Node, by import', 'native', ['node', 'import.js']],
    ['Node, by require', 'native', ['node', 'require.cjs']],
    ['Deno with no permissions', 'wasm', [deno, 'run', '--no-prompt', 'import.js']],
    ['Deno with the addon', 'native', [deno, 'run', '--allow-ffi', '--allow-read', '--allow-env', 'import.js']],
    ['Bun', 'native', [bun, 'import.js']],
  ])('%s gives the same bytes, and runs the async forms', async (_, name, command) => {
    expect(JSON.parse(await shell(project, [...command, '--async'], quietly))).toMatchObject({ name, ...expected });
  });

  test('the Deno example runs with no permissions, and ends', { timeout: 240_000 }, async () => {
    cpSync('examples/deno.ts', join(project, 'deno.ts'));
    expect(await shell(project, [deno, 'run', '--no-prompt', 'deno.ts'], quietly)).toMatch(/wasm[\s\S]*Recall/);
  });
});

describe('in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser.close());

  const LOOPBACK = { host: '127.0.0.1', port: 0 };
  const shared = { root: project, configFile: false, logLevel: 'error', preview: LOOPBACK, server: LOOPBACK } as const;
  const pages = {
    // Vite only serves the project's files here, as they are.
    'a plain module script': async () => [await preview({ ...shared, build: { outDir: '.' } }), 'plain.html'],
    'a Vite build': async () => {
      await build(shared);
      return [await preview(shared)];
    },
    "Vite's development server": async () => [
      await (await createServer({ ...shared, optimizeDeps: { entries: 'index.html' } })).listen(),
    ],
  };

  test.each(Object.keys(pages))('%s gives the same bytes, and runs the async forms', async (name) => {
    const [server, path = ''] = await pages[name]();
    try {
      const { page, errors } = await visit(browser, `http://127.0.0.1:${server.httpServer.address().port}/${path}`);
      const found = await page.evaluate(() => globalThis.found);
      expect({ errors, ...found }).toMatchObject({ errors: [], name: 'wasm', ...expected });
    } finally {
      await server.close();
    }
  });
});
