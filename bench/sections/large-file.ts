import { statSync } from 'node:fs';
import { resampleCommand, withCsv } from '../files.js';
import { type Section, showBytes, verdict } from '../section.js';

const LIMIT = 500e6;

/** It needs 9 GB of disk, so it runs only when it is asked for by name. */
export default {
  header: ['SMOTE on', 'File MB', 'Peak MB (limit)'],
  tasks: {},
  *rows(bench) {
    if (!process.argv.includes('large-file')) return;
    yield withCsv({ rows: 5.1e6, rareShare: 0.01 }, (input, output) => {
      const ours = resampleCommand(bench, input, output);
      const peak = verdict(`${showBytes(ours?.peakBytes)} (${showBytes(LIMIT)})`, (ours?.peakBytes ?? 0) < LIMIT);
      return ['5.1M × 30, 1%', showBytes(statSync(input).size), peak];
    });
  },
} satisfies Section;
