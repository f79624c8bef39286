/** The counts, the class bars, and the call that gives the same result in a program. */
import { byId, element } from './dom.js';
import type { Choice } from './options.js';
import { type Mark, type Scene, tally } from './scene.js';

/** A label column of ids would have thousands. */
const MOST_BARS = 50;

const written = (count = 0) => count.toLocaleString('en-US');

export function showCounts({ marks, colors }: Scene): void {
  const [kept, added, removed] = (['kept', 'added', 'removed'] as Mark['kind'][]).map((kind) => {
    const labels = marks.filter((mark) => mark.kind === kind).map(({ label }) => label);
    byId(kind).textContent = written(labels.length);
    return tally(labels);
  });
  const classes = [...colors].slice(0, MOST_BARS).map(([label, color]) => {
    const [stayed = 0, came = 0, left = 0] = [kept, added, removed].map((counts) => counts.get(label));
    return { label, color, kept: stayed, before: stayed + left, after: stayed + came, whole: stayed + came + left };
  });
  const longest = Math.max(...classes.map(({ whole }) => whole));
  const bars = classes.map((own) => {
    const bar = element('div', {});
    bar.style.setProperty('--color', `var(${own.color})`);
    for (const part of ['kept', 'after', 'whole'] as const)
      bar.style.setProperty(`--${part}`, `${(100 * own[part]) / longest}%`);
    const sizes = element('span', {}, `${written(own.before)} → ${written(own.after)}`);
    return element('li', {}, element('b', {}, `${own.label}`), sizes, bar);
  });
  byId('classes').replaceChildren(...bars);

  const sizes = classes.map(({ after }) => after);
  const balance = Math.min(...sizes) / Math.max(...sizes);
  byId('beam').style.transform = `rotate(${-16 * (1 - balance)}deg)`;
  byId('weight').style.transform = `scale(${0.35 + 0.65 * balance})`;
}

function literal(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  const fields = Object.entries(value).map(([key, inner]) => `${key}: ${literal(inner)}`);
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : '';
}

export function showCode({ method, options, seed }: Choice, roles: object): void {
  const data = `{ x: parseCsv(text),${literal(roles).slice(1)}`;
  byId('code').textContent = `const data = ${data};\n${method}(${literal(options)}).resample(data, { seed: ${seed} });`;
}
