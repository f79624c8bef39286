/**
 * The low frequencies of an image, by products with a table of cosines and sines. Only a band is needed, so this is
 * less work than a full FFT, and it takes any image size.
 */
import type { WasmWorkspace } from '../backend/image-wasm.js';
import type { Canvas } from './canvas.js';
import type { Size } from './operation.js';

/** The addresses of a table of waves × pixels, and of its inverse, pixels × waves. */
interface Basis {
  readonly forward: number;
  readonly inverse: number;
}

/** Row 2k is the cosine of frequency k, and row 2k + 1 its sine, which for k = 0 is all zeros. */
function basisFor(memory: WasmWorkspace, pixels: number, waves: number): Basis {
  const [forward, inverse] = [memory.reserve(4 * waves * pixels), memory.reserve(4 * waves * pixels)];
  const { floats } = memory;
  for (let wave = 0; wave < waves; wave++) {
    const frequency = wave >> 1;
    for (let pixel = 0; pixel < pixels; pixel++) {
      const value = (wave % 2 === 0 ? Math.cos : Math.sin)((2 * Math.PI * frequency * pixel) / pixels);
      floats[forward / 4 + wave * pixels + pixel] = value;
      floats[inverse / 4 + pixel * waves + wave] = ((frequency === 0 ? 1 : 2) * value) / pixels;
    }
  }
  return { forward, inverse };
}

/** The share by which a wave must grow to match another. A faint one has no phase to keep, and is left alone. */
function growth(real: number, imaginary: number, otherReal: number, otherImaginary: number, faint: number): number {
  const amplitude = Math.sqrt(real * real + imaginary * imaginary);
  return amplitude <= faint ? 0 : Math.sqrt(otherReal * otherReal + otherImaginary * otherImaginary) / amplitude - 1;
}

/**
 * Gives a function that moves the amplitudes of the canvas's frequencies, up to `highest` along each axis, toward those
 * of `style`, and keeps their phases. Yang and Soatto 2020, "FDA: Fourier Domain Adaptation for Semantic Segmentation".
 */
export function amplitudeTransfer(
  memory: WasmWorkspace,
  canvas: Canvas,
  [height, width]: Size,
  highest: number,
): (style: Canvas, strength: number) => void {
  const { kernels } = memory;
  const { channels, float } = canvas;
  const waves = 2 * (highest + 1);
  const cells = height * width * channels;
  const pixel = 4 * channels;
  const down = basisFor(memory, height, waves);
  const across = basisFor(memory, width, waves);
  const [image, changed] = [memory.reserve(4 * cells), memory.reserve(4 * cells)];
  const [strips, turned] = [memory.reserve(waves * width * pixel), memory.reserve(waves * width * pixel)];
  const [own, wanted] = [memory.reserve(waves * waves * pixel), memory.reserve(waves * waves * pixel)];
  // Below this, an amplitude is float32's rounding, and raising it would paint noise.
  const faint = 1e-6 * height * width * canvas.white;

  /** Leaves the image in `image`, and in `spectrum` its products with each wave across × wave down × channel. */
  const analyze = (source: Canvas, spectrum: number) => {
    kernels.toFloats(float, source.at, image, cells);
    kernels.multiply(down.forward, image, 0, strips, waves, height, width * channels);
    kernels.gather(strips, width * pixel, pixel, turned, waves * pixel, width, waves, pixel);
    kernels.multiply(across.forward, turned, 0, spectrum, waves, width, waves * channels);
  };

  /** Replaces four products by their change. They make two waves, which slant in opposite directions. */
  const exchange = (floats: Float32Array, at: number, other: number, strength: number) => {
    const [sineDown, sineAcross] = [channels, waves * channels];
    const [cc, cs, sc, ss] = [
      floats[at],
      floats[at + sineDown],
      floats[at + sineAcross],
      floats[at + sineAcross + sineDown],
    ];
    const [CC, CS, SC, SS] = [
      floats[other],
      floats[other + sineDown],
      floats[other + sineAcross],
      floats[other + sineAcross + sineDown],
    ];
    const rising = (strength / 2) * growth(cc - ss, sc + cs, CC - SS, SC + CS, faint);
    const falling = (strength / 2) * growth(cc + ss, sc - cs, CC + SS, SC - CS, faint);
    floats[at] = rising * (cc - ss) + falling * (cc + ss);
    floats[at + sineDown] = rising * (sc + cs) - falling * (sc - cs);
    floats[at + sineAcross] = rising * (sc + cs) + falling * (sc - cs);
    floats[at + sineAcross + sineDown] = falling * (cc + ss) - rising * (cc - ss);
  };

  return (style, strength) => {
    analyze(style, wanted);
    analyze(canvas, own);
    const { floats } = memory;
    for (let u = 0; u < waves; u += 2) {
      for (let v = 0; v < waves; v += 2) {
        for (let channel = 0, at = (u * waves + v) * channels; channel < channels; channel++, at++) {
          exchange(floats, own / 4 + at, wanted / 4 + at, strength);
        }
      }
    }
    kernels.multiply(across.inverse, own, 0, turned, width, waves, waves * channels);
    kernels.gather(turned, waves * pixel, pixel, strips, width * pixel, waves, width, pixel);
    kernels.multiply(down.inverse, strips, image, changed, height, waves, width * channels);
    canvas.recolor((_, target) => kernels.fromFloats(float, changed, target, cells));
  };
}
