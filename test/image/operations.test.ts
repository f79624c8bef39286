import { describe, expect, test } from 'vitest';
import * as ops from '../../src/image/index.js';
import { everywhere, sameBytes } from '../support/backends.js';
import { asFloats, factories, flatBatch, imageOf, largestGap, noiseBatch } from '../support/images.js';

const UNRANDOM = ['resize', 'invert', 'autoContrast', 'equalize', 'solarize', 'posterize'];

describe.each(factories)('%s', (name, factory) => {
  test('gives the same bytes for a seed everywhere, others for another, and spares its input', () => {
    const batch = noiseBatch(12, 13, 13, 3);
    const results = everywhere((run) => {
      // Whatever an earlier call left in the kernels' memory must not show.
      ops.blur().apply(asFloats(noiseBatch(1, 40, 40, 4, run.threads)));
      return factory().apply(batch, { ...run, seed: 7 });
    });
    for (const [where, { data, labels }] of results) {
      expect(sameBytes(data, results[0][1].data) && sameBytes(labels, results[0][1].labels), where).toBe(true);
    }
    expect(sameBytes(factory().apply(batch, { seed: 8 }).data, results[0][1].data)).toBe(UNRANDOM.includes(name));
    expect(batch).toEqual(noiseBatch(12, 13, 13, 3));
  });

  test('treats floats as bytes, at every awkward size', () => {
    for (const [height, width] of [
      [1, 1],
      [1, 9],
      [7, 1],
      [2, 2],
      [5, 6],
      [16, 21],
    ]) {
      for (const channels of [1, 3, 4]) {
        const batch = noiseBatch(5, height, width, channels);
        const single =
          name === 'randAugment' ? { operations: 1 } : name === 'autoAugment' ? { policy: [[['shearY', 1, 4]]] } : {};
        const [bytes, floats] = [batch, asFloats(batch)].map((each) => factory(single).apply(each, { seed: 3 }));
        const gap = largestGap(
          bytes.data,
          floats.data.map((cell) => cell * 255),
        );
        // Stylizing and sharpening round twice.
        expect(gap, `${height} × ${width} × ${channels}`).toBeLessThan(
          /stylize|sharpness|Augment/.test(name) ? 1.5 : 0.6,
        );
        expect(floats.labels).toEqual(bytes.labels);
      }
    }
  });

  test('changes nothing at probability 0, and takes an empty batch', () => {
    const batch = noiseBatch(4, 6, 6, 3);
    expect(factory({ probability: 0 }).apply(batch).data).toEqual(batch.data);
    expect(factory().apply(noiseBatch(0, 6, 6, 3)).shape).toEqual([0, 6, 6, 3]);
  });
});

test('a result keeps its kind of array, is a batch for the next call, and may have named classes', () => {
  const data = new Uint8ClampedArray(Uint8Array.of(9, 9, 1, 2, 3, 4).buffer, 2);
  const once = ops.invert().apply({ data, shape: [2, 1, 2, 1], labels: ['dog', 'cat'], classes: ['cat', 'dog'] });
  expect(once.data).toEqual(Uint8ClampedArray.of(254, 253, 252, 251));
  expect(once.labels).toEqual(Float32Array.of(0, 1, 1, 0));
  expect(ops.invert().apply(once)).toEqual({ ...once, data });
});

test('compose gives what its parts give one after another', () => {
  const parts = [ops.resize({ height: 30 }), ops.rotate({ degrees: 9 }), ops.quarterTurn({ turns: 1 }), ops.equalize()];
  const batch = noiseBatch(3, 14, 19, 4);
  const inTurn = parts.reduce((result, part) => part.apply(result), batch as ops.ImageBatch);
  expect(ops.compose(ops.compose(parts[0], parts[1]), ...parts.slice(2)).apply(batch)).toEqual(inTurn);
});

test('a mix sees its partner as the operations before it left it', () => {
  const { data } = ops.compose(ops.invert(), ops.cutmix()).apply(flatBatch(6, 8, 8, 1), { seed: 1 });
  expect(Math.min(...data)).toBe(205);
});

test('probability is the share of images changed', () => {
  const { data } = ops.invert({ probability: 0.3 }).apply(
    flatBatch(2000, 1, 1, 1, () => 0),
    { seed: 1 },
  );
  expect(data.filter((cell) => cell === 255).length / 2000).toBeCloseTo(0.3, 1.2);
});

test('noise is Gaussian, independent between cells and images, and spares alpha', () => {
  const gray = { data: new Float32Array(2 * 300 * 300 * 4).fill(0.5), shape: [2, 300, 300, 4] };
  const { data } = ops.gaussianNoise({ sigma: 0.05 }).apply(gray, { seed: 1 });
  expect(data.every((cell, at) => at % 4 < 3 || cell === 0.5)).toBe(true);
  const z = data.filter((_, at) => at % 4 < 3).map((cell) => (cell - 0.5) / 0.05);
  const mean = (of) => z.reduce((sum, value, at) => sum + of(value, at), 0) / z.length;
  for (const [limit, share] of [
    [-3, 0.00135],
    [-2, 0.02275],
    [-1, 0.15866],
    [0, 0.5],
    [0.5, 0.69146],
    [2.5, 0.99379],
  ]) {
    expect(Math.abs(mean((value) => Number(value < limit)) - share)).toBeLessThan(
      4 * Math.sqrt((share * (1 - share)) / z.length),
    );
  }
  for (const lag of [1, 3, 6, 12, z.length / 2]) {
    expect(Math.abs(mean((value, at) => value * z[(at + lag) % z.length]))).toBeLessThan(0.008);
    expect(mean((value, at) => (value * z[(at + lag) % z.length]) ** 2)).toBeCloseTo(1, 1);
  }
});

test("translation in a policy reaches 150 of 331 pixels, and TrivialAugment's 32", () => {
  const white = flatBatch(600, 1, 331, 1, () => 255);
  const blanks = (result) => white.labels.map((index) => imageOf(result, index).filter((cell) => cell === 7).length);
  expect(new Set(blanks(ops.autoAugment({ policy: [[['translateX', 1, 9]]], fill: 7 }).apply(white)))).toEqual(
    new Set([150]),
  );
  expect(blanks(ops.randAugment({ operations: 1, magnitude: 30, fill: 7 }).apply(white, { seed: 1 }))).toContain(150);
  const slid = ops
    .trivialAugment({ fill: 7 })
    .apply({ ...white, boxes: white.labels.map(() => [{ x: 100, y: 0, width: 9, height: 1 }]) }, { seed: 2 });
  const slides = slid.boxes
    .flat()
    .filter(({ width, height }) => width === 9 && height === 1)
    .map(({ x }) => Math.abs(x - 100));
  expect(Math.max(...slides)).toBeGreaterThan(27);
  expect(Math.max(...slides)).toBeLessThanOrEqual(32);
});

test("stylize hands a user's model floats from 0 to 1, with the style at the content's size", () => {
  const batch = noiseBatch(2, 5, 7, 3);
  const styles = flatBatch(1, 9, 4, 3, () => 51);
  const model = (content, style) => {
    expect([content.shape, style.shape]).toEqual([
      [1, 5, 7, 3],
      [1, 5, 7, 3],
    ]);
    return content.data.map((cell, at) => cell * style.data[at]);
  };
  const { data } = ops.stylize({ styles, model, strength: 0.5 }).apply(batch);
  expect(
    largestGap(
      data,
      Array.from(batch.data, (cell) => cell * 0.6),
    ),
  ).toBeLessThanOrEqual(0.5);
});

describe('bad input gets a clear error', () => {
  const batch = noiseBatch(2, 4, 6, 3);
  const floats = (value) => ({ ...batch, data: asFloats(batch).data.with(72 + 3 * 8, value) });
  test.each([
    [{ shape: [2, 4, 5, 3] }, 'rotate: shape is [2, 4, 5, 3], or 120 values, but data has 144 values.'],
    [{ shape: [2, 3, 4, 6] }, 'If the channels come first, transpose the data.'],
    [{ shape: [8, 6, 3] }, 'it must be [images, height, width, channels]'],
    [{ shape: [2, 1.5, 16, 3] }, 'in whole numbers'],
    [{ data: [...batch.data] }, 'data must be a Uint8Array'],
    [{ data: new Uint8Array(80_000), shape: [2, 1, 40_000, 1] }, 'past the limit of 32,768 pixels a side'],
    [floats(Number.NaN), 'image 1 holds NaN at row 1, column 2'],
    [floats(Infinity), 'The image is damaged'],
    [{ labels: [0, 2] }, 'labels[1] is 2, but with 2 classes'],
    [{ labels: ['a', 'b'] }, 'list them in classes'],
    [{ labels: [0, 1, 1] }, 'labels has 3 entries'],
    [{ labels: [[1, 0], [1]] }, 'labels[1] must be a row of 2 shares'],
    [{ labels: [1, 0, 2, 0] }, 'the soft label of image 1 holds 2'],
    [{ classes: undefined }, 'classes must be the number of classes'],
    [{ mask: new Uint8Array(48) }, 'Did you mean "masks"?'],
    [{ masks: new Uint8Array(47) }, 'masks has 47 values'],
    [{ boxes: [[], [[0, 0, 1, 1]]] }, 'boxes[1][0] must be { x, y, width, height }'],
    [{ boxes: [[{ x: 0, y: 0, width: -1, height: 1 }], []] }, 'boxes[0][0].width must be'],
  ])('in the batch: %#', (change, message) => {
    expect(() => ops.rotate().apply({ ...batch, ...change } as never)).toThrow(message);
  });

  test.each([
    [() => ops.brightness().apply(floats(200)), 'Divide by 255'],
    [() => ops.rotate({ degrees: [9, 3] }), 'option "degrees" must be'],
    [() => ops.rotate({ p: 1 } as never), 'Did you mean "probability"?'],
    [() => ops.rotate({ fill: 0.5 }).apply(batch), 'fill is 0.5, which a Uint8Array cannot hold'],
    [
      () => ops.compose(ops.cutout({ fill: [1, 2] })).apply(batch),
      'cutout: fill has 2 values, but the images have 3 channels',
    ],
    [() => ops.compose(ops.rotate as never), 'argument 1 must be an image operation'],
    [() => ops.randomCrop({ height: 5 }).apply(batch), 'a window of 5 × 6 does not fit in images of 4 × 6'],
    [() => ops.resize({ height: 5, probability: 0.5 }).apply(batch), 'probability must be 1'],
    [() => ops.quarterTurn({ turns: [0, 1] }).apply(batch), 'would end in two sizes'],
    [
      () =>
        ops.perspective({
          corners: [
            [0, 0],
            [1, 1],
            [1, 0],
            [0, 1],
          ],
        }),
      'convex',
    ],
    [
      () => ops.autoAugment({ policy: [[['ShearX' as never, 1, 1]]] }),
      'policy[0][0] names "ShearX", which is unknown. Did you mean "shearX"?',
    ],
    [() => ops.autoAugment({ policy: [[['rotate', 1]]] }), 'needs a magnitude from 0 to 9'],
    [() => ops.mixup().apply({ ...batch, masks: new Uint8Array(48) }), 'Use cutmix'],
    [() => ops.remix({ counts: [1, 2, 3] }).apply(batch), 'counts has 3 entries, but the batch has 2 classes'],
    [() => ops.stylize({ styles: asFloats(batch) }).apply(batch), 'styles holds floats in 3 channels'],
    [() => ops.stylize({ model: () => new Float32Array(3) }).apply(batch), 'a Float32Array of 72 values'],
    [() => ops.stylize({ model: ({ data }) => data.fill(255) }).apply(batch), 'values from 0 to 1'],
  ])('in the options: %#', (call, message) => {
    expect(call).toThrow(message);
  });
});

test.each([0, 0.37, 1, 1.9, 3.98, 4, 30])('saturation by %d rounds bytes once, and leaves gray alone', (factor) => {
  for (const channels of [3, 4]) {
    const batch = noiseBatch(1, 37, 41, channels);
    const exact = Array.from(batch.data, (cell, at) => {
      const [red, green, blue] = batch.data.subarray(at - (at % channels));
      const gray = 0.299 * red + 0.587 * green + 0.114 * blue;
      return at % channels === 3 ? cell : Math.min(255, Math.max(0, gray + factor * (cell - gray)));
    });
    expect(largestGap(ops.saturation({ factor }).apply(batch).data, exact)).toBeLessThan(0.55);
    const grays = flatBatch(26, 3, 3, channels);
    expect(ops.saturation({ factor }).apply(grays).data).toEqual(grays.data);
  }
});
