import type { Grid } from './grids.js';

/** Text that is already HTML. Anything else that goes into a page is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === false || content === undefined) return '';
  return `${content}`.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.reduce((source, part, at) => source + render(contents[at - 1]) + part));
}

export const list = (items: readonly string[]) =>
  items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;

/** The row at `marked` stands out. */
export function table({ header, rows }: Grid, marked?: number): Markup {
  const body = rows.map(
    ([name, ...cells], at) =>
      html`<tr class="${at === marked && 'marked'}"><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`,
  );
  return html`<div class="scroll"><table><thead><tr>${header.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead><tbody>${body}</tbody></table></div>`;
}

export const figure = (title: string, caption: string, content: Content) =>
  html`<figure><h3>${title}</h3>${content}<figcaption>${caption}</figcaption></figure>`;

const STYLE = new Markup(`
:root { color-scheme: light dark; --ink: #1c2430; --faint: #5b6675; --rule: #dde2e9; --paper: #fff; --tint: #eef3fd; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6eaf0; --faint: #a0abba; --rule: #323a46; --paper: #14181f; --tint: #1c2740; }
}
body { max-width: 62rem; margin: 0 auto; padding: 2.5rem 1.25rem 4rem; background: var(--paper); color: var(--ink);
  font: 16px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 1.75rem; line-height: 1.2; }
h2 { margin: 2.5rem 0 0.75rem; padding-top: 1.25rem; border-top: 1px solid var(--rule); font-size: 1.25rem; }
h3 { margin: 0 0 0.5rem; font-size: 1rem; }
.lead, figcaption { color: var(--faint); }
figcaption { margin-top: 0.5rem; font-size: 0.875rem; }
.verdict { margin: 1.5rem 0; padding: 0.25rem 1.25rem; border-radius: 0.5rem; background: var(--tint); }
.verdict p { font-size: 1.125rem; }
ul { padding-left: 1.25rem; }
li + li { margin-top: 0.4rem; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: 2rem 3rem; }
figure { min-width: 0; margin: 0; break-inside: avoid; }
svg { display: block; max-width: 100%; height: auto; }
.scroll { overflow-x: auto; margin: 0.75rem 0; }
table { width: 100%; border-collapse: collapse; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 0.6rem; border-bottom: 1px solid var(--rule); text-align: right; }
td { white-space: nowrap; }
th:first-child { text-align: left; }
thead th { color: var(--faint); font-weight: 600; }
tbody th { font-weight: 400; }
.marked { background: var(--tint); }
.marked th { font-weight: 600; }
.key { display: flex; flex-wrap: wrap; gap: 0 1rem; font-size: 0.8rem; }
.key i { display: inline-block; width: 1rem; height: 3px; margin-right: 0.35rem; vertical-align: middle; }
`);

/** The page runs no script and loads nothing, and its policy forbids both. */
export function page(title: string, lead: string, body: Content): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${title}</h1>
<p class="lead">${lead}</p>
${body}
</body>
</html>
`.source;
}
