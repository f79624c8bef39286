import { expect, test } from 'vitest';
import { autoAugment } from '../../src/image/index.js';
import { flatBatch } from '../support/images.js';

test('a policy picks its pairs evenly, and takes each step by its own chance, in order', () => {
  // 37 inverts to 218. Cut to four bits, those are 32 and 208.
  const pair = [
    ['invert', 0.6],
    ['posterize', 0.3, 9],
  ] as const;
  const batch = flatBatch(4000, 1, 1, 1, () => 37);
  const { data } = autoAugment({ policy: [pair, [['identity', 1]]] }).apply(
    { data: batch.data, shape: batch.shape },
    { seed: 1 },
  );
  const shares = [218, 32, 208, 37].map((level) => data.filter((cell) => cell === level).length / 4000);
  const expected = [(0.6 * 0.7) / 2, (0.4 * 0.3) / 2, (0.6 * 0.3) / 2, (0.4 * 0.7 + 1) / 2];
  for (const [at, share] of shares.entries()) expect(Math.abs(share - expected[at])).toBeLessThan(0.02);
});
