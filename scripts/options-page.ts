/** The text of docs/sampler-options.md. test/registry/samplers.test.ts holds the page to it, and rewrites it on request. */
import { markdownTable } from 'markdown-table';
import type { Option } from '../src/core/options.js';
import { samplerFactories } from '../src/registry/samplers.js';

/** A value as a program would write it. */
export const spell = (value: unknown) =>
  JSON.stringify(value)
    .replace(/"(\w+)":/g, '$1: ')
    .replace(/"/g, "'")
    .replace(/^\{(.+)\}$/, '{ $1 }');

function sectionOf(method: string, options: Readonly<Record<string, Option<unknown>>>): string {
  const rows = Object.entries(options).map(([name, option]) => [
    `\`${name}\``,
    option.default === undefined ? '' : `\`${spell(option.default)}\``,
    option.about,
    option.expected,
  ]);
  return `## ${method}\n\n${markdownTable([['Option', 'Default', 'Meaning', 'Must be'], ...rows])}\n`;
}

export function optionsPage(): string {
  const sections = Object.entries(samplerFactories).map(([method, { definition }]) =>
    sectionOf(method, definition.options),
  );
  const introduction =
    "[Samplers](samplers.md) says what each one does. `npm test -- test/registry --update` writes this page from\nthe options' declarations.";
  return [`# Sampler options\n\n${introduction}\n`, ...sections.sort()].join('\n');
}
