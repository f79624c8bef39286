/** Changes of color, as Pillow defines them. Each leaves alpha as it was. */
import type { Canvas } from './canvas.js';

export interface ChannelStatistics {
  readonly least: number;
  readonly most: number;
  readonly mean: number;
  readonly deviation: number;
}

export function statisticsOf(canvas: Canvas): ChannelStatistics[] {
  const { channels, cells } = canvas;
  const address = canvas.put([]);
  canvas.kernels.measure(canvas.float, canvas.at, cells, channels, address);
  const sums = canvas.wasm.view(Float64Array, address, 4 * channels);
  const statistics: ChannelStatistics[] = [];
  for (let at = 0; at < sums.length; at += 4) {
    const mean = (sums[at + 2] * channels) / cells;
    const deviation = Math.sqrt(Math.max(0, (sums[at + 3] * channels) / cells - mean * mean));
    statistics.push({ least: sums[at], most: sums[at + 1], mean, deviation });
  }
  return statistics;
}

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
    canvas.kernels.scale(canvas.float, source, target, canvas.cells, canvas.put(values)),
  );
}

export function adjustBrightness(canvas: Canvas, factor: number): void {
  applyLines(canvas, [[factor, 0]]);
}

export function adjustContrast(canvas: Canvas, factor: number): void {
  const [red, green = red, blue = red] = statisticsOf(canvas);
  const gray = 0.299 * red.mean + 0.587 * green.mean + 0.114 * blue.mean;
  applyLines(canvas, [[factor, (1 - factor) * gray]]);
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
    kernels.blur(float, source, mean, height, width, channels, canvas.put([1 / 3, 1 / 3]), 1);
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
  const lines = statisticsOf(canvas).map(({ least, most }): Line => {
    const gain = canvas.white / (most - least);
    return most - least > 1e-6 ? [gain, -least * gain] : [1, 0];
  });
  applyLines(canvas, lines);
}

export function equalizeLevels(canvas: Canvas): void {
  canvas.recolor((source, target) =>
    canvas.kernels.equalize(canvas.float, source, target, canvas.cells, canvas.channels),
  );
}
