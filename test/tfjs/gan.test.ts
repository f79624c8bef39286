import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import { beforeAll, expect, test } from 'vitest';
import { ganOversample } from '../../src/tfjs/index.js';
import { drawsFrom } from '../support/shapes.js';

beforeAll(async () => {
  tf.enableProdMode();
  await tf.setBackend('wasm');
});

const shareOf = (rows, holds) => rows.filter(holds).length / rows.length;

test('recovers both modes of a two-mode minority', () => {
  const seed = 1;
  const { normal } = drawsFrom(seed);
  const MODES = [
    [-4, 10],
    [4, 30],
  ];
  const y = Array.from({ length: 1100 }, (_, row) => Number(row < 100));
  const x = y.map((rare, row) => (rare ? MODES[row % 2] : [0, 20]).map((center) => center + 0.5 * normal()));
  const made = ganOversample(tf).resample({ x, y }, { seed }).x.slice(1100);
  expect(made).toHaveLength(900);
  const near = MODES.map((mode) => made.filter((row) => Math.hypot(row[0] - mode[0], row[1] - mode[1]) < 2));
  expect(near[0].length + near[1].length).toBeGreaterThan(0.85 * 900);
  for (const [mode, rows] of near.entries()) {
    expect(rows.length / 900).toBeGreaterThan(0.3);
    const spread = Math.sqrt(rows.reduce((sum, row) => sum + (row[0] - MODES[mode][0]) ** 2, 0) / rows.length);
    expect(spread).toBeGreaterThan(0.2);
  }
  expect(new Set(made.map(String)).size).toBeGreaterThan(800);
});

test('learns each class its own link between a category and a number, and keeps rows plausible', () => {
  const { normal } = drawsFrom(1);
  const x = Array.from({ length: 620 }, (_, row) => {
    const label = row < 60 ? 'a' : row < 120 ? 'b' : 'many';
    const isOld = row % 2 === (label === 'a' ? 0 : 1);
    const plan = label === 'many' ? 'free' : ['gold', 'basic'][row % 2];
    return {
      id: `c${row}`,
      age: Math.round((isOld ? 60 : 25) + 3 * normal()),
      plan,
      fee: 0.1,
      debt: row % 9 ? row / 7 : null,
      label,
    };
  });
  const {
    x: result,
    y,
    origin,
    report,
  } = ganOversample(tf, { steps: 600 }).resample({ x, y: 'label', ignore: ['id'] }, { seed: 1 });
  expect(result.slice(0, 620)).toEqual(x);
  expect(report.classes.map(({ after }) => after)).toEqual([500, 500, 500]);
  for (const [at, row] of [...result.entries()].slice(620)) {
    const seed = x[origin.row[at]];
    expect([row.label, y[at], row.fee, row.debt === null, origin.neighbor[at]]).toEqual([
      seed.label,
      seed.label,
      0.1,
      seed.debt === null,
      -1,
    ]);
    expect(Number.isInteger(row.age) && row.plan !== 'free' && row.id === null).toBe(true);
  }
  for (const label of ['a', 'b']) {
    const made = result.slice(620).filter((row) => row.label === label);
    expect(shareOf(made, (row) => row.age > 42 === (row.plan === (label === 'a' ? 'gold' : 'basic')))).toBeGreaterThan(
      0.85,
    );
    expect(shareOf(made, (row) => row.plan === 'gold')).toBeCloseTo(0.5, 0.4);
  }
});

test('returns images as it got them, the same for a seed, and leaves no tensor behind', () => {
  const { uniform } = drawsFrom(1);
  const y = Uint8Array.from({ length: 31 }, (_, row) => (row === 0 ? 2 : row < 11 ? 1 : 0));
  const data = Uint8Array.from({ length: 31 * 16 }, (_, at) => 200 * Number(at % 4 === y[at >> 4]) + 50 * uniform());
  const run = (seed) => ganOversample(tf, { steps: 20 }).resample({ x: { data, shape: [31, 4, 4, 1] }, y }, { seed });
  const { numTensors } = tf.memory();
  const result = run(1);
  expect(result.x.shape).toEqual([60, 4, 4, 1]);
  expect(result.x.data.every((cell, at) => cell >= 200 === (at % 4 === result.y[at >> 4]))).toBe(true);
  expect(result.report.notes).toEqual(['class 2 has only one row, so it is copied.']);
  expect(run(1)).toEqual(result);
  expect(run(2).x).not.toEqual(result.x);
  expect(tf.memory().numTensors).toBe(numTensors);
});

test('refuses what it cannot train on', () => {
  const y = [0, 0, 0, 1, 1];
  expect(() => ganOversample({} as never)).toThrow('must be TensorFlow.js');
  expect(() => ganOversample(tf, { epochs: 3 } as never)).toThrow('Did you mean "steps"?');
  expect(() => ganOversample(tf).resample({ x: { data: new Uint8Array(79), shape: [5, 4, 4, 1] }, y })).toThrow('79');
  expect(() => ganOversample(tf).resample({ x: { data: new Uint8Array(1e5), shape: [5, 200, 100, 1] }, y })).toThrow(
    'Shrink the images',
  );
});
