/**
 * npx tsx scripts/try-samplers.ts FOLDER [words…]
 *
 * Runs every sampler on each CSV file in a folder, or on those whose name holds one of the words, and checks the class
 * sizes. Words that name samplers choose those alone. A file has a header, and the label last.
 */
import { deepStrictEqual, ok } from 'node:assert';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { samplers } from '../src/registry/samplers.js';

const [folder, ...given] = process.argv.slice(2);
const words = given.filter((word) => !Object.hasOwn(samplers, word));
const chosen = Object.entries(samplers).filter(([method]) => words.length === given.length || given.includes(method));
const wanted = (file: string) =>
  file.endsWith('.csv') && (words.length === 0 || words.some((word) => file.includes(word)));

for (const file of readdirSync(folder).filter(wanted)) {
  const text = readFileSync(join(folder, file), 'utf8');
  const { data, meta } = Papa.parse<object>(text, { header: true, dynamicTyping: true, skipEmptyLines: true });
  // A column of text may hold a cell that the parser takes for a number.
  const categorical = Object.entries(data[0]).flatMap(([name, cell]) => (typeof cell === 'string' ? [name] : []));
  const table = { x: data, y: meta.fields?.at(-1) ?? '', categorical };
  const times = chosen.map(([method, create]) => {
    const start = performance.now();
    const { x, report } = create().resample(table, { seed: 1 });
    const [before, after] = (['before', 'after'] as const).map((when) => report.classes.map((sizes) => sizes[when]));
    const where = `${method} on ${file}`;
    ok(Math.min(...after) > 0 && x.length === after.reduce((a, b) => a + b), where);
    if ('target' in create().options && !['smoteEnn', 'smoteTomek'].includes(method)) {
      const size = x.length > data.length ? Math.max(...before) : Math.min(...before);
      deepStrictEqual(
        after,
        before.map(() => size),
        where,
      );
    }
    return `${method} ${Math.round(performance.now() - start)}`;
  });
  console.log(`${file}: all ${times.length} passed. Milliseconds: ${times.join(', ')}`);
}
