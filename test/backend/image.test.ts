import { describe, expect, test } from 'vitest';
import { CALLS, SEGMENTS } from '../../src/backend/image-program.js';
import * as ops from '../../src/image/index.js';
import { addon, backendNames, everywhere, sameBytes } from '../support/backends.js';
import { asFloats, factories, noiseBatch } from '../support/images.js';
import { drawsFrom } from '../support/shapes.js';

// test/image holds the results to other libraries' output. Here the addon is held to WASM.

/** Settings that take a kernel down another path. */
const VARIANTS = {
  rotate: [{ border: 'reflect', degrees: [-180, 180] }, { border: 'edge' }],
  scale: [{ border: 'reflect', factor: [0.1, 3] }],
  elastic: [{ border: 'reflect', cells: 1 }],
  randomCrop: [{ padding: 30, fill: 1, maskFill: 9 }],
  resize: [{ height: 9, width: 40 }],
  blur: [{ sigma: [0, 9] }],
  brightness: [{ factor: [3, 9] }],
  saturation: [{ factor: [3, 9] }],
  sharpness: [{ factor: [3, 9] }],
};

const SIZES = [
  [1, 1],
  [7, 1],
  [3, 6],
  [33, 37],
];

function withMasks(batch, Type) {
  return { ...batch, masks: Type.from({ length: batch.data.length / batch.shape[3] }, (_, at) => 7 * at) };
}

function expectSame([[, expected], ...others], what) {
  for (const [where, result] of others) {
    for (const field of ['data', 'masks', 'labels'].filter((name) => name in expected)) {
      expect(sameBytes(result[field], expected[field]), `${field} of ${what}, on ${where}`).toBe(true);
    }
  }
}

test.each(factories)('%s gives the bytes of WASM, on every kind of pixel', (name, factory) => {
  for (const options of [{}, ...(VARIANTS[name] ?? [])]) {
    for (const [height, width] of SIZES) {
      for (const [channels, Mask] of [
        [1, Uint8Array],
        [3, Int16Array],
        [4, Int32Array],
      ] as const) {
        const plain = noiseBatch(4, height, width, channels);
        const bytes = /mixup|remix/.test(name) ? plain : withMasks(plain, Mask);
        for (const batch of [bytes, asFloats(bytes)]) {
          const results = backendNames.map((backend) => [backend, factory(options).apply(batch, { backend, seed: 5 })]);
          expectSame(results, `${batch.shape} ${batch.data.constructor.name}`);
        }
      }
    }
  }
});

test('a long pipeline gives the same bytes on any number of threads, and over several programs', () => {
  const augment = ops.compose(
    ops.cutout(),
    ops.randomCrop({ height: 70, width: 61 }),
    ops.elastic({ cells: 40, probability: 0.8 }),
    ops.randAugment({ operations: 3 }),
    ops.mosaic({ probability: 0.5 }),
    ops.gaussianNoise(),
    ops.resize({ height: 80, width: 90 }),
    ops.cutout(),
  );
  const bytes = withMasks(noiseBatch(90, 75, 66, 3), Uint8Array);
  for (const batch of [bytes, asFloats(bytes)]) {
    expectSame(
      everywhere((run) => augment.apply(batch, { ...run, seed: 1 })),
      batch.data.constructor.name,
    );
  }
});

test.each(backendNames)('%s names a damaged image, wherever it lies', (backend) => {
  for (const cell of [0, 49, 50 * 50 * 300 - 1]) {
    const data = new Float32Array(50 * 50 * 300);
    data[cell] = Number.NaN;
    const apply = () => ops.mosaic().apply({ data, shape: [300, 50, 50, 1] }, { backend });
    expect(apply).toThrow(`image ${Math.floor(cell / 2500)} holds NaN at row ${Math.floor(cell / 50) % 50}`);
  }
});

test('a getter on a box may itself change images', () => {
  const batch = noiseBatch(3, 8, 8, 1);
  const box = { x: 1, y: 1, width: 2, height: 2 };
  const nosy = Object.defineProperty({ ...box }, 'note', {
    enumerable: true,
    get: () => ops.blur().apply(batch).shape,
  });
  const flip = (each) => ops.rotate().apply({ ...batch, boxes: [[each], [each], [each]] }, { seed: 1 }).data;
  expect(flip(nosy)).toEqual(flip(box));
});

const simd = addon?.instructionSets.find((name) => name !== 'baseline');

describe.runIf(simd)('the binding', () => {
  const { data: DATA, resultData: RESULT, constants: CONSTANTS } = SEGMENTS;

  /** One image of 4 × 5 pixels of three floats, which is 240 bytes. */
  function paint(
    call,
    { ends = [call.length], result = new Float32Array(60), data = new Float32Array(60), ...rest } = {},
  ) {
    const { constants = new Float32Array(160).fill(0.5), machine = { simd, threads: 2 } } = rest;
    const calls = Float64Array.from(call, (value) => (typeof value === 'string' ? CALLS.indexOf(value) : value));
    return addon.paintImages(machine, calls, Int32Array.from(ends), 240, result, null, constants, data, null);
  }

  const cells = [1, DATA, RESULT, 60];
  const SOUND = [
    ['gather', DATA + 48, -12, 60, RESULT, 60, 4, 5, 12],
    ['gather', DATA, 12, 3, RESULT, 60, 4, 20, 3],
    ['fill', CONSTANTS, RESULT, 60, 4, 5, 12],
    ['warp', DATA, 4, 5, 12, RESULT, 4, 5, CONSTANTS, CONSTANTS + 36, 1, 0, CONSTANTS],
    ['warp', DATA, 4, 20, 3, RESULT, 4, 20, CONSTANTS, 0, 0, 2, CONSTANTS],
    ['blur', 1, DATA, RESULT, 4, 5, 3, CONSTANTS, 2],
    ['addNoise', ...cells, CONSTANTS, 0.1],
    ['scale', ...cells, CONSTANTS],
    ['mix', ...cells, DATA, 0.5],
    ['saturate', ...cells, 3, 0.5],
    ['contrast', ...cells, 3, 0.5],
    ['stretch', ...cells, 3],
    ['equalize', ...cells, 3],
    ['solarize', ...cells, 128],
    ['posterize', ...cells, 4],
    ['copyAlpha', ...cells],
    ['copy', DATA, RESULT, 240],
    ['check', DATA, 60, 0, 1],
  ];

  test.each(SOUND)('%s is refused when an array, or the call, is one short', (...call) => {
    expect(paint(call)).toBe(1);
    expect(() => paint(call.slice(0, -1))).toThrow('a call lacks arguments');
    if (call.includes(RESULT))
      expect(() => paint(call, { result: new Float32Array(59) })).toThrow('outside its memory');
    if (call[0] !== 'fill') expect(() => paint(call, { data: new Float32Array(59) })).toThrow('outside its memory');
    if (call.includes(CONSTANTS)) expect(() => paint(call, { constants: new Float32Array(2) })).toThrow(RangeError);
  });

  test('it refuses whatever else could reach beyond its arrays', () => {
    const copy = ['copy', DATA, RESULT, 240];
    const shared = new Float32Array(60);
    expect(() => paint(['copy', RESULT, DATA, 240])).toThrow('writes to its input');
    expect(() => paint(['gather', DATA + 47, -12, 60, RESULT, 60, 4, 5, 12])).toThrow('outside its memory');
    expect(() => paint(['copyAlpha', 1, DATA + 1, RESULT, 4])).toThrow('not aligned');
    expect(() => paint([CALLS.length])).toThrow('out of range');
    expect(() => paint(copy, { ends: [4, 4] })).toThrow('outside its memory');
    for (const ends of [[5], [-1], [4, 0]]) expect(() => paint(copy, { ends })).toThrow('ends must ascend');
    expect(() => paint(copy, { ends: [] })).toThrow('whole images');
    expect(() => paint(copy, { data: shared, result: shared })).toThrow('overlaps');
    expect(() => paint(copy, { data: [1] })).toThrow(TypeError);
    expect(() => paint(copy, { machine: { simd: 'baseline', threads: 1 } })).toThrow('no image loops');
  });

  test('a call with wrong numbers is refused, or stays within its result', () => {
    const { uniform } = drawsFrom(1);
    const pick = (list) => list[Math.floor(uniform() * list.length)];
    const odd = [0, 1, 2, 3, 4, 12, 16, 127, 255, -1, -3, 0.5, 32_768, 2 ** 31 - 1, 1e30, Number.NaN, Infinity];
    let accepted = 0;
    for (let trial = 0; trial < 8000; trial++) {
      const call = [...pick(SOUND)];
      for (let edits = pick([1, 2]); edits > 0; edits--) {
        const at = 1 + Math.floor(uniform() * (call.length - 1));
        call[at] = uniform() < 0.5 ? pick(odd) : call[at] + pick([-4, -1, 1, 4]);
      }
      const fenced = new Float32Array(180).fill(7);
      const [data, constants] = [60, 160].map((length) => Float32Array.from({ length }, () => pick(odd)));
      try {
        paint(call, { result: fenced.subarray(60, 120), data, constants });
        accepted++;
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
      }
      if (!fenced.every((cell, at) => cell === 7 || (at >= 60 && at < 120))) expect.fail(`${call} wrote outside`);
    }
    expect(accepted).toBeGreaterThan(800);
  });
});
