/** Changes of color, as Pillow defines them. Each leaves alpha as it was. */
import type { Canvas } from './canvas.js';

type Line = readonly [gain: number, offset: number];

/** The kernel takes a gain and an offset for each of this many consecutive cells. */
const LANES = 12;

/** cell × gain + offset, with one line for all channels or one for each. */
export function applyLines(canvas: Canvas, lines: readonly Line[]): void {
  const values = new Array<number>(2 * LANES);
  for (let lane = 0; lane < LANES; lane++) {
    values[lane] = lines[lane % lines.length][0];
    values[LANES + lane] = lines[lane % lines.length][1];
  }
  canvas.recolor((source, target) =>
    canvas.kernels.scale(canvas.float, source, target, canvas.cells, canvas.workspace.put(values)),
  );
}

export function adjustBrightness(canvas: Canvas, factor: number): void {
  applyLines(canvas, [[factor, 0]]);
}

export function adjustContrast(canvas: Canvas, factor: number): void {
  const { kernels, float, cells, channels } = canvas;
  canvas.recolor((source, target) => kernels.contrast(float, source, target, cells, channels, factor));
}

export function adjustSaturation(canvas: Canvas, factor: number): void {
  const { kernels, float, cells, channels } = canvas;
  if (channels > 1)
    canvas.recolor((source, target) => kernels.saturate(float, source, target, cells, channels, factor));
}

/** Pillow moves away from a smoothed image, which is 9/13 of a 3 × 3 mean and 4/13 of the pixel. It spares the rim. */
export function adjustSharpness(canvas: Canvas, factor: number): void {
  const { kernels, float, height, width, cells, channels } = canvas;
  if (height < 3 || width < 3) return;
  const size = channels * (float ? 4 : 1);
  const stride = width * size;
  canvas.recolor((source, target) => {
    const mean = canvas.scratch();
    kernels.blur(float, source, mean, height, width, channels, canvas.workspace.put([1 / 3, 1 / 3]), 1);
    kernels.mix(float, source, target, cells, mean, ((1 - factor) * 9) / 13);
    kernels.gather(source, size, (height - 1) * stride, target, (height - 1) * stride, 2, width, size);
    // The last pixel of each row and the first of the next are side by side.
    kernels.gather(source + stride - size, size, stride, target + stride - size, stride, height - 1, 2, size);
  });
}

export function invertColors(canvas: Canvas): void {
  solarizeFrom(canvas, 0);
}

/** Inverts the cells at or above `level`, out of 255. */
export function solarizeFrom(canvas: Canvas, level: number): void {
  canvas.recolor((source, target) =>
    canvas.kernels.solarize(canvas.float, source, target, canvas.cells, Math.ceil(level)),
  );
}

export function posterizeTo(canvas: Canvas, bits: number): void {
  canvas.recolor((source, target) => canvas.kernels.posterize(canvas.float, source, target, canvas.cells, bits));
}

export function stretchContrast(canvas: Canvas): void {
  canvas.recolor((source, target) =>
    canvas.kernels.stretch(canvas.float, source, target, canvas.cells, canvas.channels),
  );
}

export function equalizeLevels(canvas: Canvas): void {
  canvas.recolor((source, target) =>
    canvas.kernels.equalize(canvas.float, source, target, canvas.cells, canvas.channels),
  );
}
