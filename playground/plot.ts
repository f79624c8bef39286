import { type ScaleLinear, scaleLinear } from 'd3-scale';
import type { Axis, Mark, Scene } from './scene.js';

type Scale = ScaleLinear<number, number>;

/** Of more marks than this, an even sample is drawn. */
export const MOST_MARKS = 20_000;

export interface View {
  /** The kinds of mark to draw, and `lines` for those to their parents. */
  readonly layers: ReadonlySet<string>;
  readonly chosen?: Mark;
  /** A thumbnail has no axes. */
  readonly thumbnail?: boolean;
}

/** The marks on the canvas, and the one nearest to a point of it, if any is near. */
export interface Drawn {
  readonly marks: readonly Mark[];
  near(x: number, y: number): Mark | undefined;
}

/** The canvas knows no CSS variables, so the browser resolves them on the element. */
function resolve(canvas: HTMLCanvasElement, variable: string): string {
  canvas.style.color = `var(${variable})`;
  return getComputedStyle(canvas).color;
}

/** New rows are left out, so that the axes hold still while a slider moves. */
function scaleOf(marks: readonly Mark[], side: 'x' | 'y', range: number[]): Scale {
  let [low, high] = [Infinity, -Infinity];
  for (const mark of marks) {
    if (mark.kind !== 'added') [low, high] = [Math.min(low, mark[side]), Math.max(high, mark[side])];
  }
  const margin = 0.06 * (high - low) || 1;
  return scaleLinear([low - margin, high + margin], range);
}

function ticksOf(scale: Scale, { levels }: Axis, count: number): [number, string][] {
  const ticks = scale.ticks(count);
  if (levels) return ticks.filter((tick) => tick in levels).map((tick) => [scale(tick), `${levels[tick]}`.slice(0, 7)]);
  const format = scale.tickFormat(count, ticks.some((tick) => Math.abs(tick) >= 1e4) ? '~s' : undefined);
  return ticks.map((tick) => [scale(tick), format(tick)]);
}

function drawAxes(pen: CanvasRenderingContext2D, [across, up]: Scale[], axes: readonly Axis[]): void {
  const [[left, right], [bottom, top]] = [across.range(), up.range()];
  const [line, soft] = ['--line', '--soft'].map((variable) => resolve(pen.canvas, variable));
  pen.font = `11px ${getComputedStyle(pen.canvas).fontFamily}`;
  Object.assign(pen, {
    fillStyle: soft,
    strokeStyle: line,
    lineWidth: 0.75,
    textAlign: 'center',
    textBaseline: 'middle',
  });
  pen.beginPath();
  for (const [at, text] of ticksOf(across, axes[0], (right - left) / 110)) {
    pen.moveTo(at, top);
    pen.lineTo(at, bottom);
    pen.fillText(text, at, bottom + 10);
  }
  pen.textAlign = 'right';
  for (const [at, text] of ticksOf(up, axes[1], (bottom - top) / 70)) {
    pen.moveTo(left, at);
    pen.lineTo(right, at);
    pen.fillText(text, left - 5, at, left - 5);
  }
  pen.stroke();
  pen.fillText(`${axes[0].name} →`, right - 2, bottom - 9);
  pen.textAlign = 'left';
  pen.fillText(`↑ ${axes[1].name}`, left + 4, top + 7);
}

export function draw(canvas: HTMLCanvasElement, scene: Scene, { layers, chosen, thumbnail }: View): Drawn {
  const { clientWidth: width, clientHeight: height } = canvas;
  [canvas.width, canvas.height] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.scale(devicePixelRatio, devicePixelRatio);

  const placed = scene.marks.filter(({ x, y }) => !Number.isNaN(x + y));
  const across = scaleOf(placed, 'x', [thumbnail ? 0 : 36, width]);
  const up = scaleOf(placed, 'y', [height - (thumbnail ? 0 : 20), 0]);
  if (!thumbnail) drawAxes(pen, [across, up], scene.axes);

  const stride = Math.ceil(placed.length / MOST_MARKS);
  const marks = placed.filter((mark, at) => at % stride === 0 && layers.has(mark.kind));
  const colors = new Map([...new Set(scene.colors.values())].map((variable) => [variable, resolve(canvas, variable)]));
  const [ink, paper] = ['--ink', '--card'].map((variable) => resolve(canvas, variable));
  const size = thumbnail ? 1 : Math.max(1.3, Math.min(4.2, Math.sqrt((width * height) / scene.inputRows) / 7));

  const begin = (mark: Mark, globalAlpha: number, lineWidth: number) => {
    const color = colors.get(scene.colors.get(mark.label) as string);
    Object.assign(pen, { fillStyle: color, strokeStyle: color, globalAlpha, lineWidth }).beginPath();
    return [across(mark.x), up(mark.y)];
  };
  const drawLines = (mark: Mark, alpha: number, lineWidth: number) => {
    const [x, y] = begin(mark, alpha, lineWidth);
    for (const parent of mark.parents) {
      pen.moveTo(x, y);
      pen.lineTo(across(parent.x), up(parent.y));
    }
    pen.stroke();
  };
  const drawMark = (mark: Mark, radius: number, alpha: number) => {
    const [x, y] = begin(mark, mark.kind === 'removed' ? 0.75 * alpha : alpha, Math.min(1.3, radius / 2.4));
    if (mark.kind === 'removed') {
      for (const slope of [0.8, -0.8]) {
        pen.moveTo(x - 0.8 * radius, y - slope * radius);
        pen.lineTo(x + 0.8 * radius, y + slope * radius);
      }
    } else {
      pen.arc(x, y, mark.kind === 'added' ? 0.72 * radius : radius, 0, 2 * Math.PI);
      pen[mark.kind === 'added' ? 'fillStyle' : 'strokeStyle'] = paper;
      pen.fill();
    }
    if (mark.kind !== 'kept' || radius > 2.5) pen.stroke();
  };

  const fade = chosen?.kind === 'added' ? 0.4 : 1;
  if (layers.has('lines')) for (const mark of marks) if (mark.kind === 'added') drawLines(mark, 0.2 * fade, 0.8);
  // The largest class lies at the bottom, and each class's own rows lie above its new ones.
  const ranks = new Map([...scene.colors.keys()].map((label, rank) => [label, rank]));
  const depth = ({ label, kind }: Mark) => 2 * (ranks.get(label) as number) + +(kind === 'kept');
  for (const mark of marks.toSorted((a, b) => depth(a) - depth(b))) drawMark(mark, size, 0.92 * fade);

  if (chosen !== undefined) {
    drawLines(chosen, 1, 2);
    for (const mark of [...chosen.parents, chosen]) drawMark(mark, size + 2, 1);
    const [x, y] = begin(chosen, 1, 1.5);
    pen.strokeStyle = ink;
    pen.arc(x, y, size + 6, 0, 2 * Math.PI);
    pen.stroke();
  }

  return {
    marks,
    near(x, y) {
      let [nearest, least]: [Mark | undefined, number] = [undefined, 20];
      for (const mark of marks) {
        const distance = Math.hypot(across(mark.x) - x, up(mark.y) - y);
        if (distance <= least) [nearest, least] = [mark, distance];
      }
      return nearest;
    },
  };
}
