import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import type { Label } from '../data/labels.js';
import type { Comparison } from '../evaluate/compare.js';
import type { ClassMatrix } from '../weights/costs.js';
import { percent, titleOf, whole } from './grids.js';
import { html, Markup } from './html.js';

/** They can be told apart on white and on black, and with the common kinds of color blindness. */
const COLORS = ['#3b76e0', '#e08a1e', '#1fa187', '#cc5a9b', '#8a6fd6', '#56b4e9', '#b5651d', '#8c96a3'];

export const MOST_LINES = COLORS.length;

type Point = readonly [number, number];

export interface Line {
  readonly name: string;
  readonly points: readonly Point[];
}

function draw(description: string, options: Plot.PlotOptions): Markup {
  const { document } = parseHTML('<!doctype html><html><body></body></html>');
  const style = { fontSize: '12px', background: 'none' };
  const chart = Plot.plot({ document, width: 470, style, ariaLabel: description, ...options });
  return new Markup(chart.outerHTML);
}

const shorten = (label: Label, most = 22) =>
  `${label}`.length > most ? `${`${label}`.slice(0, most - 1)}…` : `${label}`;

/** An axis of names, with a margin that fits them. Marks refer to a name by its position, since two may look alike. */
function namedAxis(labels: readonly Label[]) {
  const names = labels.map((label) => shorten(label));
  const axis = {
    type: 'band',
    domain: [...names.keys()],
    tickFormat: (at: number) => names[at],
    label: null,
    tickSize: 0,
  } as const;
  return { axis, margin: 16 + 7 * Math.max(...names.map(({ length }) => length)) };
}

export function shareChart(classes: readonly { label: Label; rows: number }[], total: number): Markup {
  const { axis, margin } = namedAxis(classes.map(({ label }) => label));
  const at = { x: 'rows', y: (_: unknown, index: number) => index };
  return draw('The rows of each class', {
    width: 940,
    height: 12 + 32 * classes.length,
    marginTop: 6,
    marginBottom: 6,
    marginLeft: margin,
    marginRight: 150,
    x: { axis: null },
    y: axis,
    marks: [
      Plot.barX(classes, { ...at, fill: COLORS[0], insetRight: -1 }),
      Plot.text(classes, {
        ...at,
        text: ({ rows }) => `${whole(rows)}  (${percent(rows / total)})`,
        textAnchor: 'start',
        dx: 8,
      }),
    ],
  });
}

export interface LineChart {
  readonly across: string;
  readonly up: string;
  readonly lines: readonly Line[];
  /** A dashed line to judge the others against. */
  readonly guide?: readonly Point[];
  readonly dots?: readonly Point[];
  /** Both axes run from 0 to 1 unless this says otherwise. */
  readonly limits?: Point;
  /** Spreads out the low end of the horizontal axis. */
  readonly stretched?: boolean;
}

const STRETCHED = {
  type: 'sqrt',
  ticks: [0, 0.01, 0.05, 0.1, 0.25, 0.5, 1],
  tickFormat: String,
} satisfies Plot.ScaleOptions;

export function lineChart({ across, up, lines, guide = [], dots = [], limits = [1, 1], stretched }: LineChart): Markup {
  const chart = draw(`${up} against ${across}`, {
    height: 330,
    marginTop: 28,
    marginLeft: 56,
    marginBottom: 42,
    grid: true,
    x: { label: across, domain: [0, limits[0]], ticks: 5, ...(stretched && STRETCHED) },
    y: { label: up, domain: [0, limits[1]], ticks: 5 },
    marks: [
      Plot.line(guide, { strokeDasharray: '4 4', strokeOpacity: 0.5, strokeWidth: 1 }),
      ...lines.map(({ points }, at) => Plot.line(points, { stroke: COLORS[at], strokeWidth: 2 })).reverse(),
      Plot.dot(dots, { fill: COLORS[0], r: 4 }),
    ],
  });
  const key = lines.map(
    ({ name }, at) => html`<span><i style="background: ${COLORS[at]}"></i>${shorten(name, 40)}</span>`,
  );
  return html`${lines.length > 1 && html`<div class="key">${key}</div>`}${chart}`;
}

export function gainChart({ remedies: [, ...remedies], metric }: Comparison): Markup {
  const gains = remedies.map(({ gains }, at) => ({ ...gains[metric], at }));
  const { axis, margin } = namedAxis(remedies.map(({ name }) => name));
  const stroke = ({ low, high }: (typeof gains)[0]) =>
    (low ?? 0) > 0 ? COLORS[2] : (high ?? 0) < 0 ? COLORS[1] : COLORS[7];
  return draw('The gain of each remedy', {
    width: 940,
    height: 56 + 26 * gains.length,
    marginTop: 6,
    marginBottom: 44,
    marginLeft: margin,
    x: { label: `${titleOf(metric)}, less that of doing nothing`, grid: true, nice: true },
    y: axis,
    marks: [
      Plot.ruleX([0]),
      Plot.ruleY(gains, { y: 'at', x1: 'low', x2: 'high', stroke, strokeWidth: 2 }),
      Plot.dot(gains, { y: 'at', x: 'mean', fill: stroke, r: 4.5 }),
    ],
  });
}

/** Shaded by the share of each true class, or the rare ones would not show. */
export function confusionChart({ classes, values }: ClassMatrix): Markup {
  const cells = values.flatMap((row, truth) => {
    const total = row.reduce((a, b) => a + b) || 1;
    return row.map((rows, guess) => ({ truth, guess, rows, share: rows / total }));
  });
  const { axis, margin } = namedAxis(classes);
  const room = Math.floor((450 - margin) / classes.length / 7);
  const at = { x: 'guess', y: 'truth' };
  return draw('The confusion matrix', {
    height: 330,
    marginTop: 44,
    marginBottom: 4,
    marginLeft: margin + 20,
    x: {
      ...axis,
      axis: 'top',
      label: 'Predicted',
      tickFormat: (code: number) => shorten(classes[code], Math.max(room, 3)),
    },
    y: { ...axis, label: 'True' },
    opacity: { domain: [0, 1], range: [0.06, 0.6] },
    marks: [
      Plot.cell(cells, { ...at, fill: COLORS[0], fillOpacity: 'share', rx: 3 }),
      Plot.text(cells, {
        ...at,
        text: ({ rows, share }) => `${whole(rows)}\n${percent(share)}`,
        lineHeight: 1.3,
        fontSize: classes.length > 4 ? 10 : 14,
      }),
    ],
  });
}
