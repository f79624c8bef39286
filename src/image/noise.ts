import { defineOperation } from './operation.js';
import { draw, range } from './options.js';

/** Adds independent Gaussian noise to each color of each pixel, stopping at black and white. */
export const gaussianNoise = /* @__PURE__ */ defineOperation({
  method: 'gaussianNoise',
  recolors: true,
  options: {
    sigma: range('The standard deviation, as a share of white.', [0.01, 0.06], 0, 1, ['std', 'std_range', 'var_limit']),
  },
  start({ sigma }, { canvas, random }) {
    const state = new Int32Array(16);
    // Floats are copied bit for bit.
    const asFloats = new Float32Array(state.buffer);
    return () => {
      for (let word = 0; word < state.length; word++) state[word] = random.bits();
      const address = canvas.workspace.put(asFloats);
      const { kernels, float, cells } = canvas;
      canvas.recolor((source, target) => kernels.addNoise(float, source, target, cells, address, draw(sigma, random)));
    };
  },
});
