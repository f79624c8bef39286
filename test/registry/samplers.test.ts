/** What a sampler needs, besides the rules in test/samplers/battery.test.ts, for its line in the registry to be enough. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { optionsPage } from '../../scripts/options-page.js';
import { runOptions } from '../../src/backend/run.js';
import { allMethods } from '../../src/cli/methods.js';
import { fileOptions } from '../../src/io/files.js';
import { resampleOptions } from '../../src/io/resample-files.js';
import { roleOptions } from '../../src/io/roles.js';
import { samplerFactories } from '../../src/registry/samplers.js';

const names = Object.keys(samplerFactories);

test('a sampler is exported under the name in its description', () => {
  expect(Object.values(samplerFactories).map(({ definition }) => definition.method)).toEqual(names);
});

test('options of one name can share a flag: all of them are switches, or none is', () => {
  const options = Object.values(allMethods).flatMap(({ definition }) => Object.entries(definition.options));
  const switches = options.filter(([, { kind }]) => kind === 'boolean').map(([name]) => name);
  expect(options.filter(([name, { kind }]) => kind !== 'boolean' && switches.includes(name))).toEqual([]);
});

test('no option of a sampler has the name of a flag that the resample command keeps for itself', () => {
  const taken = [
    'method',
    'out',
    'json',
    ...Object.keys({ ...resampleOptions, ...fileOptions, ...roleOptions, ...runOptions }),
  ];
  const options = Object.values(samplerFactories).flatMap(({ definition }) => Object.keys(definition.options));
  expect(options.filter((name) => taken.includes(name))).toEqual([]);
});

test('docs/samplers.md names every sampler', () => {
  const page = readFileSync('docs/samplers.md', 'utf8');
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

test('docs/sampler-options.md is current: `npm test -- test/registry --update` rewrites it', async () => {
  await expect(optionsPage()).toMatchFileSnapshot('../../docs/sampler-options.md');
});
