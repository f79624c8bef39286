import { expect, test } from 'vitest';
import { classWeights, confusionMatrix, meanIou } from '../../src/index.js';

test('weights and metrics take a mask of four million pixels', () => {
  // Of each 100 pixels, 90 are of class 0, 8 of class 1 and 2 of class 2. The prediction is one pixel late.
  const classAt = (pixel) => Number(pixel % 100 >= 90) + Number(pixel % 100 >= 98);
  const mask = new Uint8Array(4e6).map((_, pixel) => classAt(pixel));
  const predicted = mask.map((_, pixel) => classAt(pixel + 99));
  expect([...classWeights(mask).values()]).toEqual([90, 8, 2].map((size) => expect.closeTo(100 / 3 / size, 12)));
  expect(confusionMatrix(mask, predicted).values.flat()).toEqual([89, 0, 1, 1, 7, 0, 0, 1, 1].map((n) => n * 4e4));
  expect(meanIou(mask, predicted)).toBeCloseTo((89 / 91 + 7 / 9 + 1 / 3) / 3, 12);
});
