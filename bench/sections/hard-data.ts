import { nearestNeighbors } from 'counterweight';
import { type ShapeName, shapes } from '../../test/support/shapes.js';
import { shaped } from '../inputs.js';
import { type Section, verdict } from '../section.js';

const SIZES = [
  [20_000, 30],
  [6000, 128],
  [30_000, 6],
];
const BACKENDS = ['native', 'wasm'] as const;
const SLOWEST_ALLOWED = 3;

export default {
  header: ['Data', ...SIZES.map(([rows, columns]) => `${rows / 1000}k × ${columns}: native, WASM`)],
  tasks: {
    search:
      ({ x }, run) =>
      () =>
        nearestNeighbors(x, { k: 5 }, run),
  },
  *rows(bench) {
    const hard = (Object.keys(shapes) as ShapeName[]).filter((shape) => shape !== 'gaussian' && bench.wants(shape));
    if (hard.length === 0) return;
    const timesOf = (shape: ShapeName) =>
      SIZES.map(([rows, columns]) =>
        BACKENDS.map(
          (backend) => bench.node('search', shaped(shape, rows, columns), backend, { brief: true })?.seconds,
        ),
      );
    const ordinary = timesOf('gaussian');
    for (const shape of hard) {
      const cells = timesOf(shape).map((times, size) =>
        times.map((seconds, backend) => {
          const ratio = (seconds ?? Number.NaN) / (ordinary[size][backend] ?? Number.NaN);
          return Number.isNaN(ratio) ? '–' : verdict(ratio.toFixed(2), ratio <= SLOWEST_ALLOWED);
        }),
      );
      yield [shape, ...cells.map((pair) => pair.join(', '))];
    }
  },
} satisfies Section;
