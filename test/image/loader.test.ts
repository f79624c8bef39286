import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import { imageLoader, invert, remix, rotate } from '../../src/image/index.js';
import { labelShuffling } from '../../src/index.js';
import { imageDataset } from '../../src/tfjs/index.js';
import { asFloats, flatBatch, noiseBatch } from '../support/images.js';

const labels = Array.from({ length: 1110 }, (_, index) => (index < 10 ? 'rare' : index < 110 ? 'middling' : 'common'));
const CLASSES = ['common', 'middling', 'rare'];
const { data, shape } = flatBatch(1110, 1, 1, 1, (index) => CLASSES.indexOf(labels[index]));

test('batches are balanced, and rarer classes are changed more often', () => {
  const loader = imageLoader(
    { data, shape, labels },
    { batchSize: 30, seed: 1, augment: invert(), commonStrength: 0.2 },
  );
  expect(loader.classes).toEqual(CLASSES);
  const changed = [0, 0, 0];
  for (const batch of [0, 1, 2].flatMap((epoch) => [...loader.epoch(epoch)])) {
    const codes = Array.from(batch.data, (cell) => Math.min(cell, 255 - cell));
    expect(codes.toSorted()).toEqual([0, 1, 2].flatMap((code) => new Array(10).fill(code)));
    expect([...batch.labels]).toEqual(codes.flatMap((code) => [0, 1, 2].map((column) => Number(column === code))));
    for (const cell of batch.data) if (cell > 127) changed[255 - cell]++;
  }
  for (const [code, strength] of [0.2, 0.6, 1].entries()) {
    expect(loader.strengths[code]).toBeCloseTo(strength);
    expect(changed[code] / 1110).toBeCloseTo(strength, 1);
  }
});

test('an epoch depends on the seed and its number alone, however it is shared', () => {
  const images = { ...noiseBatch(20, 6, 6, 3), labels: labels.slice(0, 20), classes: undefined };
  const make = () =>
    imageLoader(images, { batches: labelShuffling(images.labels, { batchSize: 5, seed: 2 }), augment: rotate() });
  const whole = [...make().epoch(3)];
  expect([...make().epoch(3, { worker: 1, workers: 2 })]).toEqual([whole[1], whole[3]]);
  expect([...make().epoch(4)]).not.toEqual(whole);
});

test("remix gets the whole set's class sizes, which a balanced batch hides", () => {
  const [batch] = imageLoader(
    { data, shape, labels },
    { batchSize: 300, seed: 1, augment: remix(), commonStrength: 1 },
  ).epoch(0);
  const shareOf = (code) => batch.labels.reduce((sum, share, at) => sum + (at % 3 === code ? share : 0), 0);
  expect(shareOf(2)).toBeGreaterThan(1.2 * shareOf(0));
});

test('a damaged image is named at once', () => {
  const damaged = asFloats({ data, shape }).data.with(700, Number.NaN);
  expect(() => imageLoader({ data: damaged, shape, labels })).toThrow('imageLoader: image 700 holds NaN');
  expect(() => imageLoader({ data, shape, labels: labels.slice(1) })).toThrow('labels has 1,109 entries');
});

test('imageDataset gives TensorFlow.js floats from 0 to 1, and a new epoch on each pass', async () => {
  tf.enableProdMode();
  const loader = imageLoader({ data, shape, labels }, { batchSize: 555, seed: 1, augment: invert() });
  const dataset = imageDataset(tf, loader);
  for (const epoch of [0, 1]) {
    const [[{ xs, ys }], [batch]] = [await dataset.toArray(), loader.epoch(epoch)];
    expect([xs.shape, ys.shape]).toEqual([
      [555, 1, 1, 1],
      [555, 3],
    ]);
    expect([xs.dataSync(), ys.dataSync()]).toEqual([asFloats(batch).data, batch.labels]);
  }
});

test('soft labels are refused by name, flat or as rows', () => {
  const images = { data: new Uint8Array(2), shape: [2, 1, 1, 1] };
  const rows = [
    [0.3, 0.7],
    [1, 0],
  ];
  for (const given of [
    { labels: rows },
    { labels: rows.flat(), classes: 2 },
    { labels: Float32Array.from(rows.flat()) },
  ]) {
    expect(() => imageLoader({ ...images, ...given })).toThrow('labels are soft or one-hot');
  }
});
