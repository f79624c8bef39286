import { statSync } from 'node:fs';
import { join } from 'node:path';
import { resampleCommand, withCsv } from '../files.js';
import { type Section, showBytes, showRatio, showTime, verdict } from '../section.js';

const TARGET = 3;

const SHAPES = {
  '1M × 30, 10%, every digit': { rows: 1e6, rareShare: 0.1 },
  '1M × 30, 10%, 4 decimals': { rows: 1e6, rareShare: 0.1, decimals: 4 },
};

export default {
  header: ['SMOTE on', 'File MB', 'pandas, imbalanced-learn', 'Ours', 'Ratio (target)', 'Peak MB: peer, ours'],
  tasks: {},
  *rows(bench) {
    for (const [name, shape] of Object.entries(SHAPES).filter(([name]) => bench.wants(name))) {
      yield withCsv(shape, (input, output) => {
        const ours = resampleCommand(bench, input, output);
        const peer = bench.process('python', [join(import.meta.dirname, '../peers/csv_to_csv.py'), input, output]);
        const ratio = peer && ours && peer.seconds / ours.seconds;
        return [
          name,
          showBytes(statSync(input).size),
          showTime(peer),
          showTime(ours),
          ratio ? verdict(`${showRatio(ratio)} (${TARGET}×)`, ratio >= TARGET) : '–',
          [peer, ours].map((measured) => showBytes(measured?.peakBytes)).join(', '),
        ];
      });
    }
  },
} satisfies Section;
