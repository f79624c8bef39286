/** The large plot: its layers, and the row that a pointer or the keyboard has chosen. */
import { byId } from './dom.js';
import { type Drawn, draw, MOST_MARKS } from './plot.js';
import { describeMark, type Mark, type Scene } from './scene.js';

const canvas = byId<HTMLCanvasElement>('plot');
const STEPS: Readonly<Record<string, number>> = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };

let scene: Scene | undefined;
let drawn: Drawn | undefined;
let chosen: Mark | undefined;

function hintFor({ marks }: Scene): string {
  const gaps = marks.some(({ x, y }) => Number.isNaN(x + y)) ? ' Rows that lack either value are not drawn.' : '';
  const sampled = marks.length > MOST_MARKS ? ' A sample of the rows is drawn.' : '';
  return `Point at a row, or use the arrow keys, to see where it came from.${sampled}${gaps}`;
}

function redraw(): void {
  if (scene === undefined) return;
  const checked = byId('layers').querySelectorAll<HTMLInputElement>(':checked');
  drawn = draw(canvas, scene, { layers: new Set(Array.from(checked, ({ name }) => name)), chosen });
  byId('detail').textContent = chosen ? describeMark(chosen) : hintFor(scene);
}

function choose(mark: Mark | undefined): void {
  if (mark === chosen) return;
  chosen = mark;
  redraw();
}

export function showScene(next: Scene): void {
  [scene, chosen] = [next, undefined];
  redraw();
}

canvas.onpointermove = canvas.onpointerdown = ({ offsetX, offsetY }) => choose(drawn?.near(offsetX, offsetY));
canvas.onpointerleave = ({ pointerType }) => pointerType === 'mouse' && choose(undefined);
canvas.onblur = () => choose(undefined);
canvas.onkeydown = (event) => {
  if (event.key === 'Escape') choose(undefined);
  const step = STEPS[event.key];
  if (step === undefined || drawn === undefined) return;
  event.preventDefault();
  const changed = drawn.marks.filter(({ kind }) => kind !== 'kept');
  const stops = (changed.length > 0 ? changed : drawn.marks).toSorted((a, b) => a.x - b.x);
  const at = stops.indexOf(chosen as Mark);
  choose(at < 0 ? stops[0] : stops.at((at + step) % stops.length));
};
byId('layers').oninput = redraw;
new ResizeObserver(redraw).observe(canvas);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw);
