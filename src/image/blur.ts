import { defineOperation } from './operation.js';
import { draw, range } from './options.js';

/** A Gaussian's weights from the center out to three deviations. */
function gaussianTaps(sigma: number): number[] {
  const taps = [1];
  let total = 1;
  for (let tap = 1; tap <= Math.ceil(3 * sigma); tap++) {
    taps.push(Math.exp((-tap * tap) / (2 * sigma * sigma)));
    total += 2 * taps[tap];
  }
  return taps.map((weight) => weight / total);
}

/** A Gaussian blur of every channel, with the image mirrored at its edges. */
export const blur = /* @__PURE__ */ defineOperation({
  method: 'blur',
  options: { sigma: range('The standard deviation, in pixels.', [0.3, 1.5], 0, 20, ['sigma_limit', 'radius']) },
  start:
    ({ sigma }, { canvas, random }) =>
    () => {
      const { kernels, float, height, width, channels } = canvas;
      const taps = gaussianTaps(draw(sigma, random));
      canvas.redraw((source, target) =>
        kernels.blur(float, source, target, height, width, channels, canvas.workspace.put(taps), taps.length - 1),
      );
    },
});
