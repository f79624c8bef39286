import type { WasmWorkspace } from '../backend/image-wasm.js';
import { count, fail, show } from '../core/errors.js';
import { flag, real, structured } from '../core/options.js';
import { holdsIntegers, isNumericArray } from '../data/matrix.js';
import { type Augmented, type ImageBatch, readBatch, type Shape } from './batch.js';
import type { Canvas } from './canvas.js';
import { resizer } from './crop.js';
import { amplitudeTransfer } from './fourier.js';
import { type Context, defineOperation } from './operation.js';
import { draw, range } from './options.js';
import { drawPartners } from './partners.js';
import { applyLines } from './tone.js';

/** One image as a model takes it: floats from 0 to 1, with the shape `[1, height, width, channels]`. */
export interface ModelImage {
  readonly data: Float32Array;
  readonly shape: Shape;
}

/** Returns the stylized pixels, from 0 to 1, in the shape of `content`. */
export type StyleModel = (content: ModelImage, style: ModelImage) => Float32Array;

type Transfer = (style: Canvas, strength: number) => void;

/** The stage `readsPixels`, so its canvas is in WASM. */
const memoryOf = (canvas: Canvas) => canvas.workspace as WasmWorkspace;

function statisticsOf(canvas: Canvas): { mean: number; deviation: number }[] {
  const { channels, cells } = canvas;
  const sums = memoryOf(canvas).measure(canvas.float, canvas.at, cells, channels);
  const statistics = [];
  for (let at = 0; at < sums.length; at += 4) {
    const mean = (sums[at + 2] * channels) / cells;
    statistics.push({ mean, deviation: Math.sqrt(Math.max(0, (sums[at + 3] * channels) / cells - mean * mean)) });
  }
  return statistics;
}

/** Moves each channel's mean and deviation toward the style's. A flat channel can only shift. */
function transferColors(canvas: Canvas, style: Canvas, strength: number): void {
  const wanted = statisticsOf(style);
  const lines = statisticsOf(canvas).map(({ mean, deviation }, channel) => {
    const gain = deviation > 2e-3 * canvas.white ? 1 + strength * (wanted[channel].deviation / deviation - 1) : 1;
    return [gain, mean + strength * (wanted[channel].mean - mean) - gain * mean] as const;
  });
  applyLines(canvas, lines);
}

function builtInTransfer({ canvas, size }: Context, colors: boolean, band: number): Transfer {
  const shorter = Math.min(...size);
  const highest = Math.min(Math.floor(band * shorter), Math.floor((shorter - 1) / 2));
  const transferAmplitudes = band > 0 ? amplitudeTransfer(memoryOf(canvas), canvas, size, highest) : undefined;
  return (style, strength) => {
    if (colors) transferColors(canvas, style, strength);
    transferAmplitudes?.(style, strength);
  };
}

function modelTransfer({ canvas, size }: Context, model: StyleModel): Transfer {
  const { float, white, channels } = canvas;
  const memory = memoryOf(canvas);
  const cells = size[0] * size[1] * channels;
  const address = memory.reserve(4 * cells);
  const imageOn = (source: Canvas): ModelImage => ({
    data: new Float32Array(memory.view(float, source.at, cells)).map((cell) => cell / white),
    shape: [1, ...size, channels],
  });
  return (style, strength) => {
    const painted = model(imageOn(canvas), imageOn(style));
    if (!isNumericArray(painted) || holdsIntegers(painted) || painted.length !== cells) {
      const got = isNumericArray(painted) ? `${show(painted)} of ${painted.length}` : show(painted);
      fail('INVALID_OPTION', `model must return a Float32Array of ${count(cells, 'value')}, but returned ${got}.`);
    }
    // A network may overshoot a little, which is clipped. Values like 255 mean the wrong scale.
    const stray = painted.find((cell) => !(cell >= -1 && cell <= 2));
    if (stray !== undefined) fail('INVALID_OPTION', `model must return values from 0 to 1, but returned ${stray}.`);
    const [original, { floats }] = [memory.view(float, canvas.at, cells), memory];
    for (let at = 0; at < cells; at++)
      floats[address / 4 + at] = original[at] + strength * (painted[at] * white - original[at]);
    canvas.recolor((_, target) => memory.kernels.fromFloats(float, address, target, cells));
  };
}

function readStyles(styles: ImageBatch, canvas: Canvas): Augmented {
  const { data, shape } = readBatch(styles);
  if (shape[3] !== canvas.channels || holdsIntegers(data) === canvas.float) {
    const kind = (float: boolean, channels: number) => `${float ? 'floats' : 'bytes'} in ${count(channels, 'channel')}`;
    fail(
      'INVALID_OPTION',
      `styles holds ${kind(!holdsIntegers(data), shape[3])}, but the batch holds ${kind(canvas.float, canvas.channels)}.`,
    );
  }
  return { data, shape };
}

/**
 * Gives each image the look of another, and keeps its shapes. It takes the other's color statistics (after Reinhard and
 * others 2001, but in the image's own channels) and the amplitudes of its low frequencies. This is not neural style
 * transfer, and needs no weights. For that, pass a `model`.
 *
 * @example
 * stylize({ styles: paintings, strength: 1 });
 */
export const stylize = /* @__PURE__ */ defineOperation({
  method: 'stylize',
  mixes: true,
  recolors: true,
  readsPixels: true,
  options: {
    styles: structured<ImageBatch | undefined>({
      about: 'The images to take looks from, of any one size. By default, the others of the batch.',
      expected: 'a batch, { data, shape }, of at least one image',
      accepts: (value) => typeof value === 'object' && readBatch(value).shape[0] > 0,
    }),
    strength: range('How far each image moves toward its style.', [0.3, 0.8], 0, 1),
    colors: flag({ about: 'Take the mean and deviation of each channel.', default: true }),
    band: real({
      about: 'Take the amplitudes of frequencies up to this, in cycles per pixel of the shorter side. 0 takes none.',
      default: 0.05,
      min: 0,
      max: 0.5,
      python: ['beta', 'beta_limit'],
    }),
    model: structured<StyleModel | undefined>({
      about: 'Your own stylization, in place of colors and amplitudes.',
      expected: 'a function from a content image and a style image to pixels',
      accepts: (value) => typeof value === 'function',
    }),
  },
  start({ styles, strength, colors, band, model }, context) {
    const { canvas, batch, random, size } = context;
    const source =
      styles === undefined ? { data: batch.data, shape: batch.shape, rows: batch.rows } : readStyles(styles, canvas);
    const partners = styles === undefined ? drawPartners(context) : undefined;
    const style = canvas.sibling(source);
    const stretch = resizer(style);
    const transfer = model === undefined ? builtInTransfer(context, colors, band) : modelTransfer(context, model);
    return (index) => {
      style.load(source, partners?.[index] ?? random.below(source.shape[0]));
      stretch(...size);
      transfer(style, draw(strength, random));
    };
  },
});
