import { expect, test } from 'vitest';
import * as ops from '../../src/image/index.js';
import { imageOf, largestGap, noiseBatch } from '../support/images.js';

const [IMAGES, HEIGHT, WIDTH] = [6, 60, 80];

/** Each image has one white rectangle, which its mask and its box both mark with the image's number, from 1. */
function marked() {
  const boxes = Array.from({ length: IMAGES }, (_, i) => [{ x: 24 + i, y: 16 + i, width: 26, height: 20, id: i + 1 }]);
  const masks = Int32Array.from({ length: IMAGES * HEIGHT * WIDTH }, (_, at) => {
    const [{ x, y, width, height, id }] = boxes[Math.floor(at / (HEIGHT * WIDTH))];
    const [row, column] = [Math.floor(at / WIDTH) % HEIGHT, at % WIDTH];
    return column >= x && column < x + width && row >= y && row < y + height ? id : 0;
  });
  return { data: Uint8Array.from(masks, (id) => (id > 0 ? 255 : 0)), shape: [IMAGES, HEIGHT, WIDTH, 1], masks, boxes };
}

function outline(mask, width, id) {
  const places = [...mask.keys()].filter((at) => mask[at] === id);
  const [xs, ys] = [places.map((at) => at % width), places.map((at) => Math.floor(at / width))];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1];
}

test.each(
  [
    [ops.horizontalFlip(), 0],
    [ops.verticalFlip(), 0],
    [ops.quarterTurn({ turns: [1, 3] }), 0],
    [ops.quarterTurn(), 0],
    [ops.translate({ x: [-0.6, 0.6], y: [-0.6, 0.6] }), 0],
    [ops.randomCrop({ height: 25, width: 30, padding: 6 }), 0],
    [ops.cutmix(), 0],
    [ops.resize({ height: 45, width: 130 }), 0.5],
    [ops.scale({ factor: [0.5, 3] }), 0.5],
    [ops.mosaic(), 0.5],
    [ops.rotate({ degrees: [-180, 180] }), 1.5],
    [ops.affine(), 1.5],
    [ops.perspective({ distortion: 0.2 }), 1.5],
    [ops.elastic({ strength: 0.4 }), 1.5],
    [ops.autoAugment({ policy: [[['shearX', 1, 9]], [['translateY', 1, 9]]] }), 1.5],
  ].map(([operation, pixels]: [ops.ImageOperation, number]) => [operation.method, pixels, operation] as const),
)('%s keeps image, mask and boxes together, within %d pixels', (_, pixels, operation) => {
  for (let seed = 0; seed < 4; seed++) {
    const { data, masks, boxes, shape } = operation.apply(marked(), { seed });
    // A pixel's nearest source has at least a quarter of the bilinear weight.
    expect(data.every((cell, at) => (masks[at] > 0 ? cell >= 63 : cell <= 192))).toBe(true);
    for (const [index, list] of boxes.entries()) {
      const mask = imageOf({ data: masks, shape }, index);
      expect(new Set([0, ...list.map(({ id }) => id)])).toEqual(new Set([0, ...mask]));
      for (const { x, y, width, height, id } of list) {
        expect(largestGap([x, y, x + width, y + height], outline(mask, shape[2], id))).toBeLessThanOrEqual(
          pixels + 1e-6,
        );
      }
    }
  }
});

test('a mask takes maskFill where it has no source, and no value in between', () => {
  const { masks } = ops.rotate({ degrees: 40, maskFill: -100 }).apply(marked());
  expect(new Set(imageOf({ data: masks, shape: [IMAGES] }, 4))).toEqual(new Set([-100, 0, 5]));
});

/** Floats that hold their own column and row, so that a result shows where each pixel came from. */
function coordinates(images, height, width) {
  const cellOf = (_, at) => [Math.floor(at / 3) % width, Math.floor(at / 3 / width) % height, 0][at % 3];
  return {
    data: Float32Array.from({ length: images * height * width * 3 }, cellOf),
    shape: [images, height, width, 3],
  };
}

test('randomCrop reaches every window, and copies it exactly', () => {
  const cropped = ops.randomCrop({ height: 2, width: 3 }).apply(coordinates(200, 4, 6), { seed: 1 });
  const corners = new Set();
  for (let index = 0; index < 200; index++) {
    const [x, y] = imageOf(cropped, index);
    expect([...imageOf(cropped, index)]).toEqual(
      [0, 1].flatMap((row) => [0, 1, 2].flatMap((column) => [x + column, y + row, 0])),
    );
    corners.add(`${x} ${y}`);
  }
  expect(corners.size).toBe(3 * 4);
});

test('an elastic warp stays within its strength, never folds, and moves bytes as it moves floats', () => {
  const [height, width] = [40, 56];
  const warp = ops.elastic({ strength: 0.4, border: 'edge' });
  const { data: from } = warp.apply(coordinates(1, height, width), { seed: 8 });
  const source = noiseBatch(1, height, width, 1);
  const { data } = warp.apply(source, { seed: 8 });
  const cell = (x, y) => source.data[Math.min(y, height - 1) * width + Math.min(x, width - 1)];
  let farthest = 0;
  for (let at = 0; at < height * width; at++) {
    const [x, y] = from.subarray(3 * at);
    const [left, top] = [Math.floor(x), Math.floor(y)];
    const along = (row) => cell(left, row) + (x - left) * (cell(left + 1, row) - cell(left, row));
    expect(Math.abs(data[at] - along(top) - (y - top) * (along(top + 1) - along(top)))).toBeLessThan(0.55);
    farthest = Math.max(
      farthest,
      Math.abs(x - (at % width)) / (width / 4),
      Math.abs(y - Math.floor(at / width)) / (height / 4),
    );
    if (at % width === width - 1 || at >= (height - 1) * width) continue;
    const [right, below] = [from.subarray(3 * at + 3), from.subarray(3 * (at + width))];
    expect((right[0] - x) * (below[1] - y) - (right[1] - y) * (below[0] - x)).toBeGreaterThan(-1e-3);
  }
  expect(farthest).toBeGreaterThan(0.1);
  expect(farthest).toBeLessThan(0.4);
});
