/** Draws the pictures in docs/samplers.md. */
import { mkdirSync, writeFileSync } from 'node:fs';
import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { samplerFromJSON } from '../src/registry/methods.js';
import { drawsFrom } from '../test/support/shapes.js';
import { spell } from './options-page.js';

const { normal } = drawsFrom(5);
const clump = (rows: number, [a, b]: number[], spread: number) =>
  Array.from({ length: rows }, () => [a + spread * normal(), b + spread * normal()]);
const x = [
  ...clump(260, [0, 0], 1),
  ...clump(22, [1.8, 1.2], 0.55),
  ...clump(12, [-1.6, 2.3], 0.4),
  ...clump(2, [0, -0.5], 0.6),
];
const y = x.map((_, row) => (row < 260 ? 'common' : 'rare'));

/** In the order of drawing. */
const COLORS = {
  removed: '#d4d4d4',
  'new common': '#56b4e9',
  'new rare': '#f0b43c',
  common: '#0b5a94',
  rare: '#c0301c',
};
const [ACROSS, SIZE] = [4, 220];

function dots(method: string, options: object) {
  const result = samplerFromJSON({ method, options }).resample({ x, y }, { seed: 1 });
  const gone = new Set(x.keys());
  const shown = result.x.map((point, at) => {
    const row = result.origin.row[at];
    const isKept = point.every((cell, column) => cell === x[row][column]) && gone.delete(row);
    return { point, kind: isKept ? y[row] : `new ${y[row]}` };
  });
  return [...shown, ...Array.from(gone, (row) => ({ point: x[row], kind: 'removed' }))];
}

function draw(file: string, panels: [method: string, options?: object][]): void {
  const named = panels.map(([method, options], at) => ({
    title: options ? `${method}, ${spell(options).slice(2, -2)}` : method,
    dots: dots(method, options ?? {}),
    fx: at % ACROSS,
    fy: Math.floor(at / ACROSS),
  }));
  const points = named.flatMap(({ dots, fx, fy }) => dots.map(({ point: [a, b], kind }) => ({ a, b, kind, fx, fy })));
  const kinds = Object.entries(COLORS).filter(([kind]) => points.some((point) => point.kind === kind));
  const facets = { fx: 'fx', fy: 'fy' };
  const height = SIZE * Math.ceil(named.length / ACROSS) + 30;
  const svg = Plot.plot({
    document: parseHTML('<html></html>').document,
    width: SIZE * ACROSS,
    height,
    marginTop: 30,
    axis: null,
    x: { domain: [-3.6, 3.6] },
    y: { domain: [-3.2, 4.4] },
    facet: { label: null },
    fx: { padding: 0.03 },
    fy: { padding: 0.03 },
    marks: [
      ...kinds.map(([kind, stroke]) =>
        // A line of no length with round caps is a dot in a third of a circle's bytes.
        Plot.line(
          points.filter((point) => point.kind === kind).flatMap((point) => [point, point, { ...point, a: Number.NaN }]),
          { ...facets, x: 'a', y: 'b', stroke, strokeWidth: 4 },
        ),
      ),
      Plot.text(named, { ...facets, text: 'title', frameAnchor: 'top', fontSize: 12, fill: 'black', dy: 3 }),
      ...kinds.toReversed().map(([kind, fill], at) =>
        Plot.text([`● ${kind}`], {
          fx: () => 0,
          fy: () => 0,
          frameAnchor: 'top-left',
          dx: 10 + 110 * at,
          dy: -22,
          fontSize: 13,
          fill: kind === 'removed' ? '#999' : fill,
        }),
      ),
    ],
  });
  // A ground of its own keeps the picture legible on a dark page.
  const text = svg.outerHTML
    .replace('<svg', '<svg xmlns="http://www.w3.org/2000/svg"')
    .replace(/<style>.*<\/style>/s, `<title>${file}</title><rect width="100%" height="100%" fill="white"/>`);
  writeFileSync(`docs/images/${file}.svg`, `${text.replace(/(\.\d)\d+/g, '$1')}\n`);
}

mkdirSync('docs/images', { recursive: true });
draw('over-samplers', [
  ['randomOversample'],
  ['randomOversample', { jitter: 0.3 }],
  ['smote'],
  ['adasyn'],
  ['borderlineSmote'],
  ['borderlineSmote', { kind: 2 }],
  ['svmSmote'],
  ['kmeansSmote'],
  ['prowsyn'],
  ['geometricSmote'],
  ['polynomFitSmote'],
  ['polynomFitSmote', { topology: 'mesh' }],
]);
draw('under-samplers', [
  ['randomUndersample'],
  ['randomUndersample', { clusters: 12 }],
  ['clusterCentroids'],
  ['clusterCentroids', { keep: 'nearest' }],
  ['nearMiss'],
  ['nearMiss', { version: 2 }],
  ['nearMiss', { version: 3 }],
  ['instanceHardness'],
]);
draw('cleaners', [
  ['tomekLinks'],
  ['editedNeighbors'],
  ['editedNeighbors', { vote: 'majority' }],
  ['repeatedEditedNeighbors'],
  ['allKnn'],
  ['neighborhoodCleaning'],
  ['condensedNeighbors'],
  ['oneSidedSelection'],
  ['smoteEnn'],
  ['smoteTomek'],
]);
